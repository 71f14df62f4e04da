// An MQTT client that does only what a test tells it, packet by packet, and gateways for it to talk to.
import { EventEmitter, once } from 'node:events'
import { connect } from 'node:net'
import { generate, parser } from 'mqtt-packet'
import { MqttGateway } from '../../packages/node/dist/mqtt/gateway.js'
import { startCli } from '../support/cli.js'
import { ANY_PORT } from '../support/testnet.js'

const open = new Set()

/** For `afterEach`. */
export function dropAllClients() {
  for (const client of open) client.drop()
}

export class Client {
  /** With `acknowledges`, it answers each PUBLISH and PUBREL as a client should. */
  static async connect(url, { acknowledges = true, ...fields } = {}) {
    const client = new Client(url, acknowledges)
    client.send({ cmd: 'connect', clientId: '', ...fields })
    client.connack = await client.next('connack')
    return client
  }

  /** The packets that have come and not been taken. */
  packets = []
  isClosed = false
  #changes = new EventEmitter().setMaxListeners(0)
  #lastId = 0

  constructor(url, acknowledges = false) {
    const { hostname, port } = new URL(url)
    const reader = parser().on('packet', (packet) => {
      const { cmd, qos, messageId } = packet
      const answer = cmd === 'pubrel' ? 'pubcomp' : cmd === 'publish' && [undefined, 'puback', 'pubrec'][qos]
      if (acknowledges && answer) this.send({ cmd: answer, messageId })
      this.packets.push(packet)
    })
    this.socket = connect({ host: hostname, port, noDelay: true })
    this.socket.on('error', () => undefined)
    this.socket.on('data', (bytes) => {
      reader.parse(bytes)
      this.#changes.emit('change')
    })
    this.closed = new Promise((resolve) => this.socket.on('close', resolve)).then(() => {
      open.delete(this)
      this.isClosed = true
      this.#changes.emit('change')
    })
    open.add(this)
  }

  /** Packets, or their bytes, in one write. */
  send(...packets) {
    this.socket.write(Buffer.concat(packets.map((packet) => (Buffer.isBuffer(packet) ? packet : generate(packet)))))
  }

  /** Takes the first packet of this kind, past or future. */
  async next(cmd, messageId) {
    for (;;) {
      const at = this.packets.findIndex((each) => each.cmd === cmd && (!messageId || each.messageId === messageId))
      if (at >= 0) return this.packets.splice(at, 1)[0]
      if (this.isClosed) throw new Error(`the connection closed before a ${cmd}`)
      await once(this.#changes, 'change')
    }
  }

  async take(count) {
    const packets = []
    while (packets.length < count) packets.push(await this.next('publish'))
    return packets
  }

  /** The next messages, each as `TOPIC PAYLOAD`. */
  async lines(count) {
    return (await this.take(count)).map(({ topic, payload }) => `${topic} ${payload}`)
  }

  /** Resolves once the whole exchange is over. */
  async publish(topic, payload, { qos = 1, retain = false } = {}) {
    const messageId = this.#nextId()
    this.send({ cmd: 'publish', topic, payload, qos, retain, messageId })
    if (qos === 0) return
    await this.next(qos === 1 ? 'puback' : 'pubrec', messageId)
    if (qos === 1) return
    this.send({ cmd: 'pubrel', messageId })
    await this.next('pubcomp', messageId)
  }

  /** Takes one topic filter, or an object of several with their QoS. Gives the return codes. */
  async subscribe(filters, qos = 1) {
    const pairs = Object.entries(typeof filters === 'string' ? { [filters]: qos } : filters)
    const messageId = this.#nextId()
    this.send({ cmd: 'subscribe', messageId, subscriptions: pairs.map(([topic, qos]) => ({ topic, qos })) })
    return (await this.next('suback', messageId)).granted
  }

  async unsubscribe(...unsubscriptions) {
    const messageId = this.#nextId()
    this.send({ cmd: 'unsubscribe', messageId, unsubscriptions })
    await this.next('unsuback', messageId)
  }

  /** Once this resolves, the broker has read all that was sent before. */
  async ping() {
    this.send({ cmd: 'pingreq' })
    await this.next('pingresp')
  }

  disconnect() {
    this.send({ cmd: 'disconnect' })
    return this.closed
  }

  /** As a device that loses its power, once the broker notices. */
  drop() {
    this.socket.destroy()
    return this.closed
  }

  #nextId() {
    return (this.#lastId = (this.#lastId % 65_535) + 1)
  }
}

/** A gateway in this process, as `{ url, warnings, close }`. */
export async function serveMqtt(net, peer, options) {
  const warnings = []
  const gateway = await MqttGateway.listen({ address: '0', domain: 'mqtt', warn: (w) => warnings.push(w), ...options })
  net.afterStop(() => gateway.close())
  await gateway.open(peer, new AbortController().signal)
  return { url: gateway.url, warnings, close: () => gateway.close() }
}

/** `siftcast node --mqtt`, with its `url` and the `address` that others join through. */
export async function startNode(flags = [], options) {
  const node = startCli(['node', '--listen', ANY_PORT, '--mqtt', '0', ...flags], options)
  node.address = await node.waitForLine('stdout', /^\//)
  node.url = /mqtts?:\S+/.exec(await node.waitForLine('stderr', /^MQTT at /))[0]
  return node
}
