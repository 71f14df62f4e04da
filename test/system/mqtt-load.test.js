// Fan-out and slow clients, at a peer whose heap is capped.
import { expect } from 'chai'
import { once } from 'node:events'
import { connect } from 'node:net'
import { generate, parser } from 'mqtt-packet'
import { WebSocket } from 'ws'
import { peakBytesOf } from '../../bench/real/resident.js'
import { Client, dropAllClients, startNode } from '../mqtt/client.js'
import { stopAllClis } from '../support/cli.js'
import { range, until } from '../support/testnet.js'

const CAPPED = { env: { NODE_OPTIONS: '--max-old-space-size=256' } }
/** Payloads lie outside the heap. This is far below what a copy for each client would take. */
const MAX_RESIDENT_BYTES = 800e6
const PATIENCE = { pollMs: 50, patienceMs: 100_000 }

/** JSON of this length, which begins with its number. */
const payloadOf = (number, bytes) => `{"n":${number},"pad":"`.padEnd(bytes - 2, 'x') + '"}'
const numberIn = (payload) => parseInt(payload.toString('latin1', 5, 15))

/** A subscriber that keeps only each message's number. */
async function countingReader(url, qos) {
  const socket = connect(new URL(url).port, '127.0.0.1').on('error', () => undefined)
  let onSubscribed
  const reader = { socket, numbers: [], bytes: 0 }
  const packets = parser().on('packet', ({ cmd, payload, messageId }) => {
    if (cmd === 'suback') onSubscribed(reader)
    if (cmd !== 'publish') return
    reader.numbers.push(numberIn(payload))
    reader.bytes += payload.length
    if (messageId) socket.write(generate({ cmd: 'puback', messageId }))
  })
  socket.on('data', (bytes) => packets.parse(bytes))
  socket.write(generate({ cmd: 'connect', clientId: '' }))
  socket.write(generate({ cmd: 'subscribe', messageId: 1, subscriptions: [{ topic: 'load/#', qos }] }))
  return new Promise((resolve) => (onSubscribed = resolve))
}

const readersAt = (url, count) => Promise.all(range(count).map((at) => countingReader(url, at % 2)))

function untilAllHave(readers, count) {
  const fewest = () => Math.min(...readers.map(({ numbers }) => numbers.length))
  return until(
    () => fewest() >= count,
    () => `${count} messages, of which one reader has ${fewest()}`,
    PATIENCE,
  )
}

async function publishAll(url, numbers, bytes, options) {
  const sender = await Client.connect(url)
  const topicOf = (n) => `load/${String(n).padStart(6, '0')}`
  for (let from = 0; from < numbers.length; from += 1000) {
    const some = numbers.slice(from, from + 1000)
    await Promise.all(some.map((n) => sender.publish(topicOf(n), payloadOf(n, bytes), options)))
  }
}

describe('MQTT under a heap of 256 MiB', () => {
  let node

  beforeEach(async () => {
    node = await startNode([], CAPPED)
  })
  afterEach(() => {
    dropAllClients()
    return stopAllClis()
  })

  function expectUnharmed() {
    expect(node.stderr).to.not.include('warning')
    expect(peakBytesOf(node.child.pid) ?? 0).to.be.below(MAX_RESIDENT_BYTES)
  }

  it('gives 90 subscribers 200 parallel messages of 100 KB', async () => {
    const readers = await readersAt(node.url, 90)
    await Promise.all(range(200).map((n) => publishAll(node.url, [n], 100_000)))
    await untilAllHave(readers, 200)
    for (const { numbers, bytes } of readers) {
      expect(numbers.toSorted((a, b) => a - b)).to.eql(range(200))
      expect(bytes).to.equal(20e6)
    }
    expectUnharmed()
  })

  it('keeps 20 MB for 100 stalled subscribers, which hold up no one', async () => {
    const [lively, ...stalled] = await readersAt(node.url, 101)
    for (const { socket } of stalled) socket.pause()
    await publishAll(node.url, range(4000), 5000)
    await untilAllHave([lively], 4000)
    for (const { socket } of stalled) socket.resume()
    await untilAllHave(stalled, 4000)
    for (const { numbers } of [lively, ...stalled]) expect(numbers.join()).to.equal(range(4000).join())
    expectUnharmed()
  })

  it('lets subscribers fall behind its backlog, and brings them up to date while more comes', async () => {
    const stalled = await readersAt(node.url, 4)
    for (const { socket } of stalled) socket.pause()
    await publishAll(node.url, range(8000), 10_000)
    for (const { socket } of stalled) socket.resume()
    await publishAll(node.url, range(30_000, 8000), 50)
    await untilAllHave(stalled, 38_000)
    await publishAll(node.url, [38_000], 50)
    await untilAllHave(stalled, 38_001)
    for (const { numbers } of stalled) expect(numbers.join()).to.equal(range(38_001).join())
    expectUnharmed()
  })

  it('gives stalled subscribers more retained messages than its backlog holds', async () => {
    await publishAll(node.url, range(150), 100_000, { retain: true })
    const readers = []
    for (const at of range(8)) {
      readers.push(await countingReader(node.url, at % 2))
      readers[at].socket.pause()
    }
    await publishAll(node.url, [150], 50)
    for (const { socket } of readers) socket.resume()
    await untilAllHave(readers, 151)
    for (const { numbers } of readers) expect(numbers).to.eql(range(151))
    expectUnharmed()
  })

  it('counts the fragments of a WebSocket message as unfinished, though a ping follows them', async () => {
    const fragment = Buffer.alloc(2_000_000)
    for (let count = 0; count < 70; count++) {
      const socket = new WebSocket(node.url.replace('mqtt:', 'ws:'), 'mqtt').on('error', () => undefined)
      await once(socket, 'open')
      // With a CONNECT, so that no deadline ends it first.
      socket.send(generate({ cmd: 'connect', clientId: '' }))
      await once(socket, 'message')
      socket.send(fragment, { fin: false })
      socket.ping()
      await once(socket, 'pong')
    }
    await node.waitForLine('stderr', /unfinished packets are over 128MiB/)
  })

  it('drops the oldest of too many unfinished packets, and serves on', async () => {
    const start = generate({ cmd: 'publish', topic: 'a', payload: Buffer.alloc(1_000_000) }).subarray(0, -1)
    const clients = []
    while (clients.length < 140) {
      clients.push(await Client.connect(node.url))
      await new Promise((resolve) => clients.at(-1).socket.write(start, resolve))
    }
    await clients[0].closed
    await node.waitForLine('stderr', /unfinished packets are over 128MiB/)
    clients.at(-1).send(Buffer.of(0))
    await clients.at(-1).ping()
  })
})
