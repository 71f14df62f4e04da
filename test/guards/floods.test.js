import { expect } from 'chai'
import { collect, range, Testnet, until, useTestnet } from '../support/testnet.js'
import { cellAt, joinOf, KiB, MiB, publishOf, pullOf, withHeader } from './mocks/author.js'
import { CappedPeer, HEAP_CAP_MIB } from './mocks/capped-peer.js'
import { MockPeer } from './mocks/mock-peer.js'

const DOMAIN = 'calm'
/** The first rounds fill whatever there is to fill. As many again must then add next to nothing. */
const ROUNDS = 3
const EVENTS_PER_ROUND = 20
const MAX_GROWTH_BYTES = 1.5 * MiB
/** Lower than the defaults, so that a short flood reaches them. */
const SETTINGS = {
  maxLogBytes: 2 * MiB,
  maxChildrenPerPeer: 2048,
  maxFilterWeightPerPeer: 256 * KiB,
  maxLogs: 512,
  maxSchemas: 128,
}

const request = (cell, question) => ({ type: 'request', id: 0, cell, question })
const rawWant = (text) => ({ text })

describe(`floods against a peer with a heap of ${HEAP_CAP_MIB} MiB`, () => {
  const net = useTestnet()
  const honest = new Testnet()
  let peer, publisher, reader, busyCell
  let published = 0

  before(async () => {
    peer = await CappedPeer.start({ settings: SETTINGS })
    const [one, other] = await Promise.all(range(2).map(() => honest.light({ bootstrap: [peer.address] })))
    reader = collect(await (await one.domain(DOMAIN)).subscribe('n >= 0'))
    publisher = await other.domain(DOMAIN)
    await publisher.publish({ n: -1 })
    busyCell = cellAt(DOMAIN, 'home', (await peer.ask('status')).logs[0].cell)
  })

  after(async () => {
    await honest.stop()
    await peer.stop()
  })

  async function publishHonestly() {
    for (const n of range(EVENTS_PER_ROUND, published)) await publisher.publish({ n, s: 'a'.repeat(200) })
    published += EVENTS_PER_ROUND
  }

  /** `flood` is called once a round, and resolves when the peer has taken that round in. A gap would fail `reader`. */
  async function withstand(flood) {
    const memory = []
    for (const round of range(2 * ROUNDS)) {
      await Promise.all([flood(round), publishHonestly()])
      if ((round + 1) % ROUNDS === 0) memory.push(await peer.ask('memory'))
    }
    expect(await reader.numbers(published)).to.eql(range(published))
    expect(memory[1] - memory[0], 'growth in bytes').to.be.below(MAX_GROWTH_BYTES)
  }

  async function withstandMessages(messagesOf) {
    const mock = await MockPeer.dial(net, peer.address)
    await withstand(async (round) => {
      mock.received = []
      mock.send(...messagesOf(round, mock.author))
      expect(await mock.isServed()).to.equal(true)
    })
    return mock
  }

  it('joins', async () => {
    await withstandMessages((round) =>
      range(1000).map((at) => joinOf(cellAt(`d${round}/${at}`, 'home', 0), [rawWant('')])),
    )
    expect((await peer.ask('status')).trees.length).to.be.within(2048, 2048 + 16)
  })

  it('costly filters, in many trees and in the one that the honest events take', async () => {
    const costly = (seed) =>
      range(200)
        .map((at) => `n * ${at} = ${seed}.5`)
        .join(' OR ')
    await withstandMessages((round) => [
      joinOf(
        busyCell,
        range(12).map((at) => rawWant(costly(100 * round + at))),
      ),
      ...range(16).map((at) => joinOf(cellAt(`d${round}/${at}`, 'home', 0), [rawWant(costly(100 * round + at))])),
    ])
  })

  it('a pattern and an event that would take minutes to match', async () => {
    const cell = cellAt('trap', 'home', 0)
    const pattern = rawWant(`s LIKE '%${'a_'.repeat(15_000)}b%'`)
    const mock = await withstandMessages((round, author) => [
      joinOf(cell, [pattern]),
      request(cell, publishOf(author.batch('trap', [{ s: 'a'.repeat(MiB - 8) }]))),
    ])
    const { span } = await until(() => mock.received.find(({ type }) => type === 'span'))
    expect((await mock.ask(cell, pullOf(span.epoch, pattern.text))).type).to.be.oneOf(['page', 'retry'])
  })

  it('bad signatures, each after many good ones, and each time under a new identity', async () => {
    await withstand(async () => {
      const mock = await MockPeer.dial(net, peer.address)
      const batches = range(100).map(() => mock.author.batch('noise', [{ s: 'x'.repeat(10 * KiB) }]))
      const forged = batches.map((batch) => withHeader(batch, { timeMs: 1 }))
      mock.send(...[...batches, ...forged].map((batch) => request(cellAt('noise', 'home', 0), publishOf(batch))))
      await until(() => !mock.linked)
    })
    expect(await peer.ask('violations')).to.have.length(2 * ROUNDS)
  })

  it('new domains, each with a schema and logs', async () => {
    // Enough cells for the first rounds to fill the cache of 8,192 keys.
    await withstandMessages((round, author) =>
      range(400).flatMap((at) => [
        { type: 'schema', record: author.schema({ name: `s${round}/${at}`, history: { age: '7d' } }) },
        ...range(8).map((number) => request(cellAt(`s${round}/${at}`, 'home', number), { type: 'survey' })),
      ]),
    )
  })

  it('catch-up requests, whose answers it does not read', async () => {
    const mock = await MockPeer.dial(net, peer.address)
    const cell = cellAt('archive', 'home', 0)
    await mock.ask(cell, publishOf(mock.author.batch('archive', [{ s: 'x'.repeat(100 * KiB) }])))
    const [{ epoch }] = (await mock.ask(cell, { type: 'survey' })).heads
    const pulled = async () => (await peer.ask('status')).counters.copiesPulled
    const taken = async () => (await peer.ask('status')).counters.messagesSent
    mock.stream.pause()
    await withstand(async () => {
      const target = (await taken()) + 1000
      mock.send(...Array(1000).fill(request(cell, pullOf(epoch))))
      await until(async () => (await taken()) >= target)
    })
    expect(await pulled()).to.be.within(1, 400)
  })
})
