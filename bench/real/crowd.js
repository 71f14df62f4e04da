// What the benchmarks with very many subscriptions share. Their processes run crowd-station.js.
import { setTimeout as sleep } from 'node:timers/promises'
import { sum } from '../figures.js'
import { Crew } from './crew.js'
import { nowMs } from './tally.js'

const PATIENCE_MS = 120_000
const STALL_MS = 15_000
const POLL_MS = 50

/** Gives `{ crew, publisher, subscriber }`. */
export async function crowdLine(contender) {
  const crew = await Crew.line({ ...contender, station: 'crowd-station.js' })
  return { crew, publisher: crew.stations[0], subscriber: crew.stations[1] }
}

/** Fails the run, where a peer that cannot cope would hang it. */
export function inTime(what, promise) {
  const late = sleep(PATIENCE_MS, undefined, { ref: false }).then(() => {
    throw new Error(`${what} took over ${PATIENCE_MS / 1000} s`)
  })
  return Promise.race([promise, late])
}

/** The cost of one call in a share of the `count` that were made in groups, such as from 0.9 to 1. */
export function microsecondsEach(groupsMs, count, from = 0, to = 1) {
  const groups = groupsMs.slice(Math.floor(from * groupsMs.length), Math.ceil(to * groupsMs.length))
  return (1000 * sum(groups)) / ((count * groups.length) / groupsMs.length)
}

/** Waits until the crowd has received `count` events, or no more come. */
export async function awaitArrivals(subscriber, count) {
  for (let last = { count: -1 }; last.count < count; await sleep(POLL_MS)) {
    const arrived = await subscriber.call('arrivalCount')
    if (arrived > last.count) last = { count: arrived, atMs: nowMs() }
    else if (nowMs() - last.atMs > STALL_MS) return
  }
}

/** How many deliveries were lost, repeated or unasked. Each of `owed` is `SUBSCRIPTION:EVENT`. */
export async function countFaults(subscriber, owed) {
  const missing = new Set(owed)
  const undue = (await subscriber.call('allArrivals')).filter((arrival) => !missing.delete(arrival))
  return missing.size + undue.length
}
