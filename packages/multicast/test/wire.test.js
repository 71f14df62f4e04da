import { parseFilter } from '@siftcast/schema'
import { expect } from 'chai'
import fc from 'fast-check'
import { Batch } from '../dist/model/batch.js'
import { cellAt } from '../dist/model/cell.js'
import { Codec, Deframer, SendQueue } from '../dist/index.js'
import { eventOf, headerOf, signerOf } from './signer.js'

const cell = cellAt('quakes', 'home', 3)
const epoch = '00000001fedcba9876543210'

/** Batches and filters hold caches and closures, so they are compared by what they say. */
const plain = (messages) =>
  JSON.parse(
    JSON.stringify(messages, (key, value) =>
      key === 'batch' ? Buffer.from(value.bytes).toString('hex') : key === 'filter' ? value.text : value,
    ),
  )

function framesOf(messages) {
  const sendQueue = new SendQueue()
  for (const message of messages) sendQueue.push(message)
  const frames = []
  for (let frame = sendQueue.take(); frame !== undefined; frame = sendQueue.take()) frames.push(frame)
  return frames
}

describe('the wire', () => {
  let peer, cryptography, batch, span
  before(async () => {
    ;({ peer, cryptography } = await signerOf(1))
    batch = Batch.sign(cryptography, headerOf(peer), [eventOf({ mag: 5.1 }, new Uint8Array(500))])
    span = { epoch, from: 2 ** 40, to: 2 ** 40 + 2, entries: [{ position: 2 ** 40 + 1, ageMs: 12, batch }] }
  })

  const receive = (chunks) => {
    const [deframer, codec] = [new Deframer(), new Codec(cryptography)]
    return chunks.flatMap((chunk) => deframer.push(chunk)).flatMap((frame) => codec.decode(frame))
  }

  it('sends a link’s first hello before all else, and the later ones in order', () => {
    const hello = (leaving) => ({
      type: 'hello',
      incarnation: 'ab',
      addresses: [],
      full: !leaving,
      leaving,
      relays: [],
    })
    const heartbeat = { type: 'heartbeat', needed: true }

    const arrived = receive(framesOf([hello(true), heartbeat, hello(true), hello(false), heartbeat]))

    expect(arrived.map(({ type, leaving }) => leaving ?? type)).to.eql([true, 'heartbeat', 'heartbeat', true, false])
  })

  it('carries what concerns shards unchanged, and refuses it where it does not belong', () => {
    const sharding = { generation: 2 ** 40, shards: 3, widest: 32, dormant: false, mergeBelow: 0.5, marker: true }
    const [home, shard] = [7, 263].map((number) => cellAt(cell.domain, 'home', number))
    const ask = (to, question) => ({ type: 'request', id: 1, cell: to, question })
    const seal = { type: 'seal', sharding, after: 5 }
    const report = { type: 'shardReport', shard: 32, sharding, eventsPerSecond: 2.5, active: true }
    const sound = [
      ask(shard, seal),
      ask(home, report),
      ask(home, { type: 'relieve', share: 1.5 }),
      { type: 'reply', id: 1, answer: { type: 'sharded', sharding } },
    ]
    const unsound = [
      ask(home, seal),
      ask(shard, report),
      ask(cellAt(cell.domain, 'home', 264), seal),
      ask(home, { ...report, shard: 33 }),
      ask(home, { type: 'relieve', share: NaN }),
      ask(shard, { ...seal, sharding: { ...sharding, widest: 33 } }),
    ]
    for (const message of sound) expect(receive(framesOf([message]))).to.eql([message])
    for (const message of unsound) expect(() => receive(framesOf([message]))).to.throw(/cell|range/)
  })

  it('carries every kind of message unchanged', () => {
    const contact = { peer, addresses: ['/ip4/127.0.0.1/tcp/4710'] }
    const want = parseFilter("mag >= 4.5 AND net = 'ü'")
    const tapped = cellAt(cell.domain, '0123456789abcdef', 5, true)
    const inHome = (home, item) => Array.from({ length: 8 }, (_, each) => (each === home ? item : undefined))
    const heads = [{ epoch, length: 9, open: true }]
    const trim = { to: 4, ageMs: 120_000 }
    const unread = { epoch, position: 3, trimmedTo: 4 }
    const questions = [
      { type: 'publish', batch, after: 0 },
      { type: 'publish', batch, after: undefined, minReplicas: 3 },
      { type: 'pull', filter: want, epoch, from: 1, to: 9, maxAgeMs: 5, sinceMs: 0, latestOnly: true },
      { type: 'survey' },
      { type: 'count', ageMs: 0, bytes: 2 ** 40 },
      {
        type: 'scan',
        filter: want,
        places: { from: '', to: '~' },
        sinceMs: 1,
        untilMs: 9,
        last: 5,
        elapsedMs: 2,
        heads,
        unread,
      },
      { type: 'locate' },
      { type: 'announce', record: undefined },
    ]
    const answers = [
      { type: 'retry', cause: 'route' },
      { type: 'retry', cause: 'predecessor' },
      { type: 'retry', cause: 'busy', reason: 'too few' },
      { type: 'refused', reason: 'no' },
      { type: 'held', subscribers: false },
      { type: 'page', span, trim },
      {
        type: 'counted',
        events: 3,
        bytes: 9,
        oldestMs: 0,
        newestMs: 7,
        leaving: 1,
        holders: 0,
        gathering: true,
        holdersAbsent: true,
      },
      { type: 'surveyed', holdersAbsent: true, heads },
      {
        type: 'scanned',
        entries: span.entries,
        rest: 'a',
        heads,
        unread,
        quietMs: 0,
        holdersAbsent: true,
        damaged: true,
      },
      { type: 'located', root: contact },
      { type: 'announced' },
    ]
    const messages = [
      {
        type: 'hello',
        incarnation: 'ab',
        addresses: contact.addresses,
        full: true,
        leaving: false,
        revision: 1,
        relays: [contact],
      },
      { type: 'seek', peers: [peer], stuck: true },
      { type: 'call', caller: contact },
      { type: 'vouch', contact, revision: 1, relays: true },
      { type: 'split', one: peer, other: peer },
      { type: 'heartbeat', needed: false },
      { type: 'heartbeat', needed: true, load: 2 ** 32 - 1 },
      { type: 'goodbye', cause: 'crowded' },
      { type: 'askView', filledBuckets: [0, 3] },
      { type: 'view', contacts: [contact], answer: true },
      { type: 'ping', nonce: 2 ** 32 - 1, answer: true },
      { type: 'crowded' },
      { type: 'askDialBack' },
      { type: 'dialBack', reached: true },
      { type: 'join', cell, step: 5, fresh: true, added: [want], removed: [want] },
      { type: 'joined', cell, step: 5, heads: [heads] },
      { type: 'joined', cell: tapped, step: 5, heads: inHome(3, heads) },
      { type: 'joined', cell: tapped, step: 5, heads: inHome(0, []) },
      { type: 'progress', cell: tapped, spans: inHome(7, { ...span, entries: [] }) },
      { type: 'span', cell: tapped, log: 7, span, progress: false },
      { type: 'redirect', cell, limit: 'maxTrees' },
      { type: 'decline', cell, session: 2, limit: 'maxLogs' },
      { type: 'leave', cell },
      { type: 'redirect', cell, sibling: contact },
      { type: 'span', cell, log: 0, span, progress: true },
      { type: 'offer', cell },
      { type: 'hold', cell, session: 2, heads },
      { type: 'holding', cell, session: 2, heads },
      { type: 'copy', cell, session: 2, toRoot: true, span, trim },
      { type: 'copied', cell, session: 2, toRoot: true, epoch, length: 9 },
      { type: 'release', cell, session: 2, safe: true },
      { type: 'decline', cell, session: 2 },
      ...questions.map((question) => ({ type: 'request', id: 1, cell, question })),
      ...answers.map((answer) => ({ type: 'reply', id: 1, answer })),
    ]
    for (const message of messages) expect(plain(receive(framesOf([message])))).to.deep.equal(plain([message]))
  })

  it('coalesces messages into frames, which may arrive cut anywhere', () => {
    const messages = Array.from({ length: 200 }, () => ({ type: 'span', cell, span, progress: false }))
    const frames = framesOf(messages)
    expect(frames.length).to.be.within(2, 4)
    const stream = Buffer.concat(frames)
    const property = fc.property(fc.array(fc.nat(stream.length)), (cuts) => {
      const ends = [0, ...cuts.sort((a, b) => a - b), stream.length]
      expect(receive(ends.slice(1).map((end, index) => stream.subarray(ends[index], end)))).to.have.length(200)
    })
    fc.assert(property, { seed: 1, numRuns: 10 })
  })

  it('lets control messages pass events, but not a step of a tree pass its spans', () => {
    const spans = Array.from({ length: 200 }, () => ({ type: 'span', cell, span, progress: false }))
    const sent = [...spans, { type: 'joined', cell, step: 1, heads: [] }, { type: 'heartbeat', needed: true }]
    const types = receive(framesOf(sent)).map((message) => message.type)
    expect([types.at(0), types.at(-1)]).to.deep.equal(['heartbeat', 'joined'])
  })

  describe('between domains', () => {
    let large
    before(() => {
      const big = Batch.sign(cryptography, headerOf(peer), [eventOf({}, new Uint8Array(200_000))])
      large = { ...span, entries: [{ ...span.entries[0], batch: big }] }
    })
    const bulk = (count) => Array.from({ length: count }, () => ({ type: 'span', cell, span: large, progress: false }))
    const step = (domain, number) => ({
      type: 'joined',
      cell: cellAt(domain, 'home', number % 8),
      step: number,
      heads: [],
    })
    const page = () => ({ type: 'reply', id: 1, answer: { type: 'page', span: large, trim: { to: 0, ageMs: 0 } } })

    it("lets a quiet domain's message go ahead of a bulk, in a frame of its own", () => {
      const [first] = framesOf([...bulk(5), page(), step('quiet', 1)])
      expect(receive([first]).map(({ cell }) => cell.domain)).to.eql(['quiet'])
    })

    it("keeps each domain's order, and lets nothing pass a goodbye either way", () => {
      const domains = fc.array(fc.constantFrom('bulk', 'a', 'b', cell.domain, 'goodbye'), { maxLength: 20 })
      const property = fc.property(domains, (names) => {
        const sent = names.map((name, number) =>
          name === 'goodbye'
            ? { type: 'goodbye', cause: 'stopping' }
            : name === 'bulk'
              ? bulk(1)[0]
              : step(name, number),
        )
        const arrived = receive(framesOf(sent))
        for (const domain of ['a', 'b', cell.domain]) {
          const seenBy = (messages) =>
            messages.filter((each) => (each.cell?.domain ?? domain) === domain).map((each) => each.step ?? each.type)
          expect(seenBy(arrived)).to.eql(seenBy(sent))
        }
      })
      fc.assert(property, { seed: 1, numRuns: 40 })
    })

    it('starves neither a bulk nor pages, however many quiet domains there are', () => {
      const quiet = Array.from({ length: 4000 }, (_, at) => ({
        type: 'span',
        cell: cellAt(`quiet${at}`, 'home', 0),
        span,
      }))
      const frames = framesOf([...bulk(4), page(), ...quiet])
      const placesOfLarge = frames.flatMap((frame, place) => (frame.length > 200_000 ? place : []))
      expect(placesOfLarge).to.have.length(5)
      expect(placesOfLarge.at(-1)).to.be.below(frames.length - 4)
    })

    it('blames congestion on the domains that have much waiting, unless the others have too', () => {
      const sendQueue = new SendQueue()
      for (const message of [...bulk(45), step('quiet', 1)]) sendQueue.push(message)
      expect([sendQueue.congested, sendQueue.congestedBy]).to.eql([true, [cell.domain]])
      for (let number = 0; number < 15_000; number++) sendQueue.push(step(`quiet${number}`, number))
      expect(sendQueue.congestedBy).to.equal(undefined)
    })
  })

  it('skips a message of a kind that a later release may add', () => {
    const unknownField = [0x0a, 0x03, 0xfa, 0x07, 0x00]
    const [heartbeat] = framesOf([{ type: 'heartbeat', needed: true }])
    const frame = Buffer.concat([Buffer.from(unknownField), heartbeat.subarray(4)])
    expect(new Codec(cryptography).decode(frame)).to.deep.equal([{ type: 'heartbeat', needed: true }])
  })
})
