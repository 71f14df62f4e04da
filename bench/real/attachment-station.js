// A process with some peers that store, read or hold attachments.
import { createCipheriv, createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { defineSchema } from '../../index.js'
import { launchPeer } from '../../packages/node/dist/internal.js'
import { nowMs } from './tally.js'

export { memory } from './station.js'

const CHUNK = Buffer.alloc(65_536)
const SCHEMA = defineSchema({ name: 'builds', history: { age: '1h' } })
/** Among three peers, one may hold every piece. */
const LIMITS = { maxHistoryBytes: 2 * 1024 ** 3 }
const peers = new Map()
let isPinging = false

export async function add(number, { listens, bootstrap, dataDir }) {
  const peer = await launchPeer({ listen: listens ? ['127.0.0.1:0'] : [], bootstrap, dataDir, limits: LIMITS })
  await peer.ready()
  peers.set(number, { peer, domain: await peer.domain(SCHEMA) })
  return peer.addresses()[0]
}

/** Gives the hash of what it published. */
export async function upload(number, size) {
  const [hash, noise] = [createHash('sha256'), createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16))]
  async function* stream() {
    for (let sent = 0; sent < size; sent += CHUNK.length) {
      const bytes = noise.update(CHUNK.subarray(0, size - sent))
      hash.update(bytes)
      yield bytes
    }
  }
  await peers.get(number).domain.publish({ size }, { attachment: { size, stream } })
  return hash.digest('hex')
}

export async function download(number) {
  const hash = createHash('sha256')
  for await (const { attachment } of peers.get(number).domain.fetch('size > 0'))
    for await (const bytes of attachment.stream()) hash.update(bytes)
  return hash.digest('hex')
}

/** Publishes small events to itself until `stopPinging`, and gives how long each took to come back. */
export async function ping(number) {
  const { domain } = peers.get(number)
  const subscription = await domain.subscribe(`from = ${number}`)
  const echoes = subscription[Symbol.asyncIterator]()
  const delaysMs = []
  for (isPinging = true; isPinging; await sleep(20)) {
    const startMs = nowMs()
    await Promise.all([domain.publish({ from: number }), echoes.next()])
    delaysMs.push(nowMs() - startMs)
  }
  await subscription.close()
  return delaysMs
}

export const stopPinging = () => void (isPinging = false)

export const bytesSent = () => [...peers.values()].map(({ peer }) => peer.status().nodeCounters.bytesSent)
