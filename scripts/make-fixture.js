// Writes the sample data directory of the present format, which test/history/data-directory.test.js opens.
// Once a format is released, its sample must never be made again.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { STORE_FORMAT } from '@siftcast/multicast'
import { createPeer, defineSchema } from '../index.js'

const dataDir = fileURLToPath(new URL(`../test/history/fixtures/format-${STORE_FORMAT}`, import.meta.url))
const READINGS = { name: 'readings', version: 2, attributes: { n: 'number' }, history: { bytes: '64MiB' } }
const TANKS = { name: 'tanks', history: { bytes: '64MiB', latestBy: ['tank'] } }

async function run(work) {
  const peer = await createPeer({ listen: ['127.0.0.1:0'], dataDir })
  await work(await peer.domain(defineSchema(READINGS)), await peer.domain(defineSchema(TANKS)))
  await peer.stop()
}

await rm(dataDir, { recursive: true, force: true })
await run(async (readings, tanks) => {
  const audit = await readings.subscribe('', { durable: 'audit' })
  for (const n of [0, 1, 2]) await readings.publish({ n })
  for await (const { data } of audit) if (data.n === 2) break
  for (const [n, tank] of ['north', 'south', 'east', 'west'].entries()) await tanks.publish({ n, tank })
})
// A second run seals the first one's files, and leaves its own open.
await run(async (readings, tanks) => {
  await readings.publish({ n: 3 }, { payload: Uint8Array.of(0, 1, 255) })
  await tanks.publish({ n: 4, tank: 'north' })
  await tanks.publish({ n: 5, tank: 'east' }, { ttlMs: 1 })
  await tanks.remove({ tank: 'west' })
})

for (const path of await readdir(dataDir, { recursive: true })) {
  if (/(^addresses|LOCK|LOG|LOG\.old)$/.test(path)) await rm(join(dataDir, path))
}
