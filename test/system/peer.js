// One peer of either release, in a process of its own. A `Member` calls these functions.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

let peer
let defineSchema
const violations = []
const readers = new Map()

export async function start(releaseFolder, options) {
  const load = (path) => import(pathToFileURL(join(releaseFolder, path)).href)
  defineSchema = (await load('index.js')).defineSchema
  peer = await (await load('packages/node/dist/internal.js')).launchPeer(options)
  peer.addEventListener('warning', ({ detail }) => detail.kind === 'violation' && violations.push(detail.message))
  await peer.ready()
  return { id: peer.id, address: peer.addresses()[0] }
}

export async function announce(schema) {
  await peer.domain(defineSchema(schema))
}

export async function publish(name, events) {
  const domain = await peer.domain(name)
  await Promise.all(events.map((data) => domain.publish(data)))
}

/** Subscribes, or with `fetch` fetches. Nothing is taken from it before `read`. */
export async function open(number, name, filter, { fetch, ...options }) {
  const arrivals = []
  const onGap = ({ reason }) => arrivals.push({ gap: reason })
  const domain = await peer.domain(name)
  const events = await domain[fetch ? 'fetch' : 'subscribe'](filter, { ...options, onGap })
  readers.set(number, { events, arrivals, hasEnded: false })
}

export function read(number) {
  const reader = readers.get(number)
  const loop = async () => {
    for await (const { publisher, data } of reader.events) reader.arrivals.push({ publisher, data })
  }
  loop()
    .catch((error) => (reader.failure = error))
    .finally(() => (reader.hasEnded = true))
}

/** What has arrived since the last call. */
export function take(number) {
  const { arrivals, hasEnded, failure } = readers.get(number)
  if (failure !== undefined) throw failure
  return { arrivals: arrivals.splice(0), hasEnded }
}

export const close = (number) => readers.get(number).events.close?.()

export const status = () => ({ ...peer.status(), violations })

export const stop = () => peer.stop()
