import { run, type Steps } from '../base/steps.js'
import type { Context } from '../runtime/context.js'
import type { Span } from '../wire/messages.js'
import { Draft, type Stretch } from './draft.js'
import type { Holding } from './holding.js'
import type { Log } from './log.js'
import type { LogEntry, Positions, SegmentFile } from './segment-file.js'

/** With more rewrites waiting than this, the logs that they would make room for are held back. */
const MAX_URGENT = 4

/** Which entries of a log with `latestBy` stay: the latest values, only the markers among them, or none. */
export type Keep = 'values' | 'markers' | 'nothing'

const STAYS: Record<Keep, (holding: Holding) => boolean> = {
  values: () => true,
  markers: ({ isMarker }) => isMarker,
  nothing: () => false,
}

/** Replaces files, one job at a time for all logs: to drop superseded events, or to fill a hole. */
export class Rewriter {
  private readonly urgent: Steps[] = []
  private readonly leisurely: Steps[] = []
  private isRunning = false

  constructor(private readonly context: Context) {}

  get isBehind(): boolean {
    return this.urgent.length > MAX_URGENT
  }

  get isIdle(): boolean {
    return !this.isRunning
  }

  /** Joins the files into one. They count as shrunk from now on. */
  clean(old: Stretch, keep: Keep, isUrgent: boolean): void {
    const { archive, segment } = old
    for (const file of old.files) {
      const stock = archive.latest?.stockOf(file)
      archive.store.seal(segment, file)
      archive.expectToShrink(file, keep === 'nothing' ? 0 : (stock?.[keep] ?? 0) / file.events)
    }
    // The schema by which these files were chosen may change before their turn comes.
    const { history, latest } = archive
    const draft = new Draft(old, () => archive.history === history && archive.latest === latest && !archive.isIndexing)
    this.enqueue(isUrgent ? this.urgent : this.leisurely, this.cleaning(old, keep, draft))
  }

  /** Keeps only these positions of a file. */
  thin(old: Stretch, positions: ReadonlySet<number>, done: () => void): void {
    this.enqueue(this.leisurely, this.thinning(old, positions, done))
  }

  /** Cuts files that were made under a far greater bound to the present size. */
  recut(old: Stretch): void {
    old.archive.isRecutting = true
    this.enqueue(this.urgent, this.recutting(old))
  }

  /** Fills the holes that another holder's span covers. Calls back when that is done, or cannot be. */
  mend(log: Log, span: Span, done: () => void): void {
    this.enqueue(this.urgent, this.mending(log, span, this.context.nowMs, done))
  }

  private enqueue(queue: Steps[], job: Steps): void {
    queue.push(job)
    if (this.isRunning) return
    this.isRunning = true
    this.context.defer('rewriteFiles', () => run(this.work()))
  }

  /** The two kinds take turns. A file that waited for as long as writes go on would keep its room from the bounds. */
  private *work(): Steps {
    while (this.urgent.length + this.leisurely.length > 0) {
      for (const queue of [this.urgent, this.leisurely]) yield* queue.shift() ?? []
    }
    this.isRunning = false
  }

  private *cleaning(old: Stretch, keep: Keep, draft: Draft): Steps {
    const { log, archive, segment, files } = old
    const { latest } = archive
    for (const file of files) {
      const stock = latest?.stockOf(file)
      if (keep === 'nothing' || stock?.[keep] === 0) continue
      yield* archive.scan(segment, file, draft.isWanted, (entry) => {
        const holding = stock?.holdings.get(entry.position)
        const batch = holding && STAYS[keep](holding) && holding.latestIn(log.batchOf(entry))
        if (batch) draft.add(entry, batch)
      })
    }
    const lost = files.findLast((file) => this.isLoss(old, file, keep))
    if ((yield* draft.commit(keep === 'markers' ? 'markers' : 'expired', STAYS[keep])) && lost !== undefined) {
      if (keep !== 'values') segment.fillHoles(lost)
      archive.noteLoss(segment, lost)
    }
    for (const file of files) archive.expectToShrink(file, undefined)
    log.changed()
  }

  /** A superseded event is no loss, unless a live subscriber may still be owed it. */
  private isLoss({ log, archive }: Stretch, file: SegmentFile, keep: Keep): boolean {
    const { values = 0, markers = 0, hasKeyless = false } = archive.latest?.stockOf(file) ?? {}
    if (archive.isIndexStale || values > { values, markers, nothing: 0 }[keep]) return true
    const isRecent = this.context.nowMs - file.newestMs < this.context.retentionMs
    return !log.isKeyCell && (hasKeyless || (isRecent && values < file.events))
  }

  private *thinning(old: Stretch, positions: ReadonlySet<number>, done: () => void): Steps {
    const { log, archive, segment, files } = old
    const draft = new Draft(old)
    for (const file of positions.size === 0 ? [] : files) {
      yield* archive.scan(segment, file, draft.isWanted, (entry) => {
        if (positions.has(entry.position)) draft.add(entry, log.batchOf(entry))
      })
    }
    if (yield* draft.commit('sealed')) for (const file of positions.size === 0 ? files : []) segment.fillHoles(file)
    done()
  }

  private *recutting(old: Stretch): Steps {
    const { log, archive, segment, files } = old
    const draft = new Draft(old)
    for (const file of files) {
      archive.store.seal(segment, file)
      yield* archive.scan(segment, file, draft.isWanted, (entry) => draft.add(entry, log.batchOf(entry)))
    }
    if (yield* draft.commit('sealed')) archive.reindex()
    archive.isRecutting = false
    log.changed()
  }

  private *mending(log: Log, span: Span, cameMs: number, done: () => void): Steps {
    const { archive } = log
    const segment = log.segment(span.epoch)
    if (archive !== undefined && segment !== undefined) {
      yield* this.fill({ log, archive, segment, files: segment.filesIn(span) }, span, cameMs)
    }
    log.changed()
    done()
  }

  private *fill(old: Stretch, span: Span, cameMs: number): Steps {
    const { log, archive, segment, files } = old
    const holes = segment.holes.filter(({ from, to }) => from < span.to && to > span.from)
    if (holes.length === 0) return
    const kept = new Map<number, LogEntry>()
    const draft = new Draft(old)
    // An open file before the hole would otherwise grow past it.
    for (const file of segment.filesIn({ from: 0, to: span.to })) archive.store.seal(segment, file)
    for (const file of files)
      yield* archive.scan(segment, file, draft.isWanted, (entry) => kept.set(entry.position, entry))
    if (!draft.isWanted()) return
    for (const { position, ageMs, stamp, batch } of span.entries) {
      if (kept.has(position) || !holes.some((hole) => covers(hole, position))) continue
      kept.set(position, { position, appendedMs: cameMs - ageMs, stamp, bytes: batch.bytes })
    }
    const entries = [...kept.values()].sort((a, b) => a.position - b.position)
    for (const entry of entries) draft.add(entry, log.batchOf(entry))
    // The commit takes all before the new files out of memory too.
    for (const entry of segment.tail.entriesFrom(0)) {
      if (entry.position < span.to) log.resends.noteStored(segment, entry, log.batchOf(entry))
    }
    if (!(yield* draft.commit('sealed'))) return
    for (const { from, to } of holes) segment.fillHoles({ from: Math.max(from, span.from), to: Math.min(to, span.to) })
    archive.store.saveSegment(segment)
    for (const entry of entries) {
      const batch = log.batchOf(entry)
      archive.indexEntry(segment, entry, batch)
      log.resends.noteStored(segment, entry, batch)
    }
  }
}

function covers({ from, to }: Positions, position: number): boolean {
  return position >= from && position < to
}
