// Distinct filters on the flights, in the shapes that people write, none of which matches a given stream.
import { loadFlights } from '../../test/support/flights.js'
import { Random } from '../../test/simulator/world/random.js'

const within = (value, low, high) => value >= low && value <= high

/** Each takes a made-up flight, and gives a filter that matches it, as text and as plain JavaScript. */
const SHAPES = [
  {
    percent: 35,
    of: ({ origin, delay }) => ({
      filter: `origin = '${origin}' AND delay >= ${delay}`,
      matches: (row) => row.origin === origin && row.delay >= delay,
    }),
  },
  {
    percent: 20,
    of: ({ origin, destination }) => ({
      filter: `origin = '${origin}' AND destination = '${destination}'`,
      matches: (row) => row.origin === origin && row.destination === destination,
    }),
  },
  {
    percent: 20,
    of: ({ delay, distance }) => ({
      filter: `delay BETWEEN ${delay} AND ${delay + 5} AND distance BETWEEN ${distance} AND ${distance + 50}`,
      matches: (row) => within(row.delay, delay, delay + 5) && within(row.distance, distance, distance + 50),
    }),
  },
  {
    percent: 15,
    of: ({ destination, distance }) => ({
      filter: `destination = '${destination}' AND distance BETWEEN ${distance - 20} AND ${distance + 20}`,
      matches: (row) => row.destination === destination && within(row.distance, distance - 20, distance + 20),
    }),
  },
  {
    percent: 5,
    of: ({ origin, destination, delay }) => ({
      filter: `origin IN ('${origin}', '${destination}') AND delay >= ${delay}`,
      matches: (row) => (row.origin === origin || row.origin === destination) && row.delay >= delay,
    }),
  },
  {
    percent: 5,
    of: ({ origin, delay }) => ({
      filter: `(origin = '${origin}' OR destination = '${origin}') AND delay >= ${delay}`,
      matches: (row) => (row.origin === origin || row.destination === origin) && row.delay >= delay,
    }),
  },
]
const SHAPE_BY_PERCENT = SHAPES.flatMap(({ percent, of }) => Array(percent).fill(of))
const MAX_DRAWS = 1000

/** Gives `count` of `{ filter, matches, witness }`. The witness is a flight that the filter matches. */
export function drawCrowd(count, streamRows) {
  const random = new Random(1)
  const flights = loadFlights()
  const airports = [...new Set(flights.map(({ origin }) => origin))]
  const taken = new Set()

  function draw(shape) {
    for (let draws = 0; draws < MAX_DRAWS; draws++) {
      const witness = {
        date: random.pick(flights).date,
        delay: random.integer(-20, 400),
        distance: random.integer(50, 3000),
        origin: random.pick(airports),
        destination: random.pick(airports),
      }
      const { filter, matches } = shape(witness)
      if (taken.has(filter) || streamRows.some(matches)) continue
      taken.add(filter)
      return { filter, matches, witness }
    }
    throw new Error(`there are not ${count} distinct filters of these shapes`)
  }
  return Array.from({ length: count }, () => draw(random.pick(SHAPE_BY_PERCENT)))
}
