import { connect as connectToServer } from '@nats-io/transport-node'

const FLUSH_EVERY = 1024

export async function connect({ others }) {
  const connection = await connectToServer({ servers: others, noAsyncTraces: true })
  let subject
  let published = 0
  return {
    open: (name) => void (subject = name),
    subscribe([{ take }]) {
      connection.subscribe(subject, { callback: (_error, message) => take(message.json()) })
      return connection.flush()
    },
    /** NATS has no filters, so each subscription gets a subject of its own. */
    async subscribeTogether(subscriptions) {
      const added = subscriptions.map(({ number, take }) =>
        connection.subscribe(`${subject}.${number}`, { callback: (_error, message) => take(message.json()) }),
      )
      await connection.flush()
      return added.map((subscription) => ({ close: () => subscription.unsubscribe() }))
    },
    serve(answer) {
      const callback = (_error, message) => message.respond(JSON.stringify(answer(message.json())))
      connection.subscribe(`${subject}.ask`, { queue: 'servers', callback })
      return connection.flush()
    },
    request: async (data) => (await connection.request(`${subject}.ask`, JSON.stringify(data))).json(),
    publish(data) {
      connection.publish(subject, JSON.stringify(data))
      // Nothing is acknowledged, so only this keeps the publisher from running ahead of its socket.
      return ++published % FLUSH_EVERY === 0 ? connection.flush() : undefined
    },
  }
}
