import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Block, LogEntry } from '../log/segment-file.js'
import type { Segment } from '../log/segment.js'
import { shelvesOf } from '../log/shelves.js'
import type { Batch } from '../model/batch.js'
import type { Link } from '../routing/link.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Scan } from '../wire/messages.js'
import { horizonOf, lengthWithin, reachesHorizon } from './horizon.js'
import { charge, historyIn, isOverdrawn } from './pages.js'
import type { Root } from './root.js'
import { ScanPage, type ScanSource } from './scan-page.js'

const ADVANCE_BYTES = WIRE_LIMITS.batchBytes

interface Source {
  log: Log
  root: Root
  survey: (respond: Respond) => void
}

/** Answers a scan as the root. Its first page waits for the holders as a survey does, so that a fetch is whole. */
export function answerScan(
  context: Context,
  source: Source,
  scan: Scan,
  asker: Link | undefined,
  respond: Respond,
): void {
  if (isOverdrawn(context, asker)) return respond(RETRY_BUSY)
  const { log, root } = source
  if (scan.heads.length > 0) {
    if (!reachesHorizon(scan, (epoch) => root.appender.readableLength(log.segment(epoch)))) return respond(RETRY_BUSY)
    return readScanPage(context, source, scan, asker, respond)
  }
  source.survey((surveyed) => {
    if (surveyed.type !== 'surveyed') return respond(surveyed)
    const { heads, holdersAbsent } = surveyed
    readScanPage(context, source, { ...scan, heads: horizonOf(heads) }, asker, (answer) =>
      respond(answer.type === 'scanned' ? { ...answer, holdersAbsent } : answer),
    )
  })
}

function readScanPage(context: Context, source: Source, scan: Scan, asker: Link | undefined, respond: Respond): void {
  const { log, root } = source
  const { heads } = scan
  const shown = log.segments
    .filter(({ isMarker }) => !isMarker)
    .map((segment) => ({ segment, length: lengthWithin(heads, segment.epoch, root.appender.readableLength(segment)) }))
    .filter(({ length }) => length > 0)
  let damaged = false
  const read: ScanSource['read'] = (range, done) => {
    const segment = log.segment(range.epoch)
    if (segment === undefined) return respond(RETRY_BUSY)
    const pick = (entry: LogEntry, batch: Batch): Batch | undefined => {
      const ageMs = context.nowMs - entry.appendedMs
      if (ageMs >= (batch.header.ttlMs ?? Infinity)) return undefined
      if (log.holdsPieces) return batch
      return historyIn(log, segment, entry, batch, ageMs - scan.elapsedMs)
    }
    const skips = ({ newestMs }: Block): boolean =>
      !log.keepsLatest && !log.holdsPieces && context.nowMs - newestMs - scan.elapsedMs > log.historyAgeMs
    log.read(
      segment,
      { from: range.from, to: range.to, maxBytes: Infinity, pick, skips },
      ({ span, trim, scannedBytes }) => {
        damaged ||= trim.damaged === true
        const mustWait = trim.damaged === true && root.holders.mayMend(span.epoch, span.from)
        const shown = mustWait || span.to === span.from ? undefined : root.order.show(span)
        if (shown === undefined) respond(RETRY_BUSY)
        else done(shown, scannedBytes)
      },
    )
  }
  const shelves = shown.flatMap(({ segment, length }) => shelvesOf(context, segment, length))
  // Paid in advance, since more scans may come before the disk has answered.
  charge(context, asker, ADVANCE_BYTES)
  new ScanPage(context, { shelves, isRemote: asker !== undefined, read }, scan, ({ workBytes, unread, ...page }) => {
    charge(context, asker, workBytes - ADVANCE_BYTES)
    respond({
      type: 'scanned',
      ...page,
      heads,
      unread: unread && { ...unread, trimmedTo: log.segment(unread.epoch)?.trimmedTo ?? 0 },
      quietMs: quietMsOf(context, shown, scan),
      holdersAbsent: false,
      damaged,
    })
  }).gather()
}

/** For how long nothing has left the part of the log that was unread, if anything ever has. */
function quietMsOf(
  { nowMs }: Context,
  shown: { segment: Segment; length: number }[],
  { unread }: Scan,
): number | undefined {
  if (unread === undefined) return undefined
  const first = shown.find(({ segment }) => segment.epoch === unread.epoch)?.segment
  if (first === undefined || first.trimmedTo > Math.max(unread.position, unread.trimmedTo)) return 0
  // Latest values are kept below the trim, and can leave without moving it.
  let lastMs = -Infinity
  for (const { segment } of shown) {
    if (segment.epoch >= unread.epoch && segment.trimmedTo > (segment === first ? unread.position : 0))
      lastMs = Math.max(lastMs, segment.quietSinceMs)
  }
  return lastMs === -Infinity ? undefined : Math.max(0, Math.floor(nowMs - lastMs))
}
