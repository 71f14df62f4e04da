import { hashText } from '@siftcast/schema'
import { expect } from 'chai'
import { Archive, ascending, DOMAIN, LATEST, MINUTE_MS, schemaWith } from '../../history/archive.js'
import { range } from '../../support/testnet.js'
import { signerOf } from '../domain.js'
import { homeRootsOf, reshard } from '../world/splits.js'

const HISTORY = { age: '24h', latestBy: 'key' }
const FAST = { skewMs: 5 * MINUTE_MS }

const latestIds = (archive, filter = '') => archive.fetch(filter, LATEST).ids

function write(archive, peer, key, how) {
  return archive.wait(peer.publish(DOMAIN, [{ id: archive.published++, key }], undefined, undefined, how))
}

/** The peers that keep a key's cell, the root first. */
function keepersOf(archive, key) {
  const logOf = (peer) =>
    peer.status().logs.find(({ index, cell }) => index !== 'home' && cell === hashText(JSON.stringify(key)) % 8)
  const keepers = archive.livePeers.filter((peer) => logOf(peer)?.entries > 0)
  return keepers.sort((a, b) => logOf(b).root - logOf(a).root)
}

/** A key whose cell shares no peer with the publisher's home cell. */
function keyApartFromHome(archive) {
  const keys = range(40).map((number) => `k${number}`)
  archive.publish(keys.map((key) => ({ key })))
  const home = archive.holdersOf()
  return keys.find((key) => !keepersOf(archive, key).some((peer) => home.includes(peer)))
}

/** The questions that a new reader asks for one fetch, and the events that it is sent. */
function costOf(archive, filter) {
  const reader = archive.client({ latencyMs: 500 })
  const questions = []
  archive.intercept = (message, end) => {
    if (message.type === 'request' && end.process.peer === reader) questions.push(message)
    return message
  }
  const startedMs = archive.nowMs
  const { ids } = archive.finish(reader.subscribe(DOMAIN, filter, { fetch: true, replay: LATEST }))
  archive.intercept = undefined
  return { ids, questions, tookMs: archive.nowMs - startedMs, events: reader.status().counters.copiesReceived }
}

