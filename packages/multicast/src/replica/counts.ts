import { trimTargetOf } from '../log/bounds.js'
import type { Log } from '../log/log.js'
import type { Block, SegmentFile } from '../log/segment-file.js'
import type { Link } from '../routing/link.js'
import { RETRY_BUSY } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, Counted, Question } from '../wire/messages.js'
import type { Standing } from './absentees.js'
import { charge, isOverdrawn } from './pages.js'
import type { Root } from './root.js'

/** A look at a block's summary is priced as a read of so many bytes. */
const SUMMARY_BYTES = 16

type Count = Extract<Question, { type: 'count' }>

export interface CountSource {
  log: Log
  root: Root
  standing: Standing | undefined
  /** This peer's logs of the same domain, which share its `bytes`. */
  siblings: Log[]
}

/** What a root says of its log. It goes by the summaries of blocks, and reads nothing. */
export function countLog(context: Context, source: CountSource, limits: Count, asker: Link | undefined): Answer {
  if (isOverdrawn(context, asker)) return RETRY_BUSY
  const files = source.siblings.flatMap(filesOf)
  charge(context, asker, SUMMARY_BYTES * files.reduce((sum, { blocks }) => sum + blocks.length, 0))
  return { type: 'counted', ...countOf(context.nowMs, source, limits) }
}

function countOf(nowMs: number, { log, root, standing, siblings }: CountSource, limits: Count): Counted {
  const { holders } = root
  const count: Counted = {
    events: 0,
    bytes: 0,
    leaving: 0,
    holders: log.segments.length === 0 && standing !== 'lacking' ? undefined : holderCountOf(log, root),
    gathering: standing === 'waiting' || !holders.answered || holders.expectsMore,
    holdersAbsent: standing === 'lacking',
    ...(log.sharding.widest > 0 && { shards: log.sharding.widest }),
  }
  const crowdedOut = limits.bytes === undefined ? undefined : filesBeyond(limits.bytes, siblings)
  for (const file of filesOf(log)) {
    for (const block of file.blocks) {
      if (!log.keepsLatest && !log.holdsPieces && nowMs - block.newestMs > log.historyAgeMs) continue
      const { events, leastTimeMs, greatestTimeMs } = block.summary
      count.events += events
      count.bytes += block.bytes
      count.oldestMs = Math.min(count.oldestMs ?? Infinity, leastTimeMs)
      count.newestMs = Math.max(count.newestMs ?? 0, greatestTimeMs)
      if (crowdedOut?.has(file) === true || nowMs - oldestOf(block) > (limits.ageMs ?? Infinity))
        count.leaving += events
    }
  }
  return count
}

function filesOf(log: Log): SegmentFile[] {
  return log.segments.flatMap(({ files }) => files)
}

/** A block knows only when its youngest entry was appended, so the publishers' clocks tell how long it took to fill. */
function oldestOf({ newestMs, summary }: Block): number {
  return newestMs - (summary.greatestTimeMs - summary.leastTimeMs)
}

/** The oldest files, which a bound of so many bytes would take. */
function filesBeyond(bound: number, logs: Log[]): Set<SegmentFile> {
  const usedBytes = logs.reduce((sum, { archive }) => sum + (archive?.bytes ?? 0), 0)
  let excess = usedBytes - trimTargetOf(usedBytes, bound)
  const files = logs.filter((log) => !log.isKeyCell).flatMap(filesOf)
  const beyond = new Set<SegmentFile>()
  for (const file of files.sort((a, b) => a.newestMs - b.newestMs)) {
    if (excess <= 0) break
    beyond.add(file)
    excess -= file.bytes
  }
  return beyond
}

/** A peer that is still being given its copy is no holder yet, and neither is a root that came after them all. */
export function holderCountOf(log: Log, root: Root): number {
  const whole = root.holders
    .all()
    .filter((mirror) =>
      log.segments.every((segment) => mirror.lengthOf(segment.epoch) >= root.appender.readableLength(segment)),
    )
  return log.segments.length === 0 ? 0 : 1 + new Set(whole.map(({ link }) => link.peer)).size
}
