import { obtain } from '@siftcast/schema'
import { run, wait, type Steps } from '../base/steps.js'
import type { Stretch } from '../log/draft.js'
import type { Log } from '../log/log.js'
import type { Rewriter } from '../log/rewriter.js'
import type { SegmentFile } from '../log/segment-file.js'
import { cellAt } from '../model/cell.js'
import { keyCellOf } from '../model/latest-key.js'
import { noteIn, type PieceNote } from '../model/piece.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer } from '../wire/messages.js'

/** With `latestBy`, in units of the time for which logs are kept: the least age of a piece, and the rest between checks. */
const CHECK_SPACING = 5

/** The attachments that a file has pieces of, by their ids. */
type Contents = Map<string, { note: PieceNote; positions: number[] }>

interface SweeperParts {
  context: Context
  requests: Requests
  schemas: KnownSchemas
  rewriter: Rewriter
}

/** Lets pieces go when their event does: at its age or, if it is a latest value, once another has taken its place. */
export class Sweeper {
  private readonly checks = new WeakMap<SegmentFile, { contents: Contents; atMs: number }>()
  private isChecking = false

  constructor(private readonly parts: SweeperParts) {}

  sweep(log: Log): void {
    const { nowMs, retentionMs } = this.parts.context
    const { archive } = log
    if (archive === undefined || log.doubtsSchema) return
    const hasKeys = this.parts.schemas.get(log.cell.domain)?.keyIndex !== undefined
    const spacingMs = CHECK_SPACING * retentionMs
    const oldestMs = nowMs - (archive.history.ageMs ?? (hasKeys ? 0 : Infinity)) - (hasKeys ? spacingMs : retentionMs)
    const isDue = dueTest(log, oldestMs)
    for (const segment of log.segments) {
      if (hasKeys) {
        const file = segment.files.find(
          (each) => isDue(each) && nowMs - (this.checks.get(each)?.atMs ?? -Infinity) > spacingMs,
        )
        if (file !== undefined && !this.isChecking) run(this.checking({ log, archive, segment, files: [file] }, file))
        continue
      }
      for (let [file] = segment.files; file && isDue(file); [file] = segment.files) archive.trim(segment, file)
      for (const hole of segment.holes) if (hole.newestMs <= oldestMs) segment.fillHoles(hole)
    }
  }

  private *checking(old: Stretch, file: SegmentFile): Steps {
    const { context, rewriter } = this.parts
    const { log, archive, segment } = old
    this.isChecking = true
    archive.store.seal(segment, file)
    const contents = this.checks.get(file)?.contents ?? (yield* contentsOf(old, file))
    const kept = new Set<number>()
    let isSpent = false
    for (const [id, { note, positions }] of contents) {
      if (yield* this.mayStand(log.cell.domain, id, note)) for (const position of positions) kept.add(position)
      else isSpent = true
    }
    if (isSpent) yield* wait((done) => rewriter.thin(old, kept, done))
    this.checks.set(file, { contents, atMs: context.nowMs })
    this.isChecking = false
  }

  /** In doubt it stays, and leaves when the history's bytes run out. */
  private *mayStand(domain: string, id: string, { keyIndex, key }: PieceNote): Steps<boolean> {
    const { requests, schemas } = this.parts
    if (keyIndex === undefined || keyIndex !== schemas.get(domain)?.keyIndex) return true
    if (key === undefined) return false
    const cell = cellAt(domain, keyIndex, keyCellOf(key))
    const answer = yield* wait<Answer>((done) => requests.ask(cell, { type: 'lookUp', key }, done))
    const [value] = answer.type === 'page' ? answer.span.entries : []
    if (value === undefined) return true
    const { attachment, ttlMs = Infinity } = value.batch.header
    return attachment?.id === id && value.ageMs < ttlMs
  }
}

/** An event is as old as its last piece. All have the time at which the upload began, which tells the early ones of a long one. */
function dueTest({ segments }: Log, oldestMs: number): (file: SegmentFile) => boolean {
  let begunMs: number | undefined
  return (file) => {
    if (file.newestMs > oldestMs) return false
    begunMs ??= segments
      .flatMap((segment) => segment.blocks())
      .reduce(
        (least, { newestMs, summary }) => (newestMs > oldestMs ? Math.min(least, summary.leastTimeMs) : least),
        Infinity,
      )
    return file.blocks.every(({ summary }) => summary.greatestTimeMs < (begunMs ?? 0))
  }
}

function* contentsOf({ log, archive, segment }: Stretch, file: SegmentFile): Steps<Contents> {
  const contents: Contents = new Map()
  yield* archive.scan(
    segment,
    file,
    () => file.state !== 'retired',
    (entry) => {
      const piece = log.batchOf(entry)
      obtain(contents, piece.header.run, () => ({ note: noteIn(piece), positions: [] })).positions.push(entry.position)
    },
  )
  return contents
}
