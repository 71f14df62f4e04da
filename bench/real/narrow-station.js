// One peer of the narrow-link benchmark, in a process of its own.
import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'

const BULK_EVENT_BYTES = 1000
/** Twice the publisher's window, so that events wait before it too. */
const BULK_AHEAD_BYTES = 8 * 1024 * 1024
const BULK_GROUP = 256

let peer
let bulkBytes = 0
const delaysMs = []

/** Every process of a machine reads the same monotonic clock. */
const nowMs = () => Number(process.hrtime.bigint()) / 1e6

export async function start(releaseFolder, options) {
  const { createPeer } = await import(pathToFileURL(join(releaseFolder, 'index.js')).href)
  peer = await createPeer(options)
  return peer.addresses()[0]
}

export async function listen() {
  const read = async (name, onEvent) => {
    const events = await (await peer.domain(name)).subscribe('', { onGap: () => undefined })
    void (async () => {
      for await (const event of events) onEvent(event)
    })()
  }
  await read('bulk', ({ payload }) => (bulkBytes += payload.length))
  await read('quiet', ({ data }) => delaysMs.push(nowMs() - data.sentMs))
}

/** Publishes as fast as it may, up to `bytesPerSecond`, for `durationMs`. It returns at once. */
export async function flood(bytesPerSecond, durationMs) {
  const [bulk] = await Promise.all([peer.domain('bulk'), peer.domain('quiet')])
  const payload = randomBytes(BULK_EVENT_BYTES)
  const groupBytes = BULK_GROUP * BULK_EVENT_BYTES
  const groups = []
  void (async () => {
    for (const endMs = nowMs() + durationMs; nowMs() < endMs;) {
      groups.push(Promise.all(Array.from({ length: BULK_GROUP }, (_, n) => bulk.publish({ n }, { payload }))))
      if (groups.length * groupBytes >= BULK_AHEAD_BYTES) await groups.shift()
      await sleep((1000 * groupBytes) / bytesPerSecond)
    }
  })()
}

export async function trickle(count, pauseMs) {
  const quiet = await peer.domain('quiet')
  const acknowledgements = []
  while (acknowledgements.length < count) {
    acknowledgements.push(quiet.publish({ sentMs: nowMs() }))
    await sleep(pauseMs)
  }
  await Promise.all(acknowledgements)
}

export const arrivals = () => ({ atMs: nowMs(), bulkBytes, delaysMs })
