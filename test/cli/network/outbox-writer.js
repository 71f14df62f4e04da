// Publishes through the outbox until it is killed, and prints how many events it has had confirmed, and has sent.
import { writeSync } from 'node:fs'
import { launchPeer } from '../../../packages/node/dist/internal.js'

const MAX_EVENTS = 20_000
const [writer, dataDir, address] = process.argv.slice(2)
const peer = await launchPeer({ dataDir, bootstrap: [address], waitForNetwork: false })
const domain = await peer.domain('d')
for (let n = 0; n < MAX_EVENTS;) {
  const group = Array.from({ length: Math.ceil(20 * Math.random() ** 3) }, () => n++)
  await Promise.all(group.map((n) => domain.publish({ writer, n }, { outbox: true, payload: Buffer.from(`${n}`) })))
  writeSync(1, `${n} ${peer.status().counters.published}\n`)
}
await peer.stop()
