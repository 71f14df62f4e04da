import { expect } from 'chai'
import { Log, LogUsage } from '../../packages/multicast/dist/log/log.js'
import { Recovery } from '../../packages/multicast/dist/log/recovery.js'
import { Retention } from '../../packages/multicast/dist/log/retention.js'
import { Rewriter } from '../../packages/multicast/dist/log/rewriter.js'
import { run } from '../../packages/multicast/dist/base/steps.js'
import { restore } from '../../packages/multicast/dist/peer/restore.js'
import { Context } from '../../packages/multicast/dist/runtime/context.js'
import { DiskFiles } from '../../packages/multicast/dist/store/files.js'
import { Journal } from '../../packages/multicast/dist/store/journal.js'
import { Author, epochOf, spanOf } from '../guards/mocks/author.js'
import { cryptographyOf } from '../simulator/world/cryptography.js'
import { Disk } from '../simulator/world/disk.js'
import { range } from '../support/testnet.js'
import { Archive, DOMAIN, MINUTE_MS } from './archive.js'

const START_MS = Date.UTC(2030, 0, 1)
const EPOCH = epochOf(1)
const BY_KEY = { latestBy: 'key' }

/** One log on a disk, where the test says when each write is done. Each `step` is one input. */
class LoneLog {
  static starts = 0
  writes = []
  schemas = new Map()
  author = new Author('author', cryptographyOf('author', 0), () => START_MS)

  constructor(history, disk = new Disk(), found = []) {
    const { cryptography } = this.author
    const context = new Context({ peer: 'holder', entropy: String(LoneLog.starts++), cryptography })
    const journal = new Journal(context, true)
    const parts = { context, journal, files: new DiskFiles(context, journal), schemas: this.schemas }
    Object.assign(this, parts, { disk, rewriter: new Rewriter(context) })
    this.setTime(0)
    this.log = new Log({ ...parts, usage: new LogUsage() }, this.author.cellIn(DOMAIN), () => {})
    this.announce(history)
    const recovery = new Recovery(parts, () => this.log)
    restore({ ...parts, recovery }, disk.records())
    run(recovery.recover(found))
    this.settle()
  }

  get segment() {
    return this.log.segment(EPOCH)
  }

  setTime(monotonicMs) {
    this.context.setTime({ monotonicMs, wallMs: START_MS + monotonicMs })
  }

  announce(history) {
    this.schemas.set(DOMAIN, this.author.schema({ name: DOMAIN, history }))
    this.log.followSchema()
  }

  span(from, events) {
    return spanOf(
      EPOCH,
      from,
      events.map((event) => this.author.batch(DOMAIN, [event])),
    )
  }

  /** Each event is an entry. */
  copy(...events) {
    this.log.absorb(this.span(this.segment?.length ?? 0, events), { to: 0, ageMs: 0 })
    this.step()
  }

  copyHole() {
    const from = this.segment.length
    this.log.absorb({ epoch: EPOCH, from, to: from + 1, entries: [] }, { to: from + 1, ageMs: 0, damaged: true })
    this.step()
  }

  clean(files = [...this.segment.files]) {
    const { log, segment } = this
    this.rewriter.clean({ log, archive: log.archive, segment, files }, 'values', false)
  }

  /** As a mender does, it asks again until the hole is filled. */
  mend(span, attempts = 2) {
    this.rewriter.mend(this.log, span, () => attempts > 1 && this.mend(span, attempts - 1))
  }

  expire() {
    new Retention(this.context, this.rewriter).expire(this.log)
  }

  step() {
    this.context.timers.runDue(this.context.nowMs)
    for (const effect of this.context.settle()) {
      if (effect.type === 'store') this.writes.push(effect)
      if (effect.type !== 'read') continue
      this.files.onRead({ read: effect.read, ...this.disk.readNow(effect) })
      this.step()
    }
  }

  sync() {
    const write = this.writes.shift()
    this.journal.onStored(write.write, this.disk.writeNow(write))
    this.step()
  }

  settle() {
    do {
      this.step()
      while (this.writes.length > 0) this.sync()
    } while (this.context.timers.nextMs <= this.context.nowMs)
  }

  /** The `n` of each event that a reader gets. */
  read() {
    const numbers = []
    for (let from = 0; from < this.segment.length;) {
      this.log.read(this.segment, { from, to: this.segment.length, maxBytes: Infinity }, ({ span }) => {
        numbers.push(...span.entries.map(({ batch }) => batch.events[0].data.n))
        from = span.to
      })
      this.settle()
    }
    return numbers
  }
}

const valuesOf = (numbers) => numbers.map((n) => ({ n, key: n }))

