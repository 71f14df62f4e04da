// What the simulated peers publish and want. Each subscription is `{ filter, matches }`: text, and the same in plain code.
import { drawSubscription, flightsSchema, loadFlights } from '../../test/support/flights.js'

const UNIFORM_ROWS = 20_000
const UNIFORM_VALUES = 32
const DEVICES = 1000
const ZONES = 16

function flights(random) {
  const rows = loadFlights()
  return { rows, schema: flightsSchema(rows), draw: () => drawSubscription(rows, random) }
}

function unindexed(random) {
  const workload = flights(random)
  return { ...workload, schema: { ...workload.schema, indices: [] } }
}

function broadcast() {
  return { rows: loadFlights(), schema: undefined, draw: () => ({ filter: '', matches: () => true }) }
}

/**
 * Two attributes in one index, of which `ranges` are asked for by range and the rest by value. A range is as wide as a
 * cell, so every variant has the same cells and the same share of matches, and only the cost of ranges shows.
 */
function uniform(random, ranges) {
  const axes = ['x', 'y'].map((name, place) => (place < ranges ? rangeAxis : valueAxis)(name, random))
  const attribute = { type: 'number', min: 0, max: UNIFORM_VALUES, intervals: UNIFORM_VALUES }
  return {
    rows: Array.from({ length: UNIFORM_ROWS }, () => ({ x: axes[0].value(), y: axes[1].value() })),
    schema: { name: 'uniform', attributes: { x: attribute, y: attribute }, indices: [['x', 'y']] },
    draw() {
      const [x, y] = axes.map((axis) => axis.condition())
      return { filter: `${x.text} AND ${y.text}`, matches: (row) => x.holds(row.x) && y.holds(row.y) }
    },
  }
}

function valueAxis(name, random) {
  const value = () => random.integer(0, UNIFORM_VALUES - 1)
  return { value, condition: (wanted = value()) => ({ text: `${name} = ${wanted}`, holds: (it) => it === wanted }) }
}

function rangeAxis(name, random) {
  return {
    value: () => random.between(0, UNIFORM_VALUES),
    condition: (low = random.between(0, UNIFORM_VALUES - 1)) => ({
      text: `${name} BETWEEN ${low} AND ${low + 1}`,
      holds: (it) => it >= low && it <= low + 1,
    }),
  }
}

/** Each subscription follows one device. With an index, half of the devices and so of the events are in one of its cells. */
function devices(random, indices = []) {
  const zoneOf = (device) => (device % 2 === 0 ? 0 : 1 + (((device - 1) / 2) % (ZONES - 1)))
  const rowOf = (device) => ({ device, zone: zoneOf(device) })
  const zone = { type: 'integer', min: 0, max: ZONES - 1, intervals: ZONES }
  let followed = 0
  return {
    rows: Array.from({ length: UNIFORM_ROWS }, () => rowOf(random.integer(0, DEVICES - 1))),
    schema: { name: 'devices', attributes: { zone }, indices },
    draw: (device = followed++ % DEVICES) => ({
      filter: `zone = ${zoneOf(device)} AND device = ${device}`,
      matches: (row) => row.device === device,
    }),
  }
}

export const WORKLOADS = {
  flights,
  unindexed,
  broadcast,
  uniform,
  devices: (random) => devices(random),
  zones: (random) => devices(random, [['zone']]),
}
