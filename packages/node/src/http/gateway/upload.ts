import type { NewEvent } from '@siftcast/multicast'
import { admitEvent, dottedNameWarning, EventError } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type { BulkDomain } from '../../api/internal.js'
import { InputError } from '../../base/input-errors.js'
import { FIRST_EVENTS } from '../../domain/advice.js'
import { openEnvelope } from '../../input/envelope.js'
import { badRow, type BadRow, type Row } from '../../input/rows.js'
import { isDecoded } from '../../input/text.js'
import { HTTP_LIMITS } from '../limits.js'
import type { BodyCheck, Progress, RowRange } from './idempotency.js'

/** Rows that are published together. */
interface Part extends RowRange {
  events: NewEvent[]
}

/** The events of one request: sends the good ones that no earlier request has, and keeps the account that the answer gives. */
export class Upload {
  private place = 0
  private admitted = 0
  /** What earlier requests left unacknowledged, and this one has yet to reach, in order. */
  private readonly toResend: RowRange[]
  private readonly failed = new AbortController()
  private readonly unsettled = new Set<Promise<unknown>>()
  /** Aborted, with the cause, when the network does not take some of the events. */
  readonly failure = this.failed.signal

  constructor(
    private readonly domain: BulkDomain,
    private readonly progress: Progress,
    private readonly options: { hasEnvelopes: boolean; check: BodyCheck | undefined },
  ) {
    this.toResend = progress.unacknowledged.splice(0).sort((a, b) => a.from - b.from)
  }

  async sendAll(batches: AsyncIterable<Row[]>, signal: AbortSignal): Promise<void> {
    // Also before the first, or each of many requests would add its events to a full queue.
    await raceSignal(this.domain.room(), signal)
    for await (const rows of batches) {
      for (const row of rows) this.options.check?.add(row)
      for (const part of this.partsOf(rows)) this.send(part)
      await raceSignal(this.domain.room(), signal)
    }
    this.options.check?.end()
  }

  /** Waits for the answers to all that was sent, after which the progress is up to date. */
  async finish(): Promise<void> {
    await Promise.all(this.unsettled)
    this.progress.unacknowledged.push(...this.toResend.splice(0))
    this.options.check?.record()
  }

  private partsOf(rows: Row[]): Part[] {
    const parts: Part[] = []
    for (const row of rows) {
      const place = this.place++
      const isNew = place >= this.progress.taken
      if (!isNew && !this.takeResend(place)) continue
      const event = this.admit(row)
      const last = parts.at(-1)
      if ('reason' in event) this.refuse(event)
      else if (last?.to === place) last.to = last.from + last.events.push(event)
      else parts.push({ from: place, to: place + 1, events: [event] })
    }
    return parts
  }

  private takeResend(place: number): boolean {
    const [next] = this.toResend
    if (next?.from !== place) return false
    if (++next.from === next.to) this.toResend.shift()
    return true
  }

  private send({ from, to, events }: Part): void {
    const { progress } = this
    const sending = this.domain
      .publishAdmitted(events)
      .then(() => (progress.account.published += to - from))
      .catch((error: unknown) => {
        progress.unacknowledged.push({ from, to })
        this.failed.abort(error)
      })
      .finally(() => this.unsettled.delete(sending))
    this.unsettled.add(sending)
  }

  private admit(row: Row): NewEvent | BadRow {
    if (row.kind === 'bad') return row
    if (!isDecoded(row.json)) return badRow(row.line, 'the text is not UTF-8; encode it so', row.element)
    const { schema } = this.domain
    try {
      const { json, payload }: Pick<NewEvent, 'json' | 'payload'> = this.options.hasEnvelopes
        ? openEnvelope(row.json)
        : row
      const event = admitEvent(json, schema, payload?.length)
      const warning = ++this.admitted <= FIRST_EVENTS ? dottedNameWarning(event.data, schema) : undefined
      if (warning !== undefined) this.progress.account.warnings ??= [warning]
      return payload === undefined ? event : { ...event, payload }
    } catch (error) {
      if (!(error instanceof EventError || error instanceof InputError)) throw error
      return badRow(row.line, error.message.replace('--meta takes', 'meta=true takes'), row.element)
    }
  }

  private refuse({ line, reason }: BadRow): void {
    const { account } = this.progress
    if (++account.refused <= HTTP_LIMITS.reportedRows) account.rows.push({ line, message: reason })
  }
}
