import { schemaOf } from '@siftcast/schema'
import { expect } from 'chai'
import { encodeMessage } from '../../packages/multicast/dist/wire/encode.js'
import { range, useTestnet } from '../support/testnet.js'
import { cellAt, epochOf, joinOf, KiB, MiB, MINUTE_MS, publishOf, spanOf, wire } from './mocks/author.js'
import { CappedPeer, HEAP_CAP_MIB } from './mocks/capped-peer.js'
import { framed, MockPeer } from './mocks/mock-peer.js'

const DOMAIN = 'limits'
const CELL = cellAt(DOMAIN, 'home', 0)
const HEARTBEAT = encodeMessage({ type: 'heartbeat', needed: true })

const eventOf = (bytes) => `{"s":"${'x'.repeat(bytes - 8)}"}`
const filterOf = (bytes) => `s = '${'x'.repeat(bytes - 6)}'`
const join = (texts) =>
  encodeMessage(
    joinOf(
      CELL,
      texts.map((text) => ({ text })),
    ),
  )
const publish = (batch) => encodeMessage({ type: 'request', id: 0, cell: CELL, question: publishOf(batch) })
const span = (batches) => encodeMessage({ type: 'span', cell: CELL, span: spanOf(epochOf(1), 0, batches) })

/** A frame of `size` bytes, most of them in a field that the receiver does not know. */
function padding(size) {
  const frame = new Uint8Array(size)
  const length = size - 5
  frame.set([(15 << 3) | 2, ...[0, 7, 14].map((shift) => (length >> shift) | 0x80), length >> 21])
  return frame
}

function schema(text) {
  const signed = { body: wire.SchemaBody.encode({ schema: text }), signature: new Uint8Array() }
  return encodeMessage({ type: 'schema', record: { signed } })
}

function schemaOfSize(bytes) {
  const { text } = schemaOf({ name: 'large', attributes: { s: { type: 'string', enum: ['?'] } } })
  return schema(text.replace('?', 'x'.repeat(bytes - text.length + 1)))
}

function schemaWithIndices(count) {
  const attributes = Object.fromEntries(range(count).map((at) => [`a${at}`, 'string']))
  const { text } = schemaOf({ name: 'indexed', attributes, indices: [['a0']] })
  return schema(text.replace('[["a0"]]', JSON.stringify(Object.keys(attributes).map((name) => [name]))))
}

const reachOf = ({ bytes, events }) => bytes.length + 32 * events.length

function batchOfReach(reach, author) {
  const withSecond = (bytes) => author.batch(DOMAIN, [eventOf(MiB), eventOf(bytes)], { first: 1 })
  return withSecond(32 * KiB + reach - reachOf(withSecond(32 * KiB)))
}

