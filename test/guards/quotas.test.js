import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { cellAt, epochOf, joinOf, KiB, publishOf, pullOf, spanOf, wantOf } from './mocks/author.js'
import { LoneCore } from './mocks/lone-core.js'

const OWNER = 'owner'.padEnd(32, 'X')
const CELL = cellAt('d', 'home', 0)
const NO_TRIM = { to: 0, ageMs: 0 }

const cellOf = (domain) => cellAt(String(domain), 'home', 0)
const headsFrom = (rank, count) => range(count, rank).map((at) => ({ epoch: epochOf(at), length: 1, open: true }))
const delivered = (link) => link.all('span').flatMap(({ span }) => span.entries.flatMap(({ batch }) => batch.events))

/** How many of `count` new trees the link is let into. */
function joinMany(link, count) {
  const before = link.all('joined').length
  link.send(...range(count).map((at) => joinOf(cellOf(`${link.id}/${at}`), [wantOf('')])))
  return link.all('joined').length - before
}

/** A full peer that the core, as the root of `cell`, takes for its holder. */
function addHolder(lone, cell) {
  const link = lone.link(lone.peerNear(cell, false), { full: true })
  link.ask(cell, { type: 'survey' })
  const [{ session }] = link.all('hold')
  link.send({ type: 'holding', cell, session, heads: [] })
  const copy = (span) => ({ type: 'copy', cell, session, toRoot: true, span, trim: NO_TRIM })
  return { link, session, copy }
}

/** Answers, as the root of empty logs, each join that the link has had. */
function acceptJoins(link) {
  link.send(...link.all('join').map(({ cell, step }) => ({ type: 'joined', cell, step, heads: [[]] })))
}

/** A light core with one subscription, below a parent that the test plays. */
function belowParent(text) {
  const lone = new LoneCore({ minPeersForIndices: 0 }, { listens: false, addresses: [] })
  const parent = lone.link('parent', { full: true })
  lone.subscribe('d', text)
  acceptJoins(parent)
  return { lone, parent }
}

