// The MQTT gateway against mosquitto, with the same MQTT.js clients.
import { atMost, megabytes, repeat, rounded, whole } from '../figures.js'
import { host, temporaryFolder } from '../processes.js'
import { mosquitto } from './contenders.js'
import { Crew } from './crew.js'
import { race, rateCells, resultOf, tableOf, timeRoundsInTurns } from './race.js'
import { startServer } from './servers.js'
import { outruns } from './throughput.js'

const CLIENTS = 10_000
const EVENTS_BY_QOS = [100_000, 50_000]
const LEAST_BY_QOS = [0.7, 1]

const gateway = (qos) => ({ ...mosquitto(qos), label: `siftcast, QoS ${qos}`, server: 'siftcast' })

async function crowdAt({ server }, clients) {
  const broker = await startServer(server, temporaryFolder())
  const devices = host(new URL('mqtt-devices.js', import.meta.url))
  const connectSeconds = await devices.call('connect', broker.address, clients)
  const [, reachSeconds] = await repeat(2, () => devices.call('reachAll', broker.address))
  const peakBytes = broker.peakBytes()
  await Promise.all([devices.kill(), broker.kill()])
  return { clients, connectSeconds, reachSeconds, peakBytes }
}

export const mqtt = {
  async run({ scale }) {
    const contenders = EVENTS_BY_QOS.flatMap((events, qos) =>
      [gateway(qos), mosquitto(qos)].map((contender) => ({ ...contender, events })),
    )
    const rates = await timeRoundsInTurns(contenders, Crew.line, scale)
    const brokers = ['siftcast', 'mosquitto'].map((server) => ({ label: server, server }))
    return { rates, crowds: await race(brokers, (broker) => crowdAt(broker, scale(CLIENTS))) }
  },

  report: ({ rates, crowds }) => ({
    targets: [
      ...LEAST_BY_QOS.map((least, qos) =>
        outruns(rates, `QoS ${qos}: messages/s against mosquitto`, gateway(qos).label, mosquitto(qos).label, least),
      ),
      atMost(`peak memory with ${whole(CLIENTS)} clients`, resultOf(crowds, 'siftcast').peakBytes, 500e6, megabytes),
    ],
    tables: [
      tableOf(rates, ['messages a round', 'messages/s', 'range'], ({ rounds }) => rateCells(rounds)),
      tableOf(crowds, ['clients', 'to connect and subscribe', 'to send each a message', 'peak memory'], (crowd) => [
        whole(crowd.clients),
        `${rounded(crowd.connectSeconds)} s`,
        `${rounded(crowd.reachSeconds)} s`,
        megabytes(crowd.peakBytes),
      ]),
    ],
  }),
}
