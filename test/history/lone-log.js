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
import { DOMAIN } from './archive.js'

const START_MS = Date.UTC(2030, 0, 1)
const EPOCH = epochOf(1)

/** One log on a disk, where the test says when each write is done. Each `step` is one input. */
export class LoneLog {
  static starts = 0
  writes = []
  schemas = new Map()
  author = new Author('author', cryptographyOf('author', 0), () => START_MS)

  constructor(history, disk = new Disk(), found = []) {
    const { cryptography } = this.author
    const context = new Context({ peer: 'holder', entropy: String(LoneLog.starts++), cryptography })
    const journal = new Journal(context, true)
    const parts = {
      context,
      journal,
      files: new DiskFiles(context, journal),
      schemas: this.schemas,
      usage: new LogUsage(),
    }
    Object.assign(this, parts, { disk, rewriter: new Rewriter(context) })
    this.setTime(0)
    this.log = new Log(parts, this.author.cellIn(DOMAIN), () => {})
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
