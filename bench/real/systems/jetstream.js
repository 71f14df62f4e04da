import { setTimeout as sleep } from 'node:timers/promises'
import { jetstream, jetstreamManager } from '@nats-io/jetstream'
import { connect as connectToServer } from '@nats-io/transport-node'
import { JETSTREAM_DOMAIN } from '../servers.js'

const TIMEOUT_MS = 60_000
const MESSAGES_PER_PULL = 65_536
const JOBS_PER_PULL = 1024
const FILL_ANSWER_EVERY = 256
const POLL_MS = 250

/** What a stream and a key-value store have in common. */
export async function connectJetStream(servers) {
  // A stack trace per request would cost the publisher much of its speed.
  const connection = await connectToServer({ servers, noAsyncTraces: true })
  const client = jetstream(connection, { timeout: TIMEOUT_MS })
  let filled = 0

  /** An ordered consumer, which acknowledges nothing, is the fastest kind. */
  async function consume(stream, options, callback) {
    const consumer = await client.consumers.get(stream, options)
    return consumer.consume({ max_messages: MESSAGES_PER_PULL, callback })
  }
  return {
    connection,
    client,
    consume,
    /** Ends once it has had `count` messages. */
    async read(stream, options, count, take) {
      let consuming
      await new Promise((resolve, reject) => {
        const callback = (message) => void (take(message.json()), --count === 0 && resolve())
        ;(consuming = consume(stream, options, callback)).catch(reject)
      })
      void (await consuming).close()
    },
    /** Where publishing is not timed: it asks for few answers, which is several times as fast. */
    fill(subject, data, isLast) {
      const send = isLast || ++filled % FILL_ANSWER_EVERY === 0 ? client : connection
      return send.publish(subject, JSON.stringify(data))
    },
  }
}

export async function connect({ others }, { history }) {
  const { connection, client, consume, read, fill } = await connectJetStream(others)
  const { streams, consumers } = await jetstreamManager(connection)
  let stream
  const follow = (options, take) => consume(stream, options, (message) => void take(message.json()))
  const stateOf = async (name) => (await streams.info(name)).state
  return {
    async open(name) {
      stream = name
      await streams.add({ name, subjects: [name], storage: history ? 'file' : 'memory' })
    },
    subscribe: async ([{ take }]) => void (await follow({ opt_start_seq: (await stateOf(stream)).last_seq + 1 }, take)),
    replay: ([{ take }]) => follow(undefined, take),
    publish: (data) => client.publish(stream, JSON.stringify(data)),
    async work(take) {
      await consumers.add(stream, { durable_name: 'workers', ack_policy: 'explicit', max_ack_pending: -1 })
      const consumer = await client.consumers.get(stream, 'workers')
      await consumer.consume({
        max_messages: JOBS_PER_PULL,
        callback: (message) => void (take(message.json()), message.ack()),
      })
    },
    async unfinished() {
      const { num_pending: backlog, num_ack_pending: inHand } = await consumers.info(stream, 'workers')
      return backlog + inHand
    },
    fill: (data, isLast) => fill(stream, data, isLast),
    async fetch({ last, since, count }, take) {
      if (last !== undefined)
        return read(stream, { opt_start_seq: (await stateOf(stream)).last_seq + 1 - last }, count, take)
      return read(stream, since && { opt_start_time: new Date(since).toISOString() }, count, take)
    },
    storedBytes: async () => (await stateOf(stream)).bytes,
    /** On a leaf node: mirrors the stream, until it has `count` messages. */
    async copy(name, count) {
      const external = { api: `$JS.${JETSTREAM_DOMAIN}.API` }
      await streams.add({ name: 'mirror', storage: 'file', mirror: { name, external } })
      while ((await stateOf('mirror')).messages < count) await sleep(POLL_MS)
    },
    close: () => connection.close(),
  }
}
