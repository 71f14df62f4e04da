import { admitEvent, dottedNameWarning, EventError, type AdmittedEvent } from '@siftcast/schema'
import { pipe } from 'it-pipe'
import type { IncomingMessage } from 'node:http'
import { raceSignal } from 'race-signal'
import type { BulkDomain } from '../../api/internal.js'
import { quote } from '../../base/input-errors.js'
import { FIRST_EVENTS } from '../../domain/advice.js'
import { JsonDocumentReader } from '../../input/json-document.js'
import { NdjsonReader } from '../../input/ndjson.js'
import { badRow, MAX_ROW_CHARS, type BadRow, type Row, type RowReader } from '../../input/rows.js'
import { decodeText, isDecoded } from '../../input/text.js'
import { markHandled } from '../../base/waiting.js'
import { type Exchange, jsonAnswer, send } from '../exchange.js'
import { HttpError, sendFailure } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'
import type { GatewayDomains } from './domains.js'
import { checkParameters } from './parameters.js'

const NDJSON_TYPE = /^application\/(x-)?(ndjson|jsonl|jsonlines)$/
/** With the types that clients send when they are told none, as `curl -d` does. */
const JSON_TYPE = /^(application\/([\w.-]+\+)?json|application\/(x-www-form-urlencoded|octet-stream)|text\/plain|)$/

function readerFor({ headers }: IncomingMessage): RowReader {
  if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new HttpError('ERR_MEDIA_TYPE', 'a compressed body is not read; send it without Content-Encoding')
  }
  const type = (headers['content-type'] ?? '').replace(/;.*/, '').trim().toLowerCase()
  if (NDJSON_TYPE.test(type)) return new NdjsonReader()
  if (JSON_TYPE.test(type)) return new JsonDocumentReader()
  throw new HttpError('ERR_MEDIA_TYPE', `${quote(type)} is not read; send application/json or application/x-ndjson`)
}

/** Stops at an abort, also while the client is silent, and leaves the connection open for the answer. */
async function* bodyOf(request: IncomingMessage, signal: AbortSignal): AsyncGenerator<Buffer> {
  const chunks = request.iterator({ destroyOnReturn: false }) as AsyncGenerator<Buffer, void>
  try {
    yield* { [Symbol.asyncIterator]: () => ({ next: () => raceSignal(chunks.next(), signal) }) }
  } finally {
    markHandled(chunks.return())
  }
}

/** The events of one request: sends the good ones, and keeps the account that the answer gives. */
class Upload {
  readonly account = { published: 0, refused: 0, rows: [] as { line: number; message: string }[] }
  /** Set if there are any. */
  warnings: string[] | undefined
  private admitted = 0
  private readonly failed = new AbortController()
  private readonly unsettled = new Set<Promise<unknown>>()
  /** Aborted, with the cause, when the network does not take some of the events. */
  readonly failure = this.failed.signal

  constructor(private readonly domain: BulkDomain) {}

  async sendAll(batches: AsyncIterable<Row[]>, signal: AbortSignal): Promise<void> {
    for await (const rows of batches) {
      this.send(rows)
      await raceSignal(this.domain.room(), signal)
    }
  }

  private send(rows: Row[]): void {
    const events = rows.flatMap((row) => this.admit(row) ?? [])
    if (events.length === 0) return
    const sending = this.domain
      .publishAdmitted(events)
      .then(() => (this.account.published += events.length))
      .catch((error: unknown) => this.failed.abort(error))
      .finally(() => this.unsettled.delete(sending))
    this.unsettled.add(sending)
  }

  async settled(): Promise<void> {
    await Promise.all(this.unsettled)
  }

  private admit(row: Row): AdmittedEvent | undefined {
    if (row.kind === 'bad') return this.refuse(row)
    if (!isDecoded(row.json)) return this.refuse(badRow(row.line, 'the text is not UTF-8; encode it so', row.element))
    try {
      const event = admitEvent(row.json, this.domain.schema)
      const warning = ++this.admitted <= FIRST_EVENTS ? dottedNameWarning(event.data, this.domain.schema) : undefined
      if (warning !== undefined) this.warnings ??= [warning]
      return event
    } catch (error) {
      if (!(error instanceof EventError)) throw error
      return this.refuse(badRow(row.line, error.message, row.element))
    }
  }

  private refuse({ line, reason }: BadRow): undefined {
    if (++this.account.refused <= HTTP_LIMITS.reportedRows) this.account.rows.push({ line, message: reason })
  }
}

/** `POST /domains/NAME/events`. The body is read only as fast as the network acknowledges its events. */
export class Intake {
  private unfinishedChars = 0

  constructor(private readonly domains: GatewayDomains) {}

  async serve({ request, response, query, signal }: Exchange, name: string): Promise<void> {
    checkParameters(query, [])
    const reader = readerFor(request)
    const upload = new Upload(await this.domains.open(name, signal))
    const { account } = upload
    try {
      const ended = AbortSignal.any([signal, upload.failure])
      await pipe(
        bodyOf(request, ended),
        (bytes) => decodeText(bytes, { name: 'the body', encoding: 'utf-8' }),
        (texts) => this.parse(texts, reader),
        (batches) => upload.sendAll(batches, ended),
      )
      await upload.settled()
      upload.failure.throwIfAborted()
      const [first] = account.rows
      if (first !== undefined) throw new EventError(`line ${first.line}: ${first.message}`)
      send(response, jsonAnswer({ published: account.published, warnings: upload.warnings }))
    } catch (error) {
      await upload.settled()
      sendFailure(response, error, { ...account, warnings: upload.warnings })
    }
  }

  /** Also counts the text of the unfinished row against the limit that all requests share. */
  private async *parse(texts: AsyncIterable<string>, reader: RowReader): AsyncGenerator<Row[]> {
    let heldChars = 0
    const hold = (chars: number): void => {
      this.unfinishedChars += chars - heldChars
      heldChars = chars
    }
    try {
      for await (const text of texts) {
        const rows = reader.push(text)
        hold(rows.length > 0 ? 0 : Math.min(heldChars + text.length, MAX_ROW_CHARS))
        if (rows.length === 0 && this.unfinishedChars > HTTP_LIMITS.unfinishedChars) {
          throw new HttpError('ERR_LIMIT', 'too many large events are arriving at once (unfinishedChars); try again')
        }
        yield rows
      }
      yield reader.end()
    } finally {
      hold(0)
    }
  }
}
