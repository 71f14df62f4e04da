import { expect } from 'chai'
import { homeCellOf, loadSchema } from '@siftcast/schema'
import { ALL, Archive } from '../../history/archive.js'
import { range } from '../../support/testnet.js'
import { DOMAIN, fetchOptions, randomReading, where } from '../domain.js'
import { stage } from './stage.js'

const KiB = 1024
const MINUTE_MS = 60_000
/** Six of these fill a block. */
const PAYLOAD = new Uint8Array(44 * KiB)

class Library {
  /** With `oldRoots`, the reader takes its gateway for the first release, and so cannot scan. */
  constructor({ oldRoots = false, peers = 3, ...options } = {}) {
    Object.assign(this, stage({ peers, schema: { history: true }, wire: 'direct', ...options }))
    const { trial } = this
    this.reader = trial.join({ name: 'reader', light: true })
    trial.open([this.reader])
    if (oldRoots) this.ageGateway()
  }

  ageGateway() {
    for (const link of this.reader.process.core.overlay.links.all()) link.revision = 0
  }

  /** Light peers with these clocks, all in one home cell unless `spread`. */
  publishers(skewsMs, { spread = false } = {}) {
    const names = range(1000).map((at) => `writer${at}`)
    const usable = spread ? names : names.filter((name) => homeCellOf(name) === 0)
    const peers = skewsMs.map((skewMs, at) => this.trial.join({ name: usable[at], light: true, skewMs }))
    this.trial.open(peers)
    return peers
  }

  /** In each round, all publish in the same instant. */
  fill(publishers, { rounds, everyMs = 0, payload }) {
    const { trial } = this
    for (let round = 0; round < rounds; round++) {
      const readings = () => range(payload ? 1 : trial.random.integer(1, 4)).map(() => randomReading(trial.random))
      for (const call of publishers.map((peer) => trial.send(peer, readings(), payload))) trial.wait(call)
      trial.run(everyMs)
    }
  }

  start(options = {}, filter = where.anything) {
    return this.reader.subscribe(DOMAIN, filter, fetchOptions(options))
  }

  finish(fetch) {
    this.trial.until(() => !fetch.open, { what: 'a fetch ends', everyMs: 5 })
    expect([fetch.failure, fetch.gaps, this.trial.record.breaches]).to.eql([undefined, [], []])
    return fetch.events
  }

  fetch(options, filter) {
    return this.finish(this.start(options, filter))
  }

  /** All that matches, a page at a time from the newest back. */
  pageBack(last, filter) {
    const events = this.fetch({ last }, filter)
    for (let pages = 0, page = events; page.length === last && pages < 200; pages++)
      events.unshift(...(page = this.fetch({ last, before: events[0] }, filter)))
    return events
  }

  /** The bytes that all holders read in their logs while this runs. */
  bytesScanned(work) {
    const logs = this.full.flatMap(({ process }) => process.core.logs.all().map(({ log }) => log))
    let bytes = 0
    for (const log of logs) {
      log.read = (segment, range, done) =>
        Object.getPrototypeOf(log).read.call(log, segment, range, (read) => {
          bytes += read.scannedBytes
          done(read)
        })
    }
    work()
    for (const log of logs) delete log.read
    return bytes
  }
}

const idsOf = (events) => events.map(({ data }) => data.id)

