import { pieceCountOf, WIRE_LIMITS, type Attachment as Reference, type NewEvent } from '@siftcast/multicast'
import { EventError, formatBytes } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type { AbortOptions, Attachment, AttachmentSource } from '../api/domain.js'
import { AttachmentGoneError, KeyFileError, UsageError } from '../api/errors.js'
import { markHandled } from '../base/waiting.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'
import type { DomainContext } from './context.js'

const { pieceBytes, attachmentBytes } = WIRE_LIMITS
/** The pieces that one stream asks for ahead of its reader. */
const READ_AHEAD = 16
/** An upload that is larger or slower may have outlasted its own first pieces. */
const UNCHECKED = { pieces: 16, durationMs: 60_000 }
const SOURCES = 'bytes, an async iterable of them, or a Blob'

type Chunks = AsyncIterable<unknown> | Iterable<unknown>

/** Cuts one domain's attachments into pieces and puts them together again. With a payload key, each piece is sealed. */
export class Attachments {
  readonly #peer: DomainContext
  readonly #cipher: PayloadCipher | undefined

  constructor(
    peer: DomainContext,
    private readonly domain: string,
    cipher: PayloadCipher | undefined,
  ) {
    this.#peer = peer
    this.#cipher = cipher
  }

  /** Resolves once all pieces are held. */
  async upload(source: AttachmentSource, event: NewEvent, signal: AbortSignal | undefined): Promise<Reference> {
    const { domain } = this
    const { domains, signerId } = this.#peer
    const { statedSize, open } = sourceOf(source)
    checkSize(statedSize ?? 0)
    const startedMs = performance.now()
    const begun = { ...(await domains.attach(domain)), isSealed: this.#cipher !== undefined }
    const failure = new AbortController()
    const stored: Promise<unknown>[] = []
    let size = 0
    for await (const bytes of piecesOf(open())) {
      checkSize((size += bytes.length))
      for (const each of [signal, failure.signal]) each?.throwIfAborted()
      const piece = stored.length
      const attachment = { ...begun, size: Math.max(size, statedSize ?? 0) }
      const payload = this.#cipher?.seal(signerId, labelOf(begun, piece), bytes) ?? bytes
      const { held } = await domains.storePiece({ domain, attachment, event, piece, payload })
      stored.push(held.catch((error: unknown) => failure.abort(error)))
    }
    await Promise.all(stored)
    failure.signal.throwIfAborted()
    if (size !== (statedSize ?? size))
      throw new EventError(
        `the attachment was to have ${statedSize ?? 0} bytes, and had ${size}; did it change meanwhile?`,
      )
    const attachment = { ...begun, size, stripes: begun.stripes.slice(0, stored.length) }
    if (stored.length > UNCHECKED.pieces || performance.now() - startedMs > UNCHECKED.durationMs)
      await this.#check(attachment)
    return attachment
  }

  readonly open = (publisher: string, attachment: Reference): Attachment => ({
    size: attachment.size,
    stream: (options = {}) => this.#stream(publisher, attachment, options),
  })

  /** Each cell drops its oldest pieces first. */
  async #check(attachment: Reference): Promise<void> {
    try {
      await Promise.all(
        Array.from(attachment.stripes, (_, piece) => this.#read(this.#peer.signerId, attachment, piece)),
      )
    } catch (cause) {
      if (!(cause instanceof AttachmentGoneError)) throw cause
      const remedy = "raise the history's bytes or age, or the holders' maxHistoryBytes, or add full peers"
      throw new AttachmentGoneError(
        `the start of the attachment left ${this.domain} before its end was there; ${remedy}`,
        { cause },
      )
    }
  }

  async *#stream(publisher: string, attachment: Reference, options: AbortOptions): AsyncGenerator<Uint8Array> {
    this.#peer.config.checkOptions('stream', options)
    if (attachment.isSealed !== (this.#cipher !== undefined)) {
      const remedy = attachment.isSealed
        ? 'is encrypted; give the payload key'
        : 'is not encrypted; read it with no payload key'
      throw new KeyFileError(`the attachment from ${publisher} ${remedy}`)
    }
    const count = pieceCountOf(attachment.size)
    const ahead: Promise<Uint8Array>[] = []
    for (let piece = 0; piece < count; piece++) {
      options.signal?.throwIfAborted()
      while (ahead.length < Math.min(READ_AHEAD, count - piece)) {
        const reading = this.#read(publisher, attachment, piece + ahead.length)
        markHandled(reading)
        ahead.push(reading)
      }
      for (const reading of ahead.splice(0, 1)) yield await raceSignal(reading, options.signal)
    }
  }

  async #read(publisher: string, attachment: Reference, piece: number): Promise<Uint8Array> {
    const stored = await this.#peer.domains.readPiece({ domain: this.domain, publisher, attachment, piece })
    const bytes = this.#cipher === undefined ? stored : this.#cipher.open(publisher, labelOf(attachment, piece), stored)
    if (bytes === undefined)
      throw new KeyFileError(`the payload key does not open the attachment from ${publisher}; use the publisher's key`)
    if (bytes.length === Math.min(pieceBytes, attachment.size - piece * pieceBytes)) return bytes
    throw new AttachmentGoneError(
      `the attachment from ${publisher} is malformed: piece ${piece + 1} has the wrong length`,
    )
  }
}

/** Stands in the place of an event's JSON, which it cannot be taken for. */
function labelOf({ id }: Reference, piece: number): string {
  return `piece ${id} ${piece}`
}

function checkSize(size: number): void {
  if (size <= attachmentBytes) return
  throw new EventError(
    `the attachment is over the limit of ${formatBytes(attachmentBytes)} (attachmentBytes); send it in parts`,
  )
}

/** Plain JavaScript may give anything. */
function sourceOf(source: AttachmentSource): { statedSize: number | undefined; open: () => Chunks } {
  if (source instanceof Uint8Array) return { statedSize: source.length, open: () => [source] }
  if (Symbol.asyncIterator in Object(source)) return { statedSize: undefined, open: () => source as Chunks }
  const { size, stream } = Object(source) as Partial<Attachment>
  if (typeof size !== 'number' || typeof stream !== 'function') throw new UsageError(`an attachment must be ${SOURCES}`)
  return { statedSize: size, open: () => stream.call(source) }
}

/** Each is a copy, so the source may use its buffer again. */
async function* piecesOf(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let piece = new Uint8Array(pieceBytes)
  let filled = 0
  for await (const chunk of chunks) {
    if (!(chunk instanceof Uint8Array))
      throw new UsageError(`an attachment must be ${SOURCES}; encode text with TextEncoder`)
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + pieceBytes - filled)
      piece.set(part, filled)
      at += part.length
      if ((filled += part.length) < pieceBytes) continue
      yield piece
      ;[piece, filled] = [new Uint8Array(pieceBytes), 0]
    }
  }
  if (filled > 0) yield piece.subarray(0, filled)
}
