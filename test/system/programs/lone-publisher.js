// A sole holder that publishes to itself, so that no other peer can make up for what its disk loses. It prints each
// acknowledgement, and goes on until it is killed.
import { writeSync } from 'node:fs'
import { createPeer, defineSchema } from '../../../index.js'

const LANES = 8
const MAX_EVENTS_PER_LANE = 10_000

const [dataDir, round, schemas] = process.argv.slice(2)
const print = (fields) => writeSync(1, `${JSON.stringify(fields)}\n`)

print({ isStarting: true })
const peer = await createPeer({ listen: ['127.0.0.1:0'], dataDir })
peer.addEventListener('warning', ({ detail }) => detail.kind === 'store' && print({ warning: detail.message }))

async function keepPublishing(domain, lane) {
  for (let n = 0; n < MAX_EVENTS_PER_LANE; n++) {
    const data = { round: Number(round), lane, n, key: `${lane}/${(31 * round + n * n) % 37}` }
    await domain.publish(data, { payload: new Uint8Array((n * 997) % 6000).fill(n) })
    print({ domain: domain.name, data })
  }
}

for (const schema of JSON.parse(schemas)) {
  const domain = await peer.domain(defineSchema(schema))
  for (let lane = 0; lane < LANES; lane++) void keepPublishing(domain, lane)
}