describe('history: rewrites', () => {
  it('keep the original after a crash that tore its copy, before either had a summary', () => {
    const lone = new LoneLog(BY_KEY)
    lone.copy(...valuesOf(range(3)))
    lone.clean()
    lone.step()
    lone.sync()
    expect(lone.segment.safeLength).to.equal(3)
    const files = lone.writes.flatMap((write) => write.files)
    lone.disk.writeNow({ records: [], files: files.slice(0, -1) })

    // A folder lists its files by their names, which are random.
    expect(new LoneLog(BY_KEY, lone.disk, lone.disk.listing().reverse()).read()).to.eql(range(3))
  })

  it('leave no copy that a start would take for the whole of a segment which was given away', () => {
    const lone = new LoneLog(BY_KEY)
    for (const value of valuesOf(range(2))) {
      lone.copy(value)
      lone.log.archive.expire(lone.segment, lone.segment.files.at(-1))
      lone.settle()
    }
    lone.clean(lone.segment.files.slice(0, 1))
    lone.step()
    lone.log.dropSegment(lone.segment)
    lone.step()
    for (const write of lone.writes) lone.disk.writeNow(write)

    expect(new LoneLog(BY_KEY, lone.disk, lone.disk.listing()).log.segments).to.eql([])
  })

  it('fill a hole at the end while more entries come', () => {
    const lone = new LoneLog({ age: '1h' })
    lone.copy({ n: 0 })
    lone.copyHole()
    lone.settle()

    lone.mend(lone.span(1, [{ n: 1 }]))
    lone.step()
    lone.copy({ n: 2 })
    lone.settle()

    expect(lone.read()).to.eql(range(3))
  })

  it('do not join two files around a hole that has been filled meanwhile', () => {
    const lone = new LoneLog(BY_KEY)
    lone.copy(...valuesOf([0]))
    lone.copyHole()
    lone.log.archive.expire(lone.segment, lone.segment.files[0])
    lone.copy(...valuesOf([2]))
    lone.settle()

    lone.clean()
    lone.mend(lone.span(1, valuesOf([1])))
    lone.settle()

    expect(lone.read()).to.eql(range(3))
  })

  for (const history of [{ age: '1h' }, { age: '1h', ...BY_KEY }]) {
    it(`that are waiting take nothing from a history that has become ${JSON.stringify(history)}`, () => {
      const lone = new LoneLog(BY_KEY)
      lone.copy({ n: 0, key: 0 }, { n: 1, key: 0 })
      lone.settle()
      lone.setTime(3 * MINUTE_MS)
      lone.expire()

      lone.announce(history)
      lone.settle()

      expect(lone.read()).to.eql([0, 1])
    })
  }

  it('do not go by the former latestBy while the log rests between two indexings', () => {
    const lone = new LoneLog({ latestBy: 'first' })
    lone.copy({ n: 0, key: 0, second: 0 }, { n: 1, key: 1, second: 0 })
    lone.settle()
    lone.setTime(3 * MINUTE_MS)
    for (const latestBy of ['second', 'key']) {
      lone.announce({ latestBy })
      lone.settle()
    }

    lone.expire()
    lone.settle()

    expect(lone.read()).to.eql([0, 1])
  })

  it('are not awaited by a log with no history, whose holes count as trimmed', () => {
    const lone = new LoneLog({ age: '1h' })
    lone.copy({ n: 0 })
    lone.copyHole()

    lone.announce(undefined)
    expect([lone.segment.holes, lone.segment.trimmedTo]).to.eql([[], 2])
    lone.copyHole()
    expect([lone.segment.holes, lone.segment.trimmedTo]).to.eql([[], 3])
  })

  it('come to an end, though small files are too far apart in time to be joined', () => {
    const archive = new Archive({ bytes: '256KiB', age: '1h', ...BY_KEY }, { peers: 1 })
    const [{ disk }] = archive.full
    for (const key of ['a', 'b']) {
      archive.publish([{ key }])
      archive.run(5 * MINUTE_MS)
    }
    for (let count = 0; count < 40; count++) archive.publish([{ key: 'c', text: 'x'.repeat(8000) }])
    archive.run(20_000)
    const files = disk.listing()

    archive.run(10_000)

    expect(disk.listing()).to.eql(files)
  })

  it('say once that the disk cannot be read, and go on when it can', () => {
    const archive = new Archive(BY_KEY, { peers: 1 })
    const [{ disk, process }] = archive.full
    archive.publish([{ key: 0 }, { key: 0 }])
    disk.unreadable = true
    archive.run(3 * MINUTE_MS)
    disk.unreadable = false
    archive.run(5000)

    expect(process.warnings.map(({ message }) => message).join('\n')).to.match(/^[^\n]*too many open files$/)
    expect(archive.fetch().ids).to.eql([1])
  })
})
