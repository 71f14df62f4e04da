import 'siftcast'
import { noise } from '@chainsafe/libp2p-noise'
import { yamux } from '@chainsafe/libp2p-yamux'
import { tcp } from '@libp2p/tcp'
import { multiaddr } from '@multiformats/multiaddr'
import { Codec, Deframer, SendQueue } from '@siftcast/multicast'
import { createLibp2p } from 'libp2p'
import { LINK_PROTOCOL } from '../../../packages/node/dist/network/stream-opener.js'
import { until } from '../../support/testnet.js'
import { Author, cellAt, epochOf, spanOf } from './author.js'

const HEARTBEAT_MS = 500
const WRITE_BYTES = 64 * 1024

export function framed(bytes) {
  const prefix = Buffer.alloc(4)
  prefix.writeUInt32BE(bytes.length)
  return Buffer.concat([prefix, bytes])
}

/** A peer on loopback that sends whatever a test tells it to, and keeps what it is sent. */
export class MockPeer {
  received = []
  stream
  #answers = new Map()
  #lastId = 0

  /** A light peer with a link to `address`. */
  static async dial(net, address) {
    const mock = await new MockPeer().start(net, [])
    await mock.link(address)
    return mock
  }

  async start(net, listen) {
    this.author = await Author.create()
    this.host = await createLibp2p({
      addresses: { listen },
      transports: [tcp({ dialOpts: { noDelay: true }, listenOpts: { noDelay: true } })],
      connectionEncrypters: [noise()],
      streamMuxers: [yamux()],
      connectionMonitor: { enabled: false },
    })
    this.id = this.host.peerId.toString()
    this.heartbeat = setInterval(() => this.send({ type: 'heartbeat', needed: true }), HEARTBEAT_MS)
    net.afterStop(() => this.stop())
    return this
  }

  get linked() {
    return this.stream?.status === 'open' && !this.stream.readableEnded
  }

  async link(address) {
    this.attach(await this.host.dialProtocol(multiaddr(address), LINK_PROTOCOL), false)
  }

  attach(stream, full) {
    const [deframer, codec] = [new Deframer(), new Codec(this.author.cryptography)]
    this.stream = stream
    stream.maxReadBufferLength = Infinity
    stream.addEventListener('message', ({ data }) => {
      for (const frame of deframer.push(data.subarray())) for (const each of codec.decode(frame)) this.onMessage(each)
    })
    const addresses = this.host.getMultiaddrs().map(String)
    this.send({ type: 'hello', incarnation: 'mock', addresses, full, leaving: false })
  }

  onMessage(message) {
    if (message.type === 'reply') this.#answers.set(message.id, message.answer)
    else this.received.push(message)
  }

  send(...messages) {
    const sendQueue = new SendQueue()
    for (const message of messages) sendQueue.push(message)
    for (let frame = sendQueue.take(); frame !== undefined; frame = sendQueue.take()) this.write(frame)
  }

  write(bytes) {
    for (let at = 0; at < bytes.length && this.linked; at += WRITE_BYTES) {
      this.stream.send(bytes.subarray(at, at + WRITE_BYTES))
    }
  }

  /** The root's answer, or undefined if the link ends first. */
  async ask(cell, question) {
    const id = ++this.#lastId
    this.send({ type: 'request', id, cell, question })
    await until(() => this.#answers.has(id) || !this.linked, `an answer to ${question.type}`)
    return this.#answers.get(id)
  }

  /** Whether the other side has taken all that was sent so far, and is still linked. */
  async isServed() {
    return (await this.ask(cellAt('anything', 'home', 0), { type: 'locate' })) !== undefined
  }

  async stop() {
    clearInterval(this.heartbeat)
    for (const connection of this.host.getConnections()) connection.abort(new Error('the test is over'))
    await this.host.stop()
  }
}

/** A full peer that claims to be every cell's root, and hands down whatever a test tells it to. */
export class MockParent extends MockPeer {
  #lengths = new Map()

  static async listen(net) {
    const parent = await new MockParent().start(net, ['/ip4/127.0.0.1/tcp/0'])
    await parent.host.handle(LINK_PROTOCOL, (stream) => parent.attach(stream, true))
    return parent
  }

  get address() {
    return this.host.getMultiaddrs()[0].toString()
  }

  onMessage(message) {
    const { type, cell, step, id, question } = message
    if (type === 'askView') this.send({ type: 'view', contacts: [], answer: true })
    else if (type === 'join') this.send({ type: 'joined', cell, step, heads: [[this.#headOf(cell)]] })
    else if (question?.type === 'announce') this.send({ type: 'reply', id, answer: { type: 'announced' } })
    else super.onMessage(message)
  }

  handDown(domain, ...batches) {
    const cell = cellAt(domain, 'home', 0)
    const { epoch, length } = this.#headOf(cell)
    this.#lengths.set(cell.id, length + batches.length)
    this.send({ type: 'span', cell, span: spanOf(epoch, length, batches), progress: false })
  }

  #headOf(cell) {
    return { epoch: epochOf(1), length: this.#lengths.get(cell.id) ?? 0, open: true }
  }
}
