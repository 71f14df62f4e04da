// A `Crew`'s station that can also ask and serve.
import { setTimeout as sleep } from 'node:timers/promises'
import { loadFlights } from '../../test/support/flights.js'
import { clients } from './station.js'
import { nowMs } from './tally.js'
import { eventOf } from './workload.js'

export * from './station.js'

const rows = loadFlights()

export const serve = () => clients.get(1).serve(({ n }) => ({ n, rate: 1.08 }))

export async function roundTrips(count, pauseMs) {
  const tripsMs = []
  for (let n = 0; n < count; n++) {
    const event = eventOf(rows, n)
    const startMs = nowMs()
    const reply = await clients.get(0).request(event)
    tripsMs.push(nowMs() - startMs)
    if (reply.n !== n) throw new Error('a request got the reply to another')
    await sleep(pauseMs)
  }
  return tripsMs
}
