// A process with some clients of one system. A `Crew` calls these functions. Every system goes through the same ones.
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { sum } from '../figures.js'
import { peakBytesOf } from './resident.js'
import { nowMs, Tally } from './tally.js'
import { Window } from './window.js'
import { workloadOf } from './workload.js'

export const clients = new Map()
let workload
let subscriptions = []
let tally
/** How many events of this round may be published so far, and who waits for more. */
const permit = { events: 0, waiting: [] }

export async function add(peer, contender, place) {
  const { connect } = await import(`./systems/${contender.client}.js`)
  clients.set(peer, await connect({ ...place, ...contender.places?.[peer] }, contender.options ?? {}))
  return clients.get(peer).address
}

export function load(description) {
  workload = workloadOf(description)
  subscriptions = workload.subscriptions
    .filter(({ peer }) => clients.has(peer))
    .map((subscription, number) => ({ ...subscription, take: (data) => tally.take(number, data) }))
}

export async function open(topic) {
  for (const client of clients.values()) await client.open(topic)
}

export function relay(topic) {
  for (const client of clients.values()) client.relay?.(topic)
}

async function startReading(method) {
  for (const [peer, client] of clients) {
    const own = subscriptions.filter((subscription) => subscription.peer === peer)
    if (own.length > 0) await client[method](own)
  }
}

export const subscribe = () => startReading('subscribe')

export const replay = () => startReading('replay')

export function expect(round) {
  tally = new Tally(subscriptions, workload.rows, round)
  permit.events = round.permitted
}

export function raisePermit(events) {
  permit.events = events
  for (const resume of permit.waiting.splice(0)) resume()
}

/** Publishes this process's share of a round. Gives the time of the last answer. */
export async function publish(round) {
  return Math.max(...(await Promise.all([...clients].map(([peer, client]) => publishAs(peer, client, round)))))
}

async function publishAs(peer, client, { first, count, window: size }) {
  const { rows, publishers, eventOf } = workload
  const window = new Window(size)
  for (let n = first; n < first + count; n++) {
    if (publishers[n % publishers.length] !== peer) continue
    while (n - first >= permit.events) await new Promise((resume) => permit.waiting.push(resume))
    if (window.isAtBurst) await window.room()
    window.add(client.publish(eventOf(rows, n)))
  }
  await window.drain()
  return window.sent === 0 ? 0 : nowMs()
}

/** Publishes one event at a time. Gives the time at which each was handed over. */
export async function publishSlowly({ first, count, pauseMs }) {
  const sentMs = []
  for (let n = first; n < first + count; n++) {
    const event = workload.eventOf(workload.rows, n)
    sentMs.push(nowMs())
    await clients.get(0).publish(event)
    await sleep(pauseMs)
  }
  return sentMs
}

export const progress = () => ({ ...tally })

export const copies = () => sum([...clients.values()].map((client) => client.copies?.() ?? 0))

export const heldBytes = () => sum([...clients.values()].map((client) => client.heldBytes()))

export const bytesRelayed = () => sum([...clients.values()].map((client) => client.bytesRelayed()))

/** On Linux a child's `maxRSS` starts at its parent's, which could hide its own growth. */
export const memory = () => ({
  bytes: process.memoryUsage.rss(),
  peakBytes: peakBytesOf('self') ?? 1024 * process.resourceUsage().maxRSS,
})

/** What survives a full garbage collection, which would spoil any later peak. */
export function liveBytes() {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  // Buffers are freed by the collection after the one that finds them dead.
  collect()
  collect()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}

export const close = () => Promise.all([...clients.values()].map((client) => client.close?.()))