/** Each is the limit, how to make a frame that holds that much, and the reason for refusing one more. */
const LIMITS = {
  'the bytes of a frame': [4 * MiB, padding, /frame is too large/],
  'the messages of a frame': [4096, (count) => Buffer.concat(Array(count).fill(HEARTBEAT)), /overfull/],
  'where a message starts': [64 * KiB - 1, (at) => Buffer.concat([padding(at), HEARTBEAT]), /overfull/],
  'the bytes of an event, with room for encryption': [
    MiB + 64,
    (bytes, author) => publish(author.batch(DOMAIN, [eventOf(bytes)])),
    /event is too large/,
  ],
  'the events of a batch': [1024, (count, author) => publish(author.batch(DOMAIN, Array(count).fill({}))), /header/],
  'the reach of a batch': [1.5 * MiB, (reach, author) => publish(batchOfReach(reach, author)), /batch is too large/],
  'the reach of a span': [
    3 * MiB,
    (reach, author) => {
      const small = author.batch(DOMAIN, [{}])
      return span([small, batchOfReach(1.5 * MiB, author), batchOfReach(reach - 1.5 * MiB - reachOf(small), author)])
    },
    /span is too large/,
  ],
  'the entries of a span': [1024, (count, author) => span(Array(count).fill(author.batch(DOMAIN, [{}]))), /"entries"/],
  'the bytes of a filter': [64 * KiB, (bytes) => join([filterOf(bytes)]), /filterBytes/],
  'the depth of a filter': [128, (depth) => join([`${'('.repeat(depth)}a = 1${')'.repeat(depth)}`]), /filterDepth/],
  'the filters of a join': [16_384, (count) => join(Array(count).fill('')), /"added"/],
  'the filter text of a join': [
    512 * KiB,
    (bytes) => join([...Array(15).fill(filterOf(32 * KiB)), filterOf(bytes - 480 * KiB)]),
    /filters of a join/,
  ],
  'the bytes of a schema': [256 * KiB, schemaOfSize, /schema/],
  'the indices of a schema': [8, schemaWithIndices, /schema/],
  "the bytes of a domain's name": [
    256,
    (bytes) => encodeMessage({ type: 'leave', cell: cellAt('d'.repeat(bytes), 'home', 0) }),
    /domainNameBytes/,
  ],
  'the heads of a log': [
    512,
    (count) =>
      encodeMessage({ type: 'joined', cell: CELL, heads: [range(count).map((at) => ({ epoch: epochOf(at) }))] }),
    /"heads"/,
  ],
  'the contacts of a view': [
    256,
    (count, { id }) => encodeMessage({ type: 'view', contacts: Array(count).fill({ peer: id, addresses: [] }) }),
    /"contacts"/,
  ],
  'the addresses of a contact': [
    16,
    (count, { id }) => encodeMessage({ type: 'view', contacts: [{ peer: id, addresses: Array(count).fill('') }] }),
    /"addresses"/,
  ],
}

describe(`the limits of a peer with a heap of ${HEAP_CAP_MIB} MiB`, () => {
  const net = useTestnet()
  let peer
  before(async () => (peer = await CappedPeer.start()))
  after(() => peer.stop())

  async function expectDropped(mock, reason) {
    expect(await mock.isServed()).to.equal(false)
    expect((await peer.ask('violations')).at(-1))
      .to.include(mock.id)
      .and.match(reason)
  }

  for (const [name, [limit, frameOf, reason]] of Object.entries(LIMITS)) {
    it(`${name}: ${limit} is accepted, and one more is refused`, async () => {
      const mock = await MockPeer.dial(net, peer.address)
      mock.write(framed(frameOf(limit, mock.author)))
      expect(await mock.isServed()).to.equal(true)
      mock.write(framed(frameOf(limit + 1, mock.author)))
      await expectDropped(mock, reason)
    })
  }

  it('refuses a frame by its length alone, with none of it read', async () => {
    const mock = await MockPeer.dial(net, peer.address)
    mock.write(Uint8Array.of(0xff, 0xff, 0xff, 0xff))
    await expectDropped(mock, /frame is too large/)
  })

  it('refuses a frame that is within every other limit, and would decode to two million objects', async () => {
    const mock = await MockPeer.dial(net, peer.address)
    const message = join(Array(16_384).fill(''))
    mock.write(framed(Buffer.concat(Array(Math.floor((4 * MiB) / message.length)).fill(message))))
    await expectDropped(mock, /overfull/)
  })

  it('takes a clock that is just under 10 minutes off either way, and refuses one just over', async () => {
    const mock = await MockPeer.dial(net, peer.address)
    const publishAt = (minutes) =>
      mock.ask(CELL, publishOf(mock.author.batch(DOMAIN, [{}], { timeMs: Date.now() + minutes * MINUTE_MS })))
    for (const sign of [1, -1]) {
      expect((await publishAt(sign * 9.75)).type).to.equal('held')
      expect((await publishAt(sign * 10.25)).reason).to.include('the limit of 10m')
    }
  })

  it('delivers an event that is 64 levels deep, and not one that is 65', async () => {
    const subscriber = await net.light({ bootstrap: [peer.address] })
    const subscription = await (await subscriber.domain('deep')).subscribe()
    const mock = await MockPeer.dial(net, peer.address)
    const nested = (depth) => `{"depth":${depth},"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`
    await mock.ask(mock.author.cellIn('deep'), publishOf(mock.author.batch('deep', [400_000, 65, 64].map(nested))))
    const { value } = await subscription[Symbol.asyncIterator]().next()
    expect(value.data.depth).to.equal(64)
  })
})
