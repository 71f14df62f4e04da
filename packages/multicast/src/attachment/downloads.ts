import { EVERYTHING, formatDuration } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { pieceCell, pieceCountOf } from '../model/piece.js'
import { placeAfter, placeOf } from '../model/place.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'
import type { Scan, Scanned } from '../wire/messages.js'

/** A new root may not yet have been offered the log, so a piece is gone only if it stays missing for this long. */
const MISSING_PATIENCE_MS = 3000

type Read = Extract<Input, { type: 'readPiece' }>

interface Download {
  readonly read: Read
  readonly askedMs: number
  readonly backoff: Backoff
  missingSinceMs: number | undefined
}

/**
 * Fetches pieces, each by a scan for its one place. Its publisher's signature covers that place, so no other bytes can pass
 * for it. A root that has lost one gets it from another holder before it answers.
 */
export class Downloads {
  private readonly downloads = new Set<Download>()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
  ) {}

  read(read: Read): void {
    const download = { read, askedMs: this.context.nowMs, backoff: new Backoff(), missingSinceMs: undefined }
    this.downloads.add(download)
    this.ask(download)
  }

  tick(): void {
    const { nowMs, settings } = this.context
    for (const download of this.downloads) {
      if (nowMs - download.askedMs < settings.acknowledgeTimeoutMs) break
      const message = `no holder of the attachment answered within ${formatDuration(settings.acknowledgeTimeoutMs)}; check that the network is up`
      this.finish(download, { failure: { kind: 'unanswered', message } })
    }
  }

  stop(failure: Failure): void {
    for (const download of this.downloads) this.finish(download, { failure })
  }

  private ask(download: Download): void {
    if (!this.downloads.has(download)) return
    const { context } = this
    const { domain, publisher, attachment, piece } = download.read
    const { id: run, timeMs } = attachment
    const from = placeOf({ timeMs, run, first: piece, publisher })
    const unbounded = { sinceMs: 0, untilMs: undefined, last: undefined, elapsedMs: 0, heads: [], unread: undefined }
    const scan: Scan = { type: 'scan', filter: EVERYTHING, places: { from, to: placeAfter(from) }, ...unbounded }
    this.requests.ask(pieceCell(domain, attachment, piece), scan, (answer) => {
      if (answer.type === 'refused')
        return this.finish(download, { failure: { kind: 'refused', message: answer.reason } })
      if (answer.type === 'scanned') {
        const payload = this.pieceIn(answer, from)
        if (payload !== undefined) return this.finish(download, { payload })
        download.missingSinceMs ??= context.nowMs
        if (context.nowMs - download.missingSinceMs >= MISSING_PATIENCE_MS)
          return this.finish(download, { failure: lossOf(download.read, answer) })
      }
      context.after('askForPieceAgain', download.backoff.next(), () => this.ask(download))
    })
  }

  private pieceIn({ entries }: Scanned, place: string): Uint8Array | undefined {
    return entries.find(({ batch }) => placeOf(batch.header) === place)?.batch.events[0]?.copyPayload()
  }

  private finish(download: Download, outcome: { payload: Uint8Array } | { failure: Failure }): void {
    if (this.downloads.delete(download)) this.context.emit({ type: 'piece', call: download.read.call, ...outcome })
  }
}

function lossOf({ domain, attachment, piece }: Read, { holdersAbsent, damaged }: Scanned): Failure {
  const cause = damaged
    ? "was lost to damage on its holders' disks"
    : holdersAbsent
      ? 'is only on peers that have not come back'
      : `has left the history of ${domain}, or its holders are lost or cut off`
  return {
    kind: 'gone',
    message: `the attachment is gone: piece ${piece + 1} of ${pieceCountOf(attachment.size)} ${cause}`,
  }
}