describe('simulated: latest values in key cells', () => {
  it('lets the last write win over a fast clock, also after every peer has restarted', () => {
    const archive = new Archive(HISTORY, { peers: 3 })
    const fast = archive.client(FAST)
    for (const key of ['a', 'b', 'c']) write(archive, fast, key)
    write(archive, archive.publisher, 'a')
    write(archive, archive.publisher, 'b', { removes: true })
    expect([latestIds(archive), latestIds(archive, "key = 'a'")]).to.eql([[3, 2], [3]])

    archive.run(3 * MINUTE_MS)
    for (const peer of archive.full) peer.crash().start([])
    expect(latestIds(archive)).to.eql([3, 2])
    write(archive, archive.publisher, 'c')
    write(archive, archive.publisher, 'b')
    expect(latestIds(archive)).to.eql([3, 5, 6])
  })

  it('lets the later time win across a partition, however often the other side wrote', () => {
    const archive = new Archive(HISTORY, { peers: 4 })
    const [west, east] = [archive.full.slice(0, 2), archive.full.slice(2)]
    const [one, two, fast] = [{}, {}, FAST].map((options) => archive.client({ bootstrap: west, ...options }))
    const other = archive.client({ bootstrap: east })
    write(archive, fast, 'a')
    archive.network.partition([...west, one, two, fast])
    archive.run(MINUTE_MS + 10_000)
    const sameCell = range(100).find((key) => hashText(`${key}`) % 8 === hashText('"a"') % 8)
    // That `a` must overcome a fast clock gives the key beside it no lead.
    archive.publish([{ key: 'a' }, { key: sameCell }], one)
    for (const peer of [one, two, one, two]) write(archive, peer, 'b')
    const later = [sameCell, 'b'].map((key) => write(archive, other, key).events[0].data.id)
    archive.network.heal()
    archive.run(30_000)

    for (const peer of archive.full) {
      archive.wait(peer.open(DOMAIN))
      const { ids } = archive.finish(peer.subscribe(DOMAIN, '', { fetch: true, replay: LATEST }))
      expect(ids).to.eql([1, ...later])
    }
  })

  it('gives each key of a batch no more lead than it needs', () => {
    const archive = new Archive(HISTORY, { peers: 4 })
    const [west, east] = [archive.full.slice(0, 2), archive.full.slice(2)]
    const [one, ahead, fast] = [{}, { skewMs: 1000 }, FAST].map((how) => archive.client({ bootstrap: west, ...how }))
    const other = archive.client({ bootstrap: east })
    const sameCell = range(100).find((key) => hashText(`${key}`) % 8 === hashText('"a"') % 8)
    archive.network.partition([...west, one, ahead, fast])
    archive.run(MINUTE_MS + 10_000)
    write(archive, fast, 'a')
    write(archive, ahead, sameCell)
    archive.publish([{ key: 'a' }, { key: sameCell }], one)
    archive.run(5000)
    write(archive, other, sameCell)
    archive.network.heal()
    archive.run(30_000)

    expect(latestIds(archive)).to.eql([2, 4])
  })

  /** Only one of the batch's two events needs a stamp, so its key cell has it in two parts. */
  function resendAfterLaterWrite(meanwhile) {
    const archive = new Archive(HISTORY, { peers: 8 })
    const sameCell = range(100).find((key) => hashText(`${key}`) % 8 === hashText('"a"') % 8)
    write(archive, archive.client(FAST), 'a')
    const records = [
      { id: 1, key: 'a' },
      { id: 2, key: sameCell },
    ]
    archive.intercept = (message, end) => {
      if (message.answer?.type !== 'held' || end.other.process.peer !== archive.publisher) return message
      archive.intercept = undefined
      return undefined
    }
    const call = archive.publisher.publish(DOMAIN, records)
    archive.run(2000)
    archive.published = 3
    write(archive, archive.client(), 'a')
    meanwhile?.(archive)
    expect(call.done).to.equal(false)
    archive.wait(call)
    return latestIds(archive)
  }

  it('does not let a resend win again over a later write', () => {
    expect(resendAfterLaterWrite()).to.eql([2, 3])
  })

  it('does not let it win at the next root of its key cell either', () => {
    expect(resendAfterLaterWrite((archive) => keepersOf(archive, 'a')[0].crash())).to.eql([2, 3])
  })

  it('gets back from a shard the values of a key cell that was lost along with the home log', () => {
    const archive = new Archive(HISTORY, { peers: 4 })
    const sameCell = range(100).find((key) => hashText(`${key}`) % 8 === hashText('"a"') % 8)
    write(archive, archive.publisher, 'b')
    reshard(homeRootsOf(archive)[0], 2)
    archive.run(1000)
    write(archive, archive.publisher, 'a')
    archive.run(5000)
    for (const { logs } of archive.full.map(({ process }) => process.core))
      for (const keeper of logs.all()) if (keeper.log.isKeyCell || keeper.log.cell.number < 8) logs.drop(keeper)
    write(archive, archive.publisher, sameCell)
    archive.run(10_000)

    expect(latestIds(archive)).to.eql([1, 2])
  })

  it('sends a reader only the values that match, and asks one cell for one key in one round trip', () => {
    const archive = new Archive(HISTORY, { peers: 3 })
    for (const round of [0, 1]) archive.publish(range(300).map((key) => ({ key, level: (key + round) % 100 })))

    expect(costOf(archive, 'level = 7')).to.deep.include({ ids: [306, 406, 506], events: 3 })
    for (const [filter, ids] of [
      ['key = 7', [307]],
      ['key = 7 AND level = 7', []],
      ["key = '7'", []],
    ]) {
      const { questions, tookMs, ...cost } = costOf(archive, filter)
      expect(cost.ids).to.eql(ids)
      expect(questions.filter(({ cell }) => cell.index !== 'home').map(({ question }) => question.type)).to.eql([
        'lookUp',
      ])
      expect(tookMs).to.be.below(2 * 2 * 500)
    }
  })

  it('reads only the blocks that hold latest values, when it gathers from a long history', () => {
    const archive = new Archive(HISTORY, { peers: 1 })
    for (const key of ['a', ...Array(12).fill('b')]) archive.publish([{ key, text: 'x'.repeat(256 * 1024) }])
    archive.run(3 * MINUTE_MS)
    let reads = 0
    archive.tracer = { note() {}, input() {}, effect: (_peer, { type }) => (reads += type === 'read') }

    // Each value is read in its home log and in its key cell.
    expect([latestIds(archive), reads]).to.eql([[0, 12], 4])
  })

  it('back-fills by time when latestBy is added, and again when it is changed', () => {
    const archive = new Archive({ age: '24h' }, { peers: 3 })
    archive.publish([{ key: 0, level: 1 }], archive.client(FAST))
    archive.publish(range(100).map((key) => ({ key, level: key % 50 })))
    const upgrade = (version, latestBy) =>
      archive.wait(archive.publisher.open(DOMAIN, schemaWith({ version, history: { age: '24h', latestBy } })))

    upgrade(2, 'key')
    expect(latestIds(archive, 'level < 2')).to.eql([2, 51, 52, 0])
    archive.run(10_000)
    expect(costOf(archive, 'level < 2')).to.deep.include({ ids: [2, 51, 52, 0], events: 4 })
    upgrade(3, 'level')
    archive.run(10_000)
    expect(costOf(archive, 'key < 52')).to.deep.include({ ids: [51, 0], events: 2 })
  })

  it('feeds the key cells anew when their latestBy is dropped and comes back', () => {
    const archive = new Archive(HISTORY, { peers: 3 })
    archive.publish(range(40).map((key) => ({ key })))
    for (const [version, history] of [
      [2, { age: '24h' }],
      [3, HISTORY],
    ]) {
      archive.wait(archive.publisher.open(DOMAIN, schemaWith({ version, history })))
      archive.run(10_000)
    }

    expect(costOf(archive, 'id < 3')).to.deep.include({ ids: [0, 1, 2], events: 3 })
  })

  it('goes on live in order, and never ends on a stale value, wherever writes with wrong clocks fall in its reading', () => {
    const archive = new Archive(HISTORY, { peers: 1 })
    archive.full[0].latencyMs = 0.5
    const [fast, right] = [FAST, {}].map((options) => archive.client({ latencyMs: 1, ...options }))
    archive.publish(
      range(40).map((key) => ({ key })),
      fast,
    )
    const subscription = archive.client({ latencyMs: 350 }).subscribe(DOMAIN, 'id >= 0', { replay: LATEST })
    const lastIds = range(40).map((key) => {
      archive.run(200)
      // The fast clock wrote the even keys before the reading began, and writes the odd ones again during it.
      if (key % 2 === 1) write(archive, fast, key)
      return write(archive, right, key).events[0].data.id
    })
    expect(subscription.done).to.equal(true)
    archive.run(5000)

    const { events, gaps } = subscription
    const last = new Map(events.map(({ data }) => [data.key, data.id]))
    expect([ascending([...last.values()]), gaps]).to.eql([lastIds, []])
    const own = events.filter(({ publisher }) => publisher === right.name).map(({ data }) => data.id)
    expect(own).to.eql(lastIds)
  })

  it("goes on live from the key cell's last write, though a slow page makes an earlier one look younger", () => {
    const archive = new Archive(HISTORY, { peers: 1 })
    const slow = archive.client()
    write(archive, slow, 'a')
    const subscription = archive.client({ latencyMs: 500 }).subscribe(DOMAIN, '', { replay: LATEST })
    archive.intercept = (message) => {
      for (const entry of message.answer?.span?.entries ?? [])
        if (entry.batch.header.publisher === slow.name) entry.ageMs = 0
      return message
    }
    archive.run(2500)
    for (const peer of [slow, archive.publisher]) write(archive, peer, 'a')

    expect(archive.wait(subscription).ids).to.eql([2])
  })

  it('brings back no value that was removed or has expired while a holder was down', () => {
    const archive = new Archive({ latestBy: 'key' }, { peers: 3 })
    for (const key of ['a', 'b', 'c']) write(archive, archive.publisher, key)
    const [absent] = keepersOf(archive, 'a')
    absent.crash()
    const other = archive.client()
    write(archive, other, 'a', { removes: true })
    write(archive, other, 'b', { ttlMs: MINUTE_MS })
    expect(latestIds(archive)).to.eql([2, 4])
    archive.run(10 * MINUTE_MS)
    absent.start(archive.full.filter(({ alive }) => alive))
    archive.run(10_000)

    for (const filter of ['', 'id >= 0', "key = 'a' OR id = 2", "key IN ('a', 'b', 'c')"])
      expect(archive.fetch(filter, LATEST)).to.deep.include({ ids: [2], gaps: [] })
    expect([latestIds(archive, "key = 'a'"), latestIds(archive, "key = 'b'")]).to.eql([[], []])
  })

  it('leaves an expired event out of a catch-up and a fetch, with no gap', () => {
    const archive = new Archive({ age: '24h' }, { peers: 2 })
    const reader = archive.client()
    const subscription = archive.wait(reader.subscribe(DOMAIN))
    archive.network.partition([reader])
    for (const ttlMs of [5000, undefined, MINUTE_MS]) write(archive, archive.publisher, 'a', { ttlMs })
    archive.run(20_000)
    archive.network.heal()
    archive.run(20_000)

    for (const { ids, gaps } of [subscription, archive.fetch()]) expect([ids, gaps]).to.eql([[1, 2], []])
    archive.run(30_000)
    expect(archive.fetch().ids).to.eql([1])
  })

  it('has no gap for values that left before it began', () => {
    const archive = new Archive({ bytes: '64KiB', latestBy: 'key' }, { peers: 1 })
    for (const key of range(200)) write(archive, archive.publisher, key)

    const { ids, gaps } = archive.fetch('', LATEST)
    expect([ids.includes(0), ids.includes(199), gaps]).to.eql([false, true, []])
  })

  it('gets back from the home logs what a key cell lost with all its holders', () => {
    const archive = new Archive(HISTORY, { peers: 8 })
    const key = keyApartFromHome(archive)
    for (const peer of keepersOf(archive, key)) peer.crash()
    archive.run(10_000)
    expect(latestIds(archive)).to.eql(range(40))

    write(archive, archive.publisher, key)
    archive.run(10_000)
    expect(costOf(archive, 'id >= 0')).to.include({ events: 40 }).and.to.have.property('ids').with.length(40)
  })

  it("takes no stranger's event into the key cells of an owned domain", () => {
    const archive = new Archive(HISTORY, { peers: 8 })
    const name = `${DOMAIN}@${signerOf('owner')}`
    const [owner, stranger] = ['owner', 'stranger'].map((who) =>
      archive.join({ light: true, signer: signerOf(who), ...(who === 'stranger' && FAST) }),
    )
    archive.wait(owner.open(name, schemaWith({ name, history: HISTORY })))
    archive.wait(stranger.open(name))
    const records = (id) => range(40).map((key) => ({ id, key }))
    let forged
    archive.intercept = (message) => {
      const { question } = message
      if (question?.type === 'publish') forged ??= { batch: question.batch, ageMs: 0, live: true }
      if (question?.type !== 'feedKeys') return message
      return { ...message, question: { ...question, writes: [...question.writes, forged] } }
    }
    const refused = stranger.publish(name, records('stranger'))
    archive.until(() => refused.done)
    archive.wait(owner.publish(name, records('owner')))

    const { ids } = archive.finish(owner.subscribe(name, '', { fetch: true, replay: LATEST }))
    expect(ids).to.eql(Array(40).fill('owner'))
  })
})
