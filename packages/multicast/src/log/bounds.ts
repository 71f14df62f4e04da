import { HOME_INDEX, type Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
import type { Archive } from './archive.js'
import { Stock } from './holding.js'
import type { Log, LogUsage } from './log.js'
import type { Keep, Rewriter } from './rewriter.js'
import type { SegmentFile } from './segment-file.js'
import type { Segment } from './segment.js'

/** Trimming a little more than is needed spares a search for the largest log at every append. */
const SLACK = 1 / 64
/** What is also on disk may take this share of `maxLogBytes` again. */
const CACHE_SHARE = 1 / 4
/** Home logs keep this share of a full history, for subscribers that are behind. */
const HOME_SHARE = 1 / 8
/** About what a value's share of a signature and a proof takes in its key cell. */
const PROOF_BYTES = 192
const OVERSIZE = 8
const MiB = 1024 * 1024

interface Candidate {
  readonly log: Log
  readonly archive: Archive
  readonly segment: Segment
  readonly file: SegmentFile
  readonly stock: Stock
}

/** Decides what goes when bytes run out. */
export class Bounds {
  private youngestTrim = { ageMs: Infinity, atMs: -Infinity }
  private readonly shedFrom = new WeakSet<Log>()
  private readonly heldBack = new Set<Log>()

  constructor(
    private readonly context: Context,
    private readonly usage: LogUsage,
    private readonly rewriter: Rewriter,
    /** All the peer's logs, or those that share a history's `bytes` with this cell. */
    private readonly logsOf: (cell?: Cell) => Log[],
  ) {}

  /** The recovery window, or less if a byte bound has lately cut it short. */
  get effectiveWindowMs(): number {
    const { nowMs, settings } = this.context
    const { ageMs, atMs } = this.youngestTrim
    return Math.min(settings.recoveryWindowMs, Math.floor(ageMs + nowMs - atMs))
  }

  /** After `log` has changed. */
  enforce(log: Log): void {
    const { usage } = this
    const { maxLogBytes, maxHistoryBytes, maxKeyIndexBytes } = this.context.settings
    const forget = (largest: Log): boolean => this.forgetOldest(largest)
    const shed = (largest: Log): boolean => this.shed(this.logsOf(largest.cell))
    this.trimLargest('recent', maxLogBytes, (each) => (each.archive ? 0 : each.tailBytes), forget)
    this.trimLargest('cached', CACHE_SHARE * maxLogBytes, (each) => (each.archive ? each.tailBytes : 0), forget)
    const fitsDomain = this.trimDomain(log)
    this.trimLargest('history', maxHistoryBytes, (each) => each.archive?.bytes ?? 0, shed)
    // An index shrinks only once a rewrite is done, so it takes one step at a time.
    const fitsIndexes = usage.keyIndexes <= maxKeyIndexBytes
    if (!fitsIndexes && this.rewriter.isIdle) this.shedKeys()

    const fits = fitsDomain && usage.history <= maxHistoryBytes && (fitsIndexes || !log.keepsLatest)
    const holds = !fits || (log.keepsLatest && this.rewriter.isBehind)
    log.archive?.holdBack(holds)
    if (holds) this.heldBack.add(log)
    else this.heldBack.delete(log)
  }

  /** Room may have been made in another log. */
  readonly review = (): void => {
    for (const log of this.heldBack) this.enforce(log)
  }

  /** Whether the key cells' copies of the domain's values would fit, or its history is being cut in any case. */
  mayBackFill({ cell, history }: Log): boolean {
    const logs = this.logsOf(cell)
    if (logs.some((log) => this.shedFrom.has(log))) return true
    const unfed = candidatesIn(logs, Infinity).filter((each) => !each.log.isKeyCell && !isCopy(each))
    const bytes = unfed.reduce(
      (sum, each) => sum + each.file.size * liveShareOf(each) + PROOF_BYTES * each.stock.values,
      0,
    )
    const fitsPeer = this.usage.history + bytes <= this.context.settings.maxHistoryBytes
    return fitsPeer && bytesOf(logs) + bytes <= roomIn(history?.bytes ?? Infinity)
  }

  private trimDomain({ history, cell }: Log): boolean {
    if (history?.bytes === undefined) return true
    const logs = this.logsOf(cell)
    const maxBytes = roomIn(history.bytes)
    const target = trimTargetOf(bytesOf(logs), history.bytes)
    while (bytesOf(logs) > target && this.shed(logs));
    return bytesOf(logs) <= maxBytes || !logs.some((log) => log.archive?.isBusy === true || isBeingCleaned(log))
  }

  /** The largest log gives way, so that a busy cell does not cost a quiet one its window. */
  private trimLargest(
    kind: 'recent' | 'cached' | 'history',
    maxBytes: number,
    sizeOf: (log: Log) => number,
    shed: (log: Log) => boolean,
  ): void {
    const { usage } = this
    if (usage[kind] <= maxBytes) return
    const logs = this.logsOf()
    while (usage[kind] > maxBytes * (1 - SLACK)) {
      const largest = leastOf(logs, (log) => -sizeOf(log))
      const target = usage[kind] - maxBytes * SLACK
      if (largest === undefined || !shed(largest)) return
      while (usage[kind] > target && shed(largest));
    }
  }

  private forgetOldest(log: Log): boolean {
    const mayGo = ({ tail, syncedLength }: Segment): boolean =>
      !log.archive || (tail.oldest?.position ?? 0) < syncedLength
    const segment = leastOf([...log.tailed].filter(mayGo), ({ tail }) => tail.oldest?.appendedMs ?? 0)
    const entry = segment?.tail.oldest
    if (segment === undefined || entry === undefined) return false
    if (log.archive === undefined) this.noteTrim(entry.appendedMs)
    log.forget(segment, entry.position + 1)
    return true
  }

  /** Gives up a little of one domain's history, whatever its cell. */
  private shed(logs: Log[]): boolean {
    if (logs.some(({ archive }) => archive?.isBusy)) return false
    for (const log of logs) this.shedFrom.add(log)
    const oldest = oldestOf(candidatesIn(logs, 1))
    // Far above the bound it goes whole in any case.
    if (oldest !== undefined && isOversize(oldest) && bytesOf(logs) - oldest.file.bytes < oldest.archive.bound) {
      this.rewriter.recut({ ...oldest, files: [oldest.file] })
      return false
    }
    if (logs.some((log) => log.keepsLatest)) return this.shedAroundValues(logs)
    if (oldest === undefined) return false
    if (!oldest.log.holdsPieces) this.noteTrim(oldest.file.newestMs)
    oldest.archive.trim(oldest.segment, oldest.file)
    return true
  }

  /**
   * Superseded events go first where they are most of a file, then copies of what the key cells hold, which need no
   * rewrite, and then the other superseded events. Values go next, and markers last.
   */
  private shedAroundValues(logs: Log[]): boolean {
    const all = candidatesIn(logs, Infinity)
    const emptiest = leastOf(
      all.filter(({ file }) => file.isExpired),
      liveShareOf,
    )
    const unexpired = (state: SegmentFile['state']): Candidate[] => all.filter(({ file }) => file.state === state)
    const copy = oldestOf(all.filter(isCopy))
    const hasHomeRoom = bytesOf(logs.filter((log) => !log.isKeyCell)) > HOME_SHARE * bytesOf(logs)
    const liveShare = emptiest === undefined ? 1 : liveShareOf(emptiest)
    return (
      (liveShare <= 1 / 4 && this.clean(emptiest, 'values')) ||
      this.expire(oldestOf(unexpired('sealed').filter(({ log }) => log.isKeyCell)) ?? oldestOf(unexpired('sealed'))) ||
      (hasHomeRoom && this.clean(copy, 'nothing')) ||
      (liveShare <= 7 / 8 && this.clean(emptiest, 'values')) ||
      this.expire(oldestOf(unexpired('open').filter((each) => liveShareOf(each) <= 7 / 8))) ||
      this.clean(copy, 'nothing') ||
      (!logs.some(isBeingCleaned) && this.shedValues(all))
    )
  }

  private shedValues(all: Candidate[]): boolean {
    // A superseded marker goes before the value that replaced it, or it would stand again after a start.
    const values = oldestOf(all.filter(({ file, stock }) => file.state !== 'markers' || stock.markers < file.events))
    if (values?.log.isKeyCell !== true) return this.clean(values ?? oldestOf(all), 'nothing')
    if (values.stock.markers < values.file.events) return this.clean(values, 'markers')
    values.archive.store.seal(values.segment, values.file)
    values.file.state = 'markers'
    return true
  }

  private shedKeys(): void {
    const largest = leastOf(this.logsOf(), ({ latest }) => -(latest?.bytes ?? 0))
    const logs = largest?.archive?.isIndexing === false ? this.logsOf(largest.cell) : []
    const all = candidatesIn(logs, Infinity).filter(({ stock }) => stock.values > 0)
    const copy = oldestOf(all.filter(isCopy))
    if (!this.clean(copy, 'nothing')) while (this.rewriter.isIdle && this.shedValues(all));
  }

  private expire(candidate: Candidate | undefined): boolean {
    if (candidate === undefined) return false
    candidate.archive.expire(candidate.segment, candidate.file)
    return true
  }

  private clean(candidate: Candidate | undefined, keep: Keep): boolean {
    if (candidate === undefined) return false
    if (candidate.log.cell.index === HOME_INDEX) this.noteTrim(candidate.file.newestMs)
    this.rewriter.clean({ ...candidate, files: [candidate.file] }, keep, true)
    return true
  }

  private noteTrim(appendedMs: number): void {
    const { nowMs } = this.context
    if (nowMs - appendedMs < this.effectiveWindowMs) this.youngestTrim = { ageMs: nowMs - appendedMs, atMs: nowMs }
  }
}

/** What a history that takes `usedBytes` is cut to under this bound. */
export function trimTargetOf(usedBytes: number, bound: number): number {
  const maxBytes = roomIn(bound)
  return usedBytes > maxBytes ? maxBytes * (1 - SLACK) : usedBytes
}

/**
 * The part of a history's `bytes` that holds events. A store needs the rest for what it has yet to delete and what it is
 * rewriting. No store fits in a bound of a megabyte, so that one is not cut.
 */
export function roomIn(bound: number): number {
  return Math.max((11 * bound) / 12 - 4 * MiB, Math.min(bound, (bound + MiB) / 2))
}

/** The first `count` files of each segment, less those that wait to be rewritten. */
function candidatesIn(logs: Log[], count: number): Candidate[] {
  return logs.flatMap((log) => {
    const { archive } = log
    if (archive === undefined) return []
    return log.segments.flatMap((segment) =>
      segment.files
        .slice(0, count)
        .filter(({ remnant }) => remnant === undefined)
        .map((file) => ({ log, archive, segment, file, stock: archive.latest?.stockOf(file) ?? new Stock() })),
    )
  })
}

/** More of a file may be superseded while it waits, so only its rewrite tells whether values have to go. */
function isBeingCleaned({ segments }: Log): boolean {
  return segments.some(({ files }) => files.some(({ remnant = 0 }) => remnant > 0))
}

/** It was made before the bound was lowered, and would take too much with it. */
function isOversize({ archive, file }: Candidate): boolean {
  return file.to - file.from > 1 && Math.min(file.size, file.plannedSize) > OVERSIZE * archive.fileBytes
}

/** The key cells hold its values too. */
function isCopy({ log, segment, file }: Candidate): boolean {
  return !log.isKeyCell && file.to <= log.fedTo(segment)
}

function bytesOf(logs: Log[]): number {
  return logs.reduce((sum, log) => sum + log.bytes, 0)
}

function liveShareOf({ stock, file }: Candidate): number {
  return stock.values / file.events
}

function oldestOf(candidates: Candidate[]): Candidate | undefined {
  return leastOf(candidates, ({ file }) => file.newestMs)
}

function leastOf<Item>(items: Item[], measure: (item: Item) => number): Item | undefined {
  return items.length === 0 ? undefined : items.reduce((a, b) => (measure(b) < measure(a) ? b : a))
}
