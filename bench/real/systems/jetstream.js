import { jetstream, jetstreamManager } from '@nats-io/jetstream'
import { connect as connectToServer } from '@nats-io/transport-node'

const TIMEOUT_MS = 60_000
const MESSAGES_PER_PULL = 65_536

export async function connect({ others }, { history }) {
  // A stack trace per request would cost the publisher much of its speed.
  const connection = await connectToServer({ servers: others, noAsyncTraces: true })
  const client = jetstream(connection, { timeout: TIMEOUT_MS })
  let stream

  /** An ordered consumer, which acknowledges nothing, is the fastest kind. */
  async function consume([{ take }]) {
    const consumer = await client.consumers.get(stream)
    await consumer.consume({ max_messages: MESSAGES_PER_PULL, callback: (message) => void take(message.json()) })
  }
  return {
    async open(name) {
      stream = name
      const { streams } = await jetstreamManager(connection)
      await streams.add({ name, subjects: [name], storage: history ? 'file' : 'memory' })
    },
    subscribe: consume,
    replay: consume,
    publish: (data) => client.publish(stream, JSON.stringify(data)),
  }
}