describe('what one peer can make the core keep', () => {
  it('links: 8 for one peer, and no more light peers or links than it is set to', () => {
    const opens = (lone, peers, options) => peers.map((peer) => lone.link(peer, options).open)
    expect(opens(new LoneCore(), Array(9).fill('one'))).to.eql([...Array(8).fill(true), false])
    expect(opens(new LoneCore({ maxLightPeers: 2 }), ['a', 'b', 'c'])).to.eql([true, true, false])
    expect(opens(new LoneCore({ maxLinks: 2 }), ['a', 'b', 'c'], { full: true })).to.eql([true, true, false])
  })

  it('places in trees: as many over two links as over one, and all of them back when it leaves', () => {
    const lone = new LoneCore({ maxChildrenPerPeer: 10, maxTrees: 15 })
    const [first, second] = [lone.link('one'), lone.link('one')]
    expect([joinMany(first, 6), joinMany(second, 6), joinMany(lone.link('other'), 6)]).to.eql([6, 4, 5])
    first.close()
    expect(joinMany(lone.link('one'), 7)).to.equal(6)
  })

  it('a quota: three quarters of it, as the rest is kept for those that hold little', () => {
    const lone = new LoneCore({ maxChildren: 64 })
    const granted = ['greedy', 'a', 'b', 'c', 'd', 'late'].map((peer) => joinMany(lone.link(peer), 64))
    expect(granted).to.eql([48, 4, 4, 4, 4, 0])
  })

  it('filters: past their weight it is sent everything, so it loses nothing', () => {
    // Each weighs 32, plus 5 for its text and 3 for its cost.
    const lone = new LoneCore({ maxFilterWeightPerPeer: 2 * 40 })
    const [under, over] = [lone.link('under'), lone.link('over')]
    under.send(joinOf(CELL, ['n = 1', 'n = 2'].map(wantOf)))
    over.send(joinOf(CELL, ['n = 1', 'n = 2', 'n = 3'].map(wantOf)))
    under.ask(
      CELL,
      publishOf(
        lone.author('p').batch(
          'd',
          range(5).map((n) => ({ n })),
        ),
      ),
    )
    expect([delivered(under).length, delivered(over).length]).to.eql([2, 5])
  })

  it("matching: a child's filter that is too costly for an event passes it, but a local one stays exact", () => {
    const lone = new LoneCore()
    const text = `s LIKE '%${'a_'.repeat(20)}b%'`
    const child = lone.link('child')
    lone.subscribe('d', text)
    child.send(joinOf(CELL, [wantOf(text), wantOf('n = 1')]))
    const events = [{ s: 'a'.repeat(100) }, { s: 'a'.repeat(2000) }]
    child.ask(CELL, publishOf(lone.author('p').batch('d', events)))
    expect(delivered(child).map(({ place }) => place)).to.eql([1])
    expect(lone.core.status().counters.delivered).to.equal(0)
  })

  it('unanswered requests: by the memory that they take, until they are answered', () => {
    const lone = new LoneCore({ maxRequestBytesPerPeer: 3 * 512 })
    const root = lone.link(lone.peerNear(CELL, true), { full: true })
    const asker = lone.link('asker')
    const locate = () => asker.ask(CELL, { type: 'locate' })?.cause
    expect(asker.ask(CELL, publishOf(lone.author('p').batch('d', Array(8).fill({})))).cause).to.equal('busy')
    expect(range(4).map(locate)).to.eql([undefined, undefined, undefined, 'busy'])
    root.send({ type: 'reply', id: root.all('request')[0].id, answer: { type: 'announced' } })
    expect(range(2).map(locate)).to.eql([undefined, 'busy'])
  })

  it('logs: it cannot open so many that an honest publisher finds no room', () => {
    const lone = new LoneCore({ maxLogs: 64 })
    const publish = (link, domain) => link.ask(cellOf(domain), publishOf(lone.author('p').batch(domain, [{}]))).type
    const greedy = lone.link('greedy')
    expect(range(64).filter((at) => publish(greedy, `d${at}`) === 'held')).to.have.length(48)
    expect(publish(lone.link('honest'), 'news')).to.equal('held')
  })

  it("schemas: a flood of them pushes out its own, and not another peer's", () => {
    for (const settings of [{ maxSchemas: 8 }, { maxSchemaBytes: 8 * KiB }]) {
      const lone = new LoneCore(settings)
      const schema = (name) => ({ type: 'schema', record: lone.author('p').schema({ name }) })
      lone.link('honest').send(schema('news'))
      lone.link('greedy').send(...range(100).map((at) => schema(`d${at}`)))
      const names = lone.core.status().domains.map(({ name }) => name)
      expect(names).to.include.members(['news', 'd99']).and.have.length.within(8, 12)
    }
  })

  it('schemas: opening a log for each gets it no more room', () => {
    const lone = new LoneCore({ maxSchemaBytes: 8 * KiB })
    const greedy = lone.link('greedy')
    for (const name of range(100).map(String)) {
      greedy.ask(cellOf(name), { type: 'survey' })
      greedy.send({ type: 'schema', record: lone.author('p').schema({ name }) })
    }
    expect(lone.core.status().domains).to.have.length.within(8, 12)
  })

  it("history and holders: no more than the operator's caps, whatever a schema asks for", () => {
    const lone = new LoneCore({ maxHistoryBytes: 64 * KiB, maxReplicas: 3 })
    const [link, author] = [lone.link('greedy'), lone.author('p')]
    link.send({ type: 'schema', record: author.schema({ name: 'd', replicas: 16, history: { bytes: '100GiB' } }) })
    for (const n of range(200)) link.ask(CELL, publishOf(author.batch('d', [{ n, s: 'x'.repeat(KiB) }])))
    for (const at of range(6)) lone.link(lone.peerNear(CELL, false, `holder${at}-`), { full: true })
    const [{ bytes, holders }] = lone.core.status().logs
    expect(bytes).to.be.within(48 * KiB, 64 * KiB)
    expect(holders).to.have.length(2)
  })

  it('indexing: a log is read again only for another latestBy, and then not again for a while', () => {
    const lone = new LoneCore()
    const [link, author] = [lone.link('greedy'), lone.author('p')]
    let version = 0
    const announce = (name) => {
      const attributes = { a: 'number', b: 'number' }
      const record = author.schema({ name: 'd', version: ++version, attributes, history: { latestBy: [name] } })
      link.send({ type: 'schema', record })
    }
    announce('a')
    link.ask(
      CELL,
      publishOf(
        author.batch(
          'd',
          range(2).map((a) => ({ a, b: 0, s: 'x'.repeat(50 * KiB) })),
        ),
      ),
    )
    const [{ epoch }] = link.ask(CELL, { type: 'survey' }).heads
    const pull = { ...pullOf(epoch), maxAgeMs: 0, sinceMs: 0, latestOnly: true }
    const latestValues = () => link.ask(CELL, pull).span.entries[0].batch.events.length

    const counts = ['a', 'b', 'a'].map((name) => (announce(name), latestValues()))
    lone.run(1000)
    expect([...counts, latestValues()]).to.eql([2, 1, 1, 2])
  })

  it('catch-up: so many bytes a second', () => {
    const lone = new LoneCore({ maxPullBytesPerSecond: 1000 * KiB })
    const link = lone.link('reader')
    link.ask(CELL, publishOf(lone.author('p').batch('d', [{ s: 'x'.repeat(100 * KiB) }])))
    const [{ epoch }] = link.ask(CELL, { type: 'survey' }).heads
    const pages = () => range(10).filter(() => link.ask(CELL, pullOf(epoch)).type === 'page').length
    expect(pages()).to.equal(3)
    lone.run(200)
    expect(pages()).to.equal(2)
  })

  it('holder sessions: by the segments that they name', () => {
    const lone = new LoneCore({ maxSessionHeads: 40 })
    const root = lone.link('root', { full: true })
    root.send(...range(4).map((at) => ({ type: 'hold', cell: cellOf(at), session: 1, heads: headsFrom(1, 9) })))
    expect([root.all('holding').length, root.all('decline').length]).to.eql([3, 1])
  })

  it('holder sessions: none outlives its link, even if its peer has stopped being a full one', () => {
    const lone = new LoneCore()
    const hold = { type: 'hold', cell: CELL, session: 1, heads: headsFrom(1, 9) }
    const first = lone.link('first', { full: true })
    first.send(hold)
    first.send({ type: 'hello', incarnation: 'mock', addresses: [], full: false, leaving: false, relays: [] })
    const kept = () => lone.core.logs.sessionHeads.shareOf('first')
    expect(kept()).to.equal(10)
    first.close()
    expect(kept()).to.equal(0)
  })

  it('batches that a holder never acknowledges: only in the log, from which readers get them if it does', () => {
    const lone = new LoneCore()
    const { link, session } = addHolder(lone, CELL)
    lone.subscribe('d')
    acceptJoins(link)
    lone.link('publisher').ask(CELL, publishOf(lone.author('p').batch('d', [{}])))
    lone.run(22_000)
    expect(lone.core.logs.all()[0].root.appender.unannounced).to.eql([])
    expect(lone.core.status().counters.delivered).to.equal(0)
    const [{ span }] = link.all('copy')
    link.send({ type: 'copied', cell: CELL, session, toRoot: true, epoch: span.epoch, length: 1 })
    lone.run(1)
    expect(lone.core.status().counters.delivered).to.equal(1)
  })

  it("segments: a holder that crowds out the root's own does not stop it", () => {
    const lone = new LoneCore()
    const { link, session, copy } = addHolder(lone, CELL)
    const author = lone.author('p')
    link.send(joinOf(CELL, [wantOf('')]))
    link.ask(CELL, publishOf(author.batch('d', [{}])))
    link.send(
      ...range(600, 2 ** 31).map((rank) => copy(spanOf(epochOf(rank), 0, [lone.author(`p${rank}`).batch('d', [{}])]))),
    )
    link.ask(CELL, publishOf(author.batch('d', [{ n: 1 }])))
    const { epoch, to } = link.all('copy').at(-1).span
    link.send({ type: 'copied', cell: CELL, session, toRoot: true, epoch, length: to })
    expect(delivered(link).map(({ json }) => json)).to.eql(['{"n":1}'])
    expect(lone.core.status().logs[0].segments).to.equal(512)
  })

  it('segments: a root of the first release is given only those that it can keep, and the holder keeps its copy', () => {
    const lone = new LoneCore()
    const giver = lone.link(lone.peerNear(CELL, true), { full: true, revision: 1 })
    const session = { cell: CELL, session: 1 }
    const spans = range(600, 1).map((rank) => spanOf(epochOf(rank), 0, [lone.author(`p${rank}`).batch('d', [{}])]))
    giver.send(
      { type: 'schema', record: lone.author('p').schema({ name: 'd', history: { age: '1h' } }) },
      { type: 'hold', ...session, heads: [] },
      ...spans.map((span) => ({ type: 'copy', ...session, toRoot: false, span, trim: NO_TRIM })),
      { type: 'release', ...session, safe: false },
    )
    const root = lone.link(lone.peerNear(CELL, true, 'first'), { full: true })

    root.send({ type: 'hold', ...session, heads: [] })
    const copied = root.all('copy').map(({ span }) => span.epoch)
    root.send(...copied.map((epoch) => ({ type: 'copied', ...session, toRoot: false, epoch, length: 1 })))
    root.send({ type: 'release', ...session, safe: true })

    expect(root.all('holding').map(({ heads }) => heads.length)).to.eql([512])
    expect(copied).to.eql(spans.slice(-512).map(({ epoch }) => epoch))
    expect(lone.core.status().logs[0].segments).to.equal(600)
  })

  it("an owned domain's log: nothing of a stranger's, even passed off as a copy", () => {
    const lone = new LoneCore()
    const name = `d@${OWNER}`
    const { link, copy } = addHolder(lone, cellOf(name))
    link.send({ type: 'schema', record: lone.author(OWNER).schema({ name }) })
    link.send(
      copy(
        spanOf(
          epochOf(1),
          0,
          ['stranger', OWNER].map((id) => lone.author(id).batch(name, [{}])),
        ),
      ),
    )
    expect(lone.core.status().logs[0].entries).to.equal(1)
  })

  it('wants: a filter that the first release asks for twice stays until both are removed', () => {
    const lone = new LoneCore()
    const link = lone.link('child')
    const want = wantOf('n > 0')
    link.send(joinOf(CELL, [want, want]), {
      type: 'join',
      cell: CELL,
      step: 2,
      fresh: false,
      added: [],
      removed: [want],
    })
    link.ask(CELL, publishOf(lone.author('p').batch('d', [{ n: 1 }])))
    expect(delivered(link)).to.have.length(1)
  })

  it('joins: a parent of the first release that keeps refusing fails the subscription within seconds', () => {
    const lone = new LoneCore({}, { listens: false, addresses: [] })
    const parent = lone.link('parent', { full: true })
    lone.subscribe('d')
    for (let refusals = 0; refusals < 8; refusals++) {
      parent.send({ type: 'redirect', cell: CELL }, { type: 'heartbeat', needed: true })
      lone.run(501)
    }
    expect(lone.effects.find(({ type }) => type === 'ended').failure.message).to.include('maxChildrenPerPeer')
  })

  it('segments in a cursor: a parent that keeps naming new ones causes a gap', () => {
    const { lone, parent } = belowParent()
    const { cell, step } = parent.all('join').at(-1)
    for (const round of range(20)) parent.send({ type: 'joined', cell, step, heads: [headsFrom(512 * round, 512)] })
    expect(lone.core.status().subscriptions[0].lag).to.be.at.most(5 * 512)
    expect(lone.effects.map(({ type }) => type)).to.include('gap')
  })

  it('trees of a subscription: schemas that keep changing its index do not pile them up', () => {
    const { lone, parent } = belowParent('n > 0')
    for (const version of range(200, 1)) {
      const attributes = { n: { type: 'number', intervals: [0, version] } }
      parent.send({
        type: 'schema',
        record: lone.author('p').schema({ name: 'd', version, attributes, indices: [['n']] }),
      })
    }
    expect(lone.core.status().trees.length).to.be.below(200)
  })
})
