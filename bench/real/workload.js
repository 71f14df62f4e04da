// What is published and wanted over real sockets. Every process works out the same from the same description.
import { flightsWorkload, loadFlights } from '../../test/support/flights.js'

const EVERYTHING = { filter: '', matches: () => true }

/** The flights, over and over, each with its number. */
export function eventOf(rows, n) {
  const { date, delay, distance, origin, destination } = rows[n % rows.length]
  return { date, delay, distance, origin, destination, n }
}

const KINDS = {
  /** Peer 0 publishes everything, and peer 1 wants it. */
  stream: () => ({ rows: loadFlights(), publishers: [0], subscriptions: [{ peer: 1, ...EVERYTHING }] }),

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

export const workloadOf = (description) => KINDS[description.kind](description)