for (const oldRoots of [false, true]) {
  describe(`simulated: a fetch ${oldRoots ? 'by way of the first release' : 'of many publishers'}`, () => {
    it('merges clocks that are minutes apart, and pages exactly both ways', () => {
      const library = new Library({ oldRoots })
      const publishers = library.publishers([0, 0, -2 * MINUTE_MS, 30_000, 9 * MINUTE_MS, 0], { spread: true })
      library.fill(publishers, { rounds: 8, everyMs: 20_000 })
      const all = library.fetch()
      const middle = all[50]

      expect(all).to.have.length(library.trial.record.publications.size)
      expect(idsOf(library.pageBack(7))).to.eql(idsOf(all))
      expect(idsOf(library.pageBack(3, where.kindIs('snow')))).to.eql(
        idsOf(all.filter(({ data }) => data.kind === 'snow')),
      )
      for (const at of range(10, 45)) expect(idsOf(library.fetch({ after: all[at] }))).to.eql(idsOf(all.slice(at + 1)))
      expect(idsOf(library.fetch({ after: all[3], before: middle }))).to.eql(idsOf(all.slice(4, 50)))
      expect(idsOf(library.fetch({ after: middle, before: all[3] }))).to.eql([])
      expect(idsOf(library.fetch({ after: all.at(-3), last: 5 }))).to.eql(idsOf(all.slice(-2)))
      const [early, late] = [{ untilMs: middle.timeMs }, { sinceMs: middle.timeMs }].map((each) => library.fetch(each))
      expect(idsOf([...early, ...late])).to.eql(idsOf(all))
    })

    for (const [what, skewsMs] of [
      ['whose clocks differ', range(20).map((at) => (at - 10) * 700)],
      ['of the same milliseconds', range(20).fill(0)],
    ]) {
      it(`orders overlapping blocks of publishers ${what}`, () => {
        const library = new Library({ oldRoots, peers: 1, settings: { maxSubscriptionBytes: 512 * KiB } })
        library.fill(library.publishers(skewsMs), { rounds: 4, everyMs: 1000, payload: PAYLOAD })
        const all = library.fetch()

        expect(all).to.have.length(80)
        // These are more than it may keep, so it reads them twice.
        expect(idsOf(library.pageBack(33))).to.eql(idsOf(all))
      })
    }

    it("keeps a publisher's order when its clock is corrected backwards", () => {
      const library = new Library({ oldRoots })
      const [fast, right] = library.publishers([8 * MINUTE_MS, 0])
      library.fill([fast, right], { rounds: 3, everyMs: 1000 })
      fast.skewMs = 0
      library.fill([fast, right], { rounds: 3, everyMs: 1000 })
      const all = library.fetch()
      const untilMs = all.at(-1).timeMs + 1

      const own = idsOf(all.filter(({ publisher }) => publisher === fast.name))
      expect(own).to.eql(own.toSorted((one, other) => one - other))
      expect(idsOf(library.pageBack(4))).to.eql(idsOf(all))
      expect(idsOf(library.fetch({ untilMs }))).to.eql(idsOf(all.filter(({ timeMs }) => timeMs < untilMs)))
    })

    it('gives what was stored when it began, though its root crashes and more is published', () => {
      const library = new Library({ oldRoots, peers: 4, settings: { maxSubscriptionBytes: 64 * KiB } })
      const { trial } = library
      const publishers = library.publishers([0, -MINUTE_MS])
      library.fill(publishers, { rounds: 20, payload: PAYLOAD })
      const fetch = library.start()
      fetch.stall()
      trial.run(3000)
      library.fill(publishers, { rounds: 2 })
      trial.holdersOf(publishers[0])[0].crash()
      library.fill(publishers, { rounds: 2 })
      fetch.resume()

      expect(library.finish(fetch)).to.have.length(40)
    })
  })
}

