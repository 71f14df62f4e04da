import { EventError } from '@siftcast/schema'
import { pipe } from 'it-pipe'
import type { IncomingMessage } from 'node:http'
import { raceSignal } from 'race-signal'
import { codeOf, quote } from '../../base/input-errors.js'
import { JsonDocumentReader } from '../../input/json-document.js'
import { NdjsonReader } from '../../input/ndjson.js'
import { MAX_ROW_CHARS, maxRowBytes, type Row, ROW_TOO_LONG, type RowReader } from '../../input/rows.js'
import { decodeText } from '../../input/text.js'
import { markHandled } from '../../base/waiting.js'
import { type Exchange, jsonAnswer, send } from '../exchange.js'
import { HttpError, sendFailure } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'
import type { GatewayDomains } from './domains.js'
import { BodyCheck, IdempotencyKeys, noProgress, type Progress } from './idempotency.js'
import { checkParameters, flagIn } from './parameters.js'
import { Upload } from './upload.js'

const NDJSON_TYPE = /^application\/(x-)?(ndjson|jsonl|jsonlines)$/
/** With the types that clients send when they are told none, as `curl -d` does. */
const JSON_TYPE = /^(application\/([\w.-]+\+)?json|application\/(x-www-form-urlencoded|octet-stream)|text\/plain|)$/

function readerFor({ headers }: IncomingMessage, hasEnvelopes: boolean): RowReader {
  if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new HttpError('ERR_MEDIA_TYPE', 'a compressed body is not read; send it without Content-Encoding')
  }
  const type = (headers['content-type'] ?? '').replace(/;.*/, '').trim().toLowerCase()
  if (NDJSON_TYPE.test(type)) return new NdjsonReader(maxRowBytes(hasEnvelopes))
  if (JSON_TYPE.test(type)) return new JsonDocumentReader(maxRowBytes(hasEnvelopes))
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

/** `POST /domains/NAME/events`. The body is read only as fast as the network acknowledges its events. */
export class Intake {
  private readonly keys = new IdempotencyKeys()
  private unfinishedChars = 0

  constructor(private readonly domains: GatewayDomains) {}

  async serve(exchange: Exchange, name: string): Promise<void> {
    const { request, query, signal } = exchange
    checkParameters(query, ['meta'])
    const hasEnvelopes = flagIn(query, 'meta')
    const reader = readerFor(request, hasEnvelopes)
    const domain = await this.domains.open(name, signal)
    const take = (progress: Progress, check?: BodyCheck): Promise<void> =>
      this.take(exchange, reader, new Upload(domain, progress, { hasEnvelopes, check }), progress)
    const key = request.headers['idempotency-key']
    if (key === undefined) return take(noProgress())
    const scope = `${name}\n${hasEnvelopes}`
    return this.keys.use({ scope, key: String(key), signal }, (progress) => take(progress, new BodyCheck(progress)))
  }

  private async take(exchange: Exchange, reader: RowReader, upload: Upload, { account }: Progress): Promise<void> {
    const { request, response, signal } = exchange
    try {
      const endless = new AbortController()
      const ended = AbortSignal.any([signal, upload.failure, endless.signal])
      await pipe(
        bodyOf(request, ended),
        (bytes) => decodeText(bytes, { name: 'the body', encoding: 'utf-8' }),
        (texts) => this.parse(texts, reader, endless),
        (batches) => upload.sendAll(batches, ended),
      ).finally(() => upload.finish())
      upload.failure.throwIfAborted()
      const [first] = account.rows
      if (first !== undefined) throw new EventError(`line ${first.line}: ${first.message}`)
      send(response, jsonAnswer({ published: account.published, warnings: account.warnings }))
    } catch (error) {
      // That account is of another body.
      sendFailure(response, error, codeOf(error) === 'ERR_IDEMPOTENCY_KEY' ? {} : account)
    }
  }

  /** Also counts the unfinished row against the limit that all requests share, and gives up on one that never ends. */
  private async *parse(
    texts: AsyncIterable<string>,
    reader: RowReader,
    endless: AbortController,
  ): AsyncGenerator<Row[]> {
    let heldChars = 0
    let skipping: NodeJS.Timeout | undefined
    const giveUpOn = ({ line }: Row): void =>
      endless.abort(new EventError(`line ${line}: ${ROW_TOO_LONG} and does not end, so nothing after it is read`))
    const hold = (chars: number): void => {
      this.unfinishedChars += chars - heldChars
      heldChars = chars
    }
    try {
      for await (const text of texts) {
        const rows = reader.push(text)
        hold(rows.length > 0 || reader.isSkipping === true ? 0 : Math.min(heldChars + text.length, MAX_ROW_CHARS))
        if (rows.length === 0 && this.unfinishedChars > HTTP_LIMITS.unfinishedChars) {
          throw new HttpError('ERR_LIMIT', 'too many large events are arriving at once (unfinishedChars); try again')
        }
        const last = rows.at(-1)
        if (last !== undefined || reader.isSkipping !== true) clearTimeout(skipping)
        yield rows
        if (last !== undefined && reader.isSkipping === true) skipping = setTimeout(giveUpOn, HTTP_LIMITS.skipMs, last)
      }
      yield reader.end()
    } finally {
      clearTimeout(skipping)
      hold(0)
    }
  }
}
