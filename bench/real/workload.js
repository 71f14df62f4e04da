// What is published and wanted over real sockets. Every process works out the same from the same description.
import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { flightsWorkload, loadFlights } from '../../test/support/flights.js'

const EVERYTHING = { filter: '', matches: () => true }

const TRICKLE_ROWS = 2000

const from = (origin) => ({ filter: `origin = '${origin}'`, matches: (row) => row.origin === origin })

/** Two on each index of the flights schema. Together they want a fifth of the flights. */
const A_FIFTH = [
  from('ORD'),
  from('DFW'),
  { filter: 'delay >= 45 AND distance < 1000', matches: ({ delay, distance }) => delay >= 45 && distance < 1000 },
  { filter: 'delay <= 0 AND distance >= 1700', matches: ({ delay, distance }) => delay <= 0 && distance >= 1700 },
]

/** One on each index of examples/quakes.yaml. */
const SOME_QUAKES = [
  { filter: "net = 'uw'", matches: ({ net }) => net === 'uw' },
  { filter: 'mag >= 4.5', matches: ({ mag }) => mag >= 4.5 },
  {
    filter: 'lat BETWEEN 37 AND 39 AND lon BETWEEN -124 AND -121',
    matches: ({ lat, lon }) => lat >= 37 && lat <= 39 && lon >= -124 && lon <= -121,
  },
]

function loadQuakes() {
  const text = readFileSync(new URL('../../examples/earthquakes.csv', import.meta.url))
  const withoutBlanks = (row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== ''))
  return parse(text, { columns: true, cast: true }).map(withoutBlanks)
}

/** Peer 0 publishes the rows, and peer 1 has the subscriptions. */
const line = (rows, wanted) => ({ rows, publishers: [0], subscriptions: wanted.map((each) => ({ peer: 1, ...each })) })

/** The flights, over and over, each with its number. */
export function eventOf(rows, n) {
  const { date, delay, distance, origin, destination } = rows[n % rows.length]
  return { date, delay, distance, origin, destination, n }
}

const KINDS = {
  stream: () => line(loadFlights(), [EVERYTHING]),

  fifth: () => line(loadFlights(), A_FIFTH),

  /** Few enough flights to try 100,000 filters on. Some are wanted, so that a round lasts until they have come. */
  trickle: () => line(loadFlights().slice(0, TRICKLE_ROWS), [from('SEA')]),

  quakes: ({ wantsAll }) => ({
    ...line(loadQuakes(), wantsAll ? [EVERYTHING] : SOME_QUAKES),
    eventOf: (rows, n) => ({ n, ...rows[n % rows.length] }),
  }),

  broadcast: ({ peers }) => ({
    ...flightsWorkload({ seed: 1, peers, subscriptions: 0 }),
    subscriptions: Array.from({ length: peers }, (_, peer) => ({ peer, ...EVERYTHING })),
  }),

  selective({ peers, subscriptions, onlyWithOrigin }) {
    const workload = flightsWorkload({ seed: 1, peers, subscriptions })
    const all = workload.subscriptions.map((each) => ({ ...each, origin: /^origin = '(\w+)'/.exec(each.filter)?.[1] }))
    return { ...workload, subscriptions: all.filter(({ origin }) => !onlyWithOrigin || origin !== undefined) }
  },
}

export const workloadOf = (description) => ({ eventOf, ...KINDS[description.kind](description) })