describe('simulated: a fetch', () => {
  it('goes on where it was when the way to its root comes to lead through the first release', () => {
    const library = new Library({ settings: { maxSubscriptionBytes: 64 * KiB } })
    library.fill(library.publishers([0, -MINUTE_MS]), { rounds: 20, payload: PAYLOAD })
    const fetch = library.start()
    fetch.stall()
    library.trial.run(3000)
    library.ageGateway()
    fetch.resume()

    expect(library.finish(fetch)).to.have.length(40)
  })

  it('takes the cursor of a live event', () => {
    const library = new Library()
    const live = library.trial.subscribe(library.subscriber)
    library.fill([library.publisher], { rounds: 4 })
    library.trial.run(1000)

    expect(idsOf(library.fetch({ after: live.events[1] }))).to.eql(live.ids.slice(2))
  })

  it('counts once what is stored twice', () => {
    const library = new Library({ peers: 1, disk: true })
    const { trial, publisher, full } = library
    const records = range(3).map(() => ({ id: trial.record.nextId() }))
    trial.wait(publisher.publish(DOMAIN, records, undefined, { run: '0'.repeat(16), first: 0 }))
    const { log } = full[0].process.core.logs.all().find(({ log }) => log.segments.length > 0)
    log.read(log.segments[0], { from: 0, to: 1, maxBytes: Infinity }, ({ span, trim }) =>
      log.absorb({ ...span, epoch: `${span.epoch.slice(0, 8)}${'0'.repeat(16)}` }, trim),
    )
    trial.publish(publisher)

    expect(log.segments).to.have.length(2)
    expect([library.fetch(), library.fetch({ last: 4 }), library.pageBack(1)].map(idsOf)).to.eql(
      Array(3).fill([1, 2, 3, 4]),
    )
  })

  it('gives no more than last, though a partition gives back a segment after it has counted', () => {
    const library = new Library({ peers: 4, settings: { maxSubscriptionBytes: 64 * KiB } })
    const { trial, full, reader } = library
    const [near, far] = [full.slice(0, 2), full.slice(2)]
    const writers = [far, near].map((side, at) =>
      trial.join({ name: `writer${at}`, signer: 'writer', light: true, bootstrap: side }),
    )
    trial.open(writers)
    trial.network.partition([...far, writers[0]])
    trial.run(MINUTE_MS + 10_000)
    library.fill(writers.slice(0, 1), { rounds: 1, everyMs: 2000 })
    library.fill(writers, { rounds: 30, payload: PAYLOAD })
    const fetch = reader.subscribe(DOMAIN, where.anything, fetchOptions({ last: 25 }))
    fetch.stall()
    trial.run(5000)
    trial.network.heal()
    trial.run(20_000)
    fetch.resume()
    trial.until(() => !fetch.open)

    expect(fetch.ids).to.have.length(25)
  })

  it('reads only the blocks that can hold what it asks for', () => {
    const library = new Library({ peers: 1, disk: true })
    const { trial } = library
    library.fill(library.publishers([0, -5 * MINUTE_MS]), { rounds: 90, everyMs: 300, payload: PAYLOAD })
    // A subscription also reads the last minute, whatever its `since`.
    trial.run(70_000)
    let all
    const whole = library.bytesScanned(() => (all = library.fetch()))
    const fewIds = { text: 'id BETWEEN 90 AND 92', matches: ({ id }) => id >= 90 && id <= 92 }
    const replay = { type: 'since', sinceMs: all.at(-1).timeMs }

    expect(whole, 'two clocks cost a few readings').to.be.within(1, 4 * 180 * PAYLOAD.length)
    for (const work of [
      () => library.fetch({ last: 2 }),
      () => library.fetch({ last: 2, before: all[45] }),
      () => library.fetch(replay),
      () => library.fetch({ untilMs: all[2].timeMs }),
      () => library.fetch({}, fewIds),
      () => (trial.subscribe(library.reader, fewIds, { replay: { ...replay, sinceMs: 0 } }), trial.run(1000)),
      () => (trial.subscribe(library.reader, where.anything, { replay }), trial.run(1000)),
    ])
      expect(library.bytesScanned(work), String(work)).to.be.within(1, 1300 * KiB)
    trial.settle()
  })

  it('skips no block for an attribute that was declared after some of it was written', () => {
    const library = new Library({ peers: 1, disk: true })
    const { trial, publisher } = library
    trial.publish(publisher, [{ depth: 1 }])
    const definition = { name: DOMAIN, version: 2, attributes: { depth: 'number' }, history: { age: '24h' } }
    trial.open([publisher], loadSchema(JSON.stringify(definition)))
    trial.publish(publisher, [{ depth: 9 }])

    const [shallow] = library.fetch({}, { text: 'depth < 5', matches: ({ depth }) => depth < 5 })
    expect([shallow.data.id, ...library.fetch().map(({ schemaVersion }) => schemaVersion)]).to.eql([1, 1, 2])
  })
})

