// A process with some clients of one system. A `Crew` calls these functions. Every system goes through the same ones.
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { sum } from '../figures.js'
import { nowMs, Tally } from './tally.js'
import { workloadOf } from './workload.js'

const MAX_BURST_EVENTS = 1024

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

async function publishAs(peer, client, { first, count, window }) {
  const { rows, publishers, eventOf } = workload
  const answers = new Array(window)
  const burst = Math.min(MAX_BURST_EVENTS, window / 4)
  let sent = 0
  for (let n = first; n < first + count; n++) {
    if (publishers[n % publishers.length] !== peer) continue
    while (n - first >= permit.events) await new Promise((resume) => permit.waiting.push(resume))
    // Clients join what is published between two awaits into one write, so an await per event would hobble them.
    if (sent % burst === 0) await Promise.all(new Set(answers.slice(sent % window, (sent % window) + burst)))
    answers[sent++ % window] = client.publish(eventOf(rows, n))
  }
  await Promise.all(answers)
  return sent === 0 ? 0 : nowMs()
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

export const bytesRelayed = () => sum([...clients.values()].map((client) => client.bytesRelayed()))

/** On Linux a child's `maxRSS` starts at its parent's, which could hide its own growth. */
function peakKiB() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS
  return Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))[1])
}

export const memory = () => ({ bytes: process.memoryUsage.rss(), peakBytes: 1024 * peakKiB() })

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
