import mqtt from 'mqtt'

export async function connect({ others: [address] }, { qos }) {
  const client = await mqtt.connectAsync(`mqtt://${address}`, { reconnectPeriod: 0 })
  client.stream.setNoDelay(true).setMaxListeners(0)
  let topic
  return {
    open: (name) => void (topic = name),
    subscribe([{ take }]) {
      client.on('message', (_topic, payload) => take(JSON.parse(payload)))
      return client.subscribeAsync(topic, { qos })
    },
    publish: (data) => client.publishAsync(topic, JSON.stringify(data), { qos }),
  }
}
