import { defineSchema } from '../../../index.js'
// `createPeer` with `status()` added, for the count of copies.
import { launchPeer } from '../../../packages/node/dist/internal.js'
import { copiesSentBy } from '../../simulated/census.js'

export async function connect({ listens, others, folder }, { schema, history }) {
  const peer = await launchPeer({
    listen: listens ? ['127.0.0.1:0'] : [],
    bootstrap: others.slice(0, 1),
    dataDir: listens && history ? folder : undefined,
    connectTimeoutMs: 60_000,
  })
  await peer.ready()
  let domain
  return {
    address: peer.addresses()[0],
    async open(name) {
      if (history) domain = await peer.domain(defineSchema({ name, history: { age: '1h', bytes: '256MiB' } }))
      else domain = await peer.domain(schema === undefined ? name : defineSchema({ ...schema, name }))
    },
    async subscribe(subscriptions) {
      for (const { filter, take } of subscriptions) void read(await domain.subscribe(filter), take)
    },
    replay: ([{ take }]) => read(domain.fetch(), take),
    publish: (data) => domain.publish(data),
    copies: () => copiesSentBy(peer.status().counters),
    close: () => peer.stop(),
  }
}

async function read(events, take) {
  for await (const { data } of events) take(data)
}
