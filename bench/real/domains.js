// 10,000 domains, each with a subscription, on one light peer.
import { setTimeout as sleep } from 'node:timers/promises'
import { atMost, microseconds, sum, times, whole } from '../figures.js'
import { SIFTCAST } from './contenders.js'
import { awaitArrivals, countFaults, crowdLine, inTime, microsecondsEach } from './crowd.js'

const DOMAINS = 10_000
const WARM_UP_DOMAINS = 1000
/** Twice the longest period of a peer's timers, which is 5 s. */
const IDLE_MS = 10_000

const named = (prefix, count) =>
  Array.from({ length: count }, (_, n) => ({ topic: `${prefix}${n}`, filter: `n = ${n}` }))

async function idleMessages(peers) {
  await Promise.all(peers.map((peer) => peer.call('watchMessages')))
  await sleep(IDLE_MS)
  const counts = await Promise.all(peers.map((peer) => peer.call('messages')))
  if (counts.some(({ upkeep }) => upkeep === 0)) throw new Error('no heartbeat was seen, so messages are not counted')
  return {
    upkeep: sum(counts.map(({ upkeep }) => upkeep)),
    others: sum(counts.map(({ events, control }) => events + control)),
  }
}

export const domains = {
  async run({ scale }) {
    const { crew, publisher, subscriber } = await crowdLine(SIFTCAST)
    // Otherwise the first thousand would also pay for compiling the code.
    await crew.open('warm-up')
    await subscriber.call('loadCrowd', named('warm-up', scale(WARM_UP_DOMAINS)))
    await inTime('warming up', subscriber.call('subscribeCrowd'))
    await inTime('warming up', subscriber.call('closeCrowd'))

    const wanted = named('domain', scale(DOMAINS))
    await subscriber.call('loadCrowd', wanted)
    const groupsMs = await inTime('subscribing', subscriber.call('subscribeCrowd'))
    // Before publishing, since a tree reports its progress once more after its last event.
    const idle = await idleMessages([subscriber, crew.middle])

    const events = wanted.map(({ topic }, n) => ({ topic, data: { n } }))
    const owed = wanted.map((_, n) => `${n}:${n}`)
    await inTime('publishing', publisher.call('publishEach', events))
    await awaitArrivals(subscriber, owed.length)
    const faults = await countFaults(subscriber, owed)
    await crew.stop()
    const costOf = (from, to) => microsecondsEach(groupsMs, wanted.length, from, to)
    return { count: wanted.length, first: costOf(0, 0.1), last: costOf(0.9, 1), idle, faults }
  },

  report: ({ count, first, last, idle, faults }) => ({
    targets: [
      atMost(`lost, repeated or unasked, of ${whole(count)}`, faults, 0),
      atMost('cost of the last thousand, against the first', last / first, 2, times),
      atMost('messages while idle, besides upkeep of links', idle.others, 0),
    ],
    tables: [
      [
        ['domains', 'each of the first tenth', 'of the last tenth', 'upkeep while idle', 'other messages', 'faults'],
        [whole(count), microseconds(first), microseconds(last), ...[idle.upkeep, idle.others, faults].map(whole)],
      ],
    ],
  }),
}
