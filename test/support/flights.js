// The flights workload: 20,000 real flights, and subscriptions drawn from them. Each subscription has its filter twice,
// as text and as plain JavaScript, so what it should receive is worked out with none of the code under test.
import { readFileSync } from 'node:fs'
import { Random } from '../simulator/world/random.js'

const INTERVALS = 8

/** Rows of `{ date, delay, distance, origin, destination }`. */
export function loadFlights() {
  const file = new URL('../data/flights-20k.json', import.meta.resolve('vega-datasets'))
  return JSON.parse(readFileSync(file, 'utf8'))
}

function equalCountEdges(rows, name) {
  const sorted = rows.map((row) => row[name]).sort((a, b) => a - b)
  const edges = Array.from(
    { length: INTERVALS - 1 },
    (_, at) => sorted[Math.floor(((at + 1) * sorted.length) / INTERVALS)],
  )
  return [...new Set(edges)]
}

/** A definition for `defineSchema`. */
export function flightsSchema(rows, name = 'flights') {
  return {
    name,
    attributes: {
      origin: { type: 'string' },
      destination: { type: 'string' },
      delay: { type: 'number', intervals: equalCountEdges(rows, 'delay') },
      distance: { type: 'number', intervals: equalCountEdges(rows, 'distance') },
    },
    indices: [['origin'], ['delay', 'distance']],
  }
}

const within = (value, low, high) => value >= low && value <= high

/** One subscription, as `{ filter, matches }`. `random` is a `Random`. */
export function drawSubscription(rows, random) {
  const { origin, destination, delay, distance } = random.pick(rows)
  const kind = random.integer(0, 99)
  if (kind < 40) {
    const least = random.integer(30, 119)
    return {
      filter: `origin = '${origin}' AND delay >= ${least}`,
      matches: (row) => row.origin === origin && row.delay >= least,
    }
  }
  if (kind < 70) {
    return {
      filter: `origin = '${origin}' AND destination = '${destination}'`,
      matches: (row) => row.origin === origin && row.destination === destination,
    }
  }
  if (kind < 90) {
    return {
      filter: `delay BETWEEN ${delay} AND ${delay + 5} AND distance BETWEEN ${distance} AND ${distance + 50}`,
      matches: (row) => within(row.delay, delay, delay + 5) && within(row.distance, distance, distance + 50),
    }
  }
  if (kind < 95) {
    const least = random.integer(150, 299)
    return { filter: `delay >= ${least}`, matches: (row) => row.delay >= least }
  }
  return {
    filter: `destination = '${destination}' AND distance BETWEEN ${distance - 20} AND ${distance + 20}`,
    matches: (row) => row.destination === destination && within(row.distance, distance - 20, distance + 20),
  }
}

/** The places in `rows` of those that a subscription should receive, by brute force. */
export function expectedRows({ matches }, rows) {
  const places = []
  rows.forEach((row, place) => matches(row) && places.push(place))
  return places
}

/** The whole workload for `peers` peers, numbered from 0. `publishers[n]` is the peer that publishes `rows[n]`. */
export function flightsWorkload({ seed, peers, subscriptions }) {
  const random = new Random(seed)
  const rows = loadFlights()
  const somePeer = () => random.integer(0, peers - 1)
  return {
    rows,
    schema: flightsSchema(rows),
    subscriptions: Array.from({ length: subscriptions }, () => ({
      peer: somePeer(),
      ...drawSubscription(rows, random),
    })),
    publishers: rows.map(somePeer),
  }
}