describe('simulated: a fetch of a history that loses events', () => {
  const TEXT = { text: 'x'.repeat(100 * KiB) }
  const last = (archive, count) => archive.client().subscribe(DOMAIN, '', fetchOptions({ last: count }))

  it('counts for last neither what is past its age, nor what has expired, nor a removal', () => {
    const archive = new Archive({ age: '30s', latestBy: ['sensor'] }, { peers: 1 })
    const send = (data, how) => archive.wait(archive.publisher.publish(DOMAIN, [data], undefined, undefined, how))
    archive.publish([{ sensor: 'a' }, { sensor: 'b' }, { sensor: 'c' }])
    archive.run(25_000)
    archive.publish([{ sensor: 'b' }])
    send({ id: 9 }, { ttlMs: 2000 })
    send({ sensor: 'z' }, { removes: true })
    expect(archive.finish(last(archive, 2)).ids).to.eql([3, 9])
    archive.run(10_000)

    expect([2, 3, 9].map((count) => archive.finish(last(archive, count)).ids)).to.eql([
      [2, 3],
      [0, 2, 3],
      [0, 2, 3],
    ])
  })

  it('has no gap for what leaves behind it', () => {
    const archive = new Archive({ bytes: '8MiB' }, { peers: 1, settings: { maxSubscriptionBytes: 64 * KiB } })
    for (let count = 0; count < 100; count++) archive.publish([TEXT])
    const kept = archive.fetch().ids
    const fetch = archive.client().subscribe(DOMAIN, '', { fetch: true, replay: ALL })
    archive.on('event', () => fetch.events.length === 30 && fetch.stall())
    archive.run(5000)
    for (let count = 0; count < 15; count++) archive.publish([TEXT])
    expect(archive.fetch().ids).to.not.include(kept[5])
    fetch.resume()

    expect([archive.finish(fetch).ids, fetch.gaps]).to.eql([kept, []])
  })

  it('has a gap if what last has counted leaves before it is read again', () => {
    const archive = new Archive({ bytes: '4MiB' }, { peers: 1, settings: { maxSubscriptionBytes: 64 * KiB } })
    for (let count = 0; count < 30; count++) archive.publish([TEXT])
    const fetch = last(archive, 25)
    fetch.stall()
    archive.run(5000)
    for (let count = 0; count < 30; count++) archive.publish([TEXT])
    fetch.resume()

    expect(archive.finish(fetch).ids).to.have.length.below(25)
    expect(fetch.gaps).to.have.length(1)
  })

  for (const [what, harm] of [
    ['a damaged record', (file) => (file.bytes[50 * KiB] ^= 1)],
    ['a lost file', (file, disk) => disk.files.forEach((each, name) => each === file && disk.files.delete(name))],
  ]) {
    it(`has one gap for ${what}, unless it asks only for later events`, () => {
      const archive = new Archive({ bytes: '64MiB' }, { peers: 1 })
      const [root] = archive.full
      for (let count = 0; count < 24; count++) {
        archive.publish([TEXT])
        if (count === 17) archive.run(45 * MINUTE_MS)
      }
      archive.wait(root.stop())
      harm([...root.disk.files.values()][1], root.disk)
      root.start()
      const [newest, all] = [archive.finish(last(archive, 3)), archive.fetch()]

      expect([newest.ids, newest.gaps]).to.eql([[21, 22, 23], []])
      expect(all.ids).to.have.length.within(18, 23).and.include(0)
      expect(all.gaps).to.have.length(1)
    })
  }
})
