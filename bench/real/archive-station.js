// The client of a large history. Events are numbered from 0 without a break, so each fetch knows what it is owed.
import { setTimeout as sleep } from 'node:timers/promises'
import { loadFlights } from '../../test/support/flights.js'
import { clients } from './station.js'
import { nowMs } from './tally.js'
import { sendWhile } from './window.js'
import { eventOf } from './workload.js'

export * from './station.js'

const FILL_WINDOW = 16_384
const rows = loadFlights()
let stored = 0

/** Adds events until there are `total`. Gives a time that parts them from the earlier ones. */
export async function fill(total) {
  await sleep(2)
  const since = Date.now()
  await sleep(2)
  const client = clients.get(0)
  const send = () => client.fill(eventOf(rows, stored++), stored === total)
  await sendWhile(FILL_WINDOW, () => stored < total, send)
  return since
}

/** Times a fetch that is owed the events from the number `from` up to `to`. */
export async function fetch(query, from, to) {
  const seen = new Uint8Array(to - from)
  let faults = 0
  const startMs = nowMs()
  await clients.get(0).fetch({ ...query, count: to - from }, ({ n }) => {
    if (seen[n - from] === 0) seen[n - from] = 1
    else faults++
  })
  const ms = nowMs() - startMs
  if (faults > 0 || seen.includes(0))
    throw new Error(`the fetch ${JSON.stringify(query)} lost, repeated or added events`)
  return ms
}

export const storedBytes = () => clients.get(0).storedBytes()

export const copy = (topic, count) => clients.get(0).copy(topic, count)
