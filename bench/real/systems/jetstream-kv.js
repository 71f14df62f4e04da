import { Kvm } from '@nats-io/kv'
import { connectJetStream } from './jetstream.js'

/** The fleet is part of the key, which lets the server filter by it. */
const keyOf = ({ id, fleet }) => `${fleet}.${id}`

export async function connect({ others }) {
  const { connection, client, read, fill } = await connectJetStream(others)
  let bucket
  let name
  return {
    async open(topic) {
      name = topic
      bucket = await new Kvm(client).create(name, { history: 1, storage: 'file' })
    },
    publish: (data) => bucket.put(keyOf(data), JSON.stringify(data)),
    fill: (data, isLast) => fill(`$KV.${name}.${keyOf(data)}`, data, isLast),
    lookUp: async (key, take) => take((await bucket.get(keyOf(key))).json()),
    // With a history of 1 the stream is the latest values, so the server need not seek the last of each subject.
    latest: ({ fleet = '*', count }, take) =>
      read(`KV_${name}`, { filter_subjects: `$KV.${name}.${fleet}.*` }, count, take),
    bytesReceived: () => connection.stats().inBytes,
    close: () => connection.close(),
  }
}
