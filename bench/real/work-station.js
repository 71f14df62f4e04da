// A process with some clients of one system, for the benchmarks of groups and a total order.
import { loadFlights } from '../../test/support/flights.js'
import { clients } from './station.js'
import { nowMs } from './tally.js'
import { Window } from './window.js'
import { eventOf } from './workload.js'

export { add, close, open } from './station.js'

const rows = loadFlights()
const only = () => clients.values().next().value
let taken = []
let lastMs = 0

function take({ n }) {
  taken.push(n)
  lastMs = nowMs()
}

export const work = () => only().work(take)

/** Takes jobs, and acknowledges none. */
export const hoard = () => only().work(take, { acknowledges: false })

export const subscribe = () => only().subscribe([{ filter: '', take }])

export const unfinished = () => only().unfinished()

export const progress = () => ({ count: taken.length, lastMs })

export function drain() {
  const all = taken
  taken = []
  return all
}

/** Each client publishes `count` events, numbered on from `first`. */
export async function publish({ first, count, window: size }) {
  const publishAs = async (client, at) => {
    const window = new Window(size)
    for (let n = first + at * count; n < first + (at + 1) * count; n++) {
      if (window.isAtBurst) await window.room()
      window.add(client.publish(eventOf(rows, n)))
    }
    await window.drain()
  }
  await Promise.all([...clients.values()].map(publishAs))
}
