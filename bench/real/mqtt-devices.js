// A process with very many MQTT clients, each with an id and a subscription of its own.
import { once } from 'node:events'
import mqtt from 'mqtt'
import { Limiter } from '../../packages/node/dist/base/waiting.js'
import { nowMs } from './tally.js'

const AT_ONCE = 100
const devices = []

const open = (address, clientId) => mqtt.connectAsync(`mqtt://${address}`, { clientId, reconnectPeriod: 0 })

/** Gives the seconds that `work` takes for all the numbers below `count`. */
async function timeEach(count, work) {
  const limiter = new Limiter(AT_ONCE)
  const startMs = nowMs()
  await Promise.all(Array.from({ length: count }, (_, number) => limiter.run(() => work(number))))
  return (nowMs() - startMs) / 1000
}

export const connect = (address, count) =>
  timeEach(count, async (number) => {
    devices[number] = await open(address, `device-${number}`)
    await devices[number].subscribeAsync(`devices/${number}/#`, { qos: 1 })
  })

export async function reachAll(address) {
  const sender = await open(address, 'sender')
  sender.stream.setNoDelay(true)
  const seconds = await timeEach(devices.length, async (number) => {
    const topic = `devices/${number}/set`
    const [[heard]] = await Promise.all([
      once(devices[number], 'message'),
      sender.publishAsync(topic, 'on', { qos: 1 }),
    ])
    if (heard !== topic) throw new Error(`device ${number} got a message to ${heard}`)
  })
  await sender.endAsync()
  return seconds
}
