import type { Writable } from 'node:stream'
import { raceSignal } from 'race-signal'
import type { SiftcastEvent, ViewChange } from '../api/domain.js'
import { codeOf } from '../base/input-errors.js'
import { type Layout, type LayoutOptions, ndjsonLayout } from './layout.js'

/** Each is loaded when it is asked for, because its library would slow the start of every command. */
export const LAYOUTS = {
  ndjson: () => Promise.resolve(ndjsonLayout),
  csv: async () => (await import('./csv.js')).csvLayout,
  table: async () => (await import('./table.js')).tableLayout,
}

/** With the file that its attachment was saved in. */
export type SavedEvent = SiftcastEvent & { readonly file?: string | undefined }
/** An event from the network, or from a line of a file. */
type PlainEvent = SavedEvent | { readonly json: string; readonly line: number }
export type OutputEvent = PlainEvent | ViewChange

export interface EventWriterInit extends Omit<LayoutOptions, 'isTerminal'> {
  readonly layout: (options: LayoutOptions) => Layout
  readonly meta: boolean
  /** Adds each event's cursor to what `meta` prints. */
  readonly cursor?: boolean
  /** It is given the changes of a view. */
  readonly changes?: boolean | undefined
  /** Whether events are written as soon as the process is idle. Otherwise they wait for `flush`. */
  readonly live: boolean
  /** Ends any wait for the reader, which then throws the signal's reason. */
  readonly signal?: AbortSignal
}

const MAX_BUFFERED_CHARS = 256 * 1024
/** `PIPE_BUF`: a pipe takes a write of up to this size whole, or not at all. */
const ATOMIC_WRITE_BYTES = process.platform === 'linux' ? 4096 : 512
const READER_GONE = new Set(['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED'])

/** Prints events, many in one write. */
export class EventWriter {
  readonly #layout: Layout
  readonly #closing = new AbortController()
  #waiting: string[] = []
  #unwrittenChars = 0
  #lastWrite: Promise<void> = Promise.resolve()
  #idleWrite: NodeJS.Immediate | undefined
  #failure: Error | undefined

  constructor(
    private readonly stream: Writable & { readonly isTTY?: boolean },
    private readonly init: EventWriterInit,
  ) {
    const nested = (): string[] => init.columns().map((column) => `data.${column}`)
    this.#layout = init.layout({
      columns: init.changes === true ? () => ['type', ...nested()] : init.meta ? nested : init.columns,
      isTerminal: stream.isTTY === true,
      bom: init.bom,
      warn: init.warn,
    })
    stream.on('error', (error) => this.#close(error))
  }

  /** Aborts when nothing more can be written, as after `| head -1`. Later events are dropped. */
  get closed(): AbortSignal {
    return this.#closing.signal
  }

  /** Takes an event. When it returns false, the caller must await `flush` before it pushes more. */
  push(event: OutputEvent): boolean {
    if (this.closed.aborted) return false
    const json = this.#jsonOf(event)
    this.#waiting.push(json)
    this.#unwrittenChars += json.length
    if (this.init.live) this.#idleWrite ??= setImmediate(() => this.#write())
    return this.#unwrittenChars < MAX_BUFFERED_CHARS
  }

  /** The end of a pipeline, which it holds back while the reader is slow. False if the reader went midway. */
  async writeAll(batches: AsyncIterable<readonly OutputEvent[]> | OutputEvent[][]): Promise<boolean> {
    for await (const events of batches) {
      for (const event of events) if (!this.push(event) && !(await this.flush())) return false
    }
    return true
  }

  /**
   * Writes events in pieces that a pipe cannot take in part, and yields the number of events in each once it is taken.
   * So the caller knows just what a reader has been given, even if that reader stalls. It ends early if the reader goes.
   */
  async *writeCounting(events: readonly OutputEvent[]): AsyncGenerator<number> {
    if (events.length === 0 || !(await this.flush())) return
    const records = this.#layout(events.map((event) => this.#jsonOf(event)))
    for (const piece of piecesOf(records, ATOMIC_WRITE_BYTES, (record) => Buffer.byteLength(record))) {
      this.#send(() => [piece], 0)
      if (!(await this.flush())) return
      yield piece.length
    }
  }

  /** Resolves true once the system has taken every event pushed so far, and false if the reader has gone. */
  async flush(): Promise<boolean> {
    this.#write()
    await raceSignal(this.#lastWrite, this.init.signal)
    if (this.#failure !== undefined) throw this.#failure
    return !this.closed.aborted
  }

  #jsonOf(event: OutputEvent): string {
    const { meta, cursor = false } = this.init
    if (!('event' in event)) return meta ? envelopeOf(event, cursor) : event.json
    const rest = meta ? envelopeOf(event.event, cursor).slice(1) : `"data":${event.event.json}}`
    return `{"type":"${event.type}",${rest}`
  }

  #write(): void {
    clearImmediate(this.#idleWrite)
    this.#idleWrite = undefined
    const events = this.#waiting
    if (events.length === 0 || this.closed.aborted) return
    this.#waiting = []
    const chars = events.reduce((sum, json) => sum + json.length, 0)
    this.#send(() => piecesOf(this.#layout(events), 2 * MAX_BUFFERED_CHARS, ({ length }) => length), chars)
  }

  /** Each piece is made only when the system has taken the one before. */
  #send(pieces: () => Iterable<string[]>, chars: number): void {
    const writeEach = async (): Promise<void> => {
      for (const piece of pieces()) {
        if (this.closed.aborted) break
        await new Promise<void>((resolve, reject) =>
          this.stream.write(piece.join(''), (error) => (error ? reject(error) : resolve())),
        )
      }
      this.#unwrittenChars -= chars
    }
    this.#lastWrite = this.#lastWrite.then(writeEach).catch((error: unknown) => this.#close(error as Error))
  }

  #close(error: Error): void {
    if (this.closed.aborted) return
    this.#failure = outputFailure(error)
    this.#closing.abort()
  }
}

/** What to report of a failed write: nothing if the reader has gone, as after `| head -1`. */
export function outputFailure(error: Error): Error | undefined {
  return READER_GONE.has(codeOf(error) ?? '') ? undefined : new Error(`cannot write the output: ${error.message}`)
}

/** A record that is over the size is a piece of its own. */
function* piecesOf(
  records: Iterable<string>,
  maxSize: number,
  sizeOf: (record: string) => number,
): Generator<string[]> {
  let piece: string[] = []
  let size = 0
  for (const record of records) {
    const recordSize = sizeOf(record)
    if (piece.length > 0 && size + recordSize > maxSize) {
      yield piece
      piece = []
      size = 0
    }
    piece.push(record)
    size += recordSize
  }
  yield piece
}

export function envelopeOf(event: PlainEvent, withCursor = false): string {
  if ('line' in event) return `{"line":${event.line},"data":${event.json}}`
  const { id, publisher, time, json, payload } = event
  const base64 = payload === undefined ? null : Buffer.from(payload).toString('base64')
  const cursor = withCursor ? event.cursor : undefined
  const attachment = event.attachment && { size: event.attachment.size, file: event.file }
  const attempt = 'attempt' in event ? event.attempt : undefined
  return `${JSON.stringify({ id, publisher, time, cursor, attempt, attachment }).slice(0, -1)},"data":${json},"payload":${JSON.stringify(base64)}}`
}
