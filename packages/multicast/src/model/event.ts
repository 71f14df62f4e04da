import { LIMITS, parseEvent, type JsonObject } from '@siftcast/schema'
import { ProtocolError } from '../base/errors.js'
import type { Attachment } from '../format/generated/siftcast.js'
import { decodeFlatEvents, MAX_GROUP_BYTES } from './flat-events.js'
import type { Leaf } from './merkle.js'

/** A leaf starts with a zero, its place (2 bytes), its JSON's length (4), and its payload's length plus one (4). */
const PREFIX_BYTES = 11
/** Room for what encryption adds to a payload. */
const SEAL_BYTES = 64
/** Room for a full batch of small events. A new buffer for each would cost more in garbage collection than the writing. */
const SCRATCH_BYTES = 1024 * 1024
const MAX_KEPT_JSON_BYTES = 1024
/** A removal is this, and then the key's attributes as JSON. */
export const REMOVAL_MARK = '-'
let scratch: Uint8Array | undefined
const encoder = new TextEncoder()
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** An event that `admitEvent` has passed. */
export interface NewEvent {
  json: string
  data: JsonObject
  payload?: Uint8Array | undefined
  ttlMs?: number | undefined
  /** Its pieces are held already. */
  attachment?: Readonly<Attachment> | undefined
}

export function isRemoval({ json }: { json: string }): boolean {
  return json.startsWith(REMOVAL_MARK)
}

/** Only events that are alike may share a batch: its header has one `ttlMs` and `attachment`, and a root may refuse removals. */
export function areAlike(a: Omit<NewEvent, 'data'>, b: Omit<NewEvent, 'data'>): boolean {
  return a.ttlMs === b.ttlMs && a.attachment === b.attachment && isRemoval(a) === isRemoval(b)
}

/** One event of a batch. It is decoded only if a filter or a subscriber asks, which a mere holder never does. */
export class BatchEvent implements Leaf {
  /** Its key under that `latestBy`. One peer may need it as a home root, as a key cell's root and as a holder. */
  key: string | undefined
  keyedBy: string | undefined
  private text: string | undefined
  private parsed: JsonObject | undefined

  constructor(
    readonly place: number,
    /** All the leaves of its batch. A view of only its own would take more memory than the rest of this object. */
    private readonly leaves: Uint8Array,
    private readonly start: number,
    readonly size: number,
    private readonly jsonBytes: number,
    private readonly hasPayload: boolean,
  ) {}

  /** Only saves time, for a caller that will ask each of these for its data. They are some of one batch's, in order. */
  static decodeAhead(events: readonly BatchEvent[]): void {
    for (let from = 0, first = events[0]; first !== undefined; first = events[from]) {
      const starts: number[] = []
      let size = 0
      for (let next = events[from]; next?.start === first.start + size; next = events[from + starts.length]) {
        if (next.text !== undefined || next.hasPayload || size + next.size > MAX_GROUP_BYTES) break
        starts.push(size + PREFIX_BYTES)
        size += next.size
      }
      if (starts.length < 2) return
      const flat = decodeFlatEvents(first.leaves.subarray(first.start, first.start + size), starts, PREFIX_BYTES)
      if (flat === undefined) return
      for (let at = 0; at < starts.length; at++) events[from++]?.fill(flat.texts[at], flat.values[at])
    }
  }

  get bytes(): Uint8Array {
    return this.leaves.subarray(this.start, this.start + this.size)
  }

  /** Told from its first byte, since a text that is decoded alone keeps its neighbours from being decoded together. */
  get isRemoval(): boolean {
    return this.jsonBytes > 0 && this.leaves[this.start + PREFIX_BYTES] === REMOVAL_MARK.charCodeAt(0)
  }

  get json(): string {
    const start = this.start + PREFIX_BYTES
    try {
      return (this.text ??= decoder.decode(this.leaves.subarray(start, start + this.jsonBytes)))
    } catch {
      return (this.text = '')
    }
  }

  /** Undefined if the publisher signed something other than one line of JSON. Such an event reaches no one. */
  get data(): JsonObject | undefined {
    return (this.parsed ??= this.isRemoval ? undefined : parseEvent(this.json))
  }

  /** The key that it removes, if it is a removal. Those are no JSON, so they reach no subscriber of any release. */
  get removed(): { json: string; data: JsonObject } | undefined {
    if (!this.isRemoval) return undefined
    const json = this.json.slice(REMOVAL_MARK.length)
    const data = parseEvent(json)
    return data && { json, data }
  }

  /** Gives the parsed object away, so that an application that changes it affects no one else. */
  takeData(): JsonObject | undefined {
    const { data } = this
    this.parsed = undefined
    return data
  }

  /** For one that is kept for long, and counted by its bytes alone. A small one would only be decoded twice. */
  dropDecoded(): void {
    if (this.jsonBytes > MAX_KEPT_JSON_BYTES) this.fill(undefined, undefined)
  }

  copyPayload(): Uint8Array | undefined {
    const { leaves, start } = this
    return this.hasPayload ? leaves.slice(start + PREFIX_BYTES + this.jsonBytes, start + this.size) : undefined
  }

  private fill(text: string | undefined, parsed: JsonObject | undefined): void {
    this.text = text
    this.parsed = parsed
  }
}

/** The leaves end to end, and each alone. They hold only until the next call, which uses the same memory. */
export function writeEvents(events: readonly NewEvent[]): { leaves: Uint8Array; each: Uint8Array[] } {
  let room = 0
  // One UTF-16 unit takes at most three bytes.
  for (const { json, payload } of events) room += PREFIX_BYTES + 3 * json.length + (payload?.length ?? 0)
  const bytes = room <= SCRATCH_BYTES ? (scratch ??= new Uint8Array(SCRATCH_BYTES)) : new Uint8Array(room)
  const view = new DataView(bytes.buffer)
  let end = 0
  const each = events.map(({ json, payload }, place) => {
    const start = end
    const jsonBytes = encoder.encodeInto(json, bytes.subarray(start + PREFIX_BYTES)).written
    bytes[start] = 0
    view.setUint16(start + 1, place)
    view.setUint32(start + 3, jsonBytes)
    view.setUint32(start + 7, payload === undefined ? 0 : payload.length + 1)
    end += PREFIX_BYTES + jsonBytes
    if (payload !== undefined) bytes.set(payload, end)
    end += payload?.length ?? 0
    return bytes.subarray(start, end)
  })
  return { leaves: bytes.subarray(0, end), each }
}

export function readEvents(leaves: Uint8Array, count: number): BatchEvent[] {
  const events: BatchEvent[] = []
  countEvents(leaves, count, events)
  return events
}

/** Checks the form of `leaves`, from a batch of `count`, and counts them. It makes objects only to fill `events`. */
export function countEvents(leaves: Uint8Array, count: number, events?: BatchEvent[]): number {
  // A plain view: Node's Buffer is slow to take views of, and its `slice` makes no copy.
  const bytes = new Uint8Array(leaves.buffer, leaves.byteOffset, leaves.length)
  const view = new DataView(leaves.buffer, leaves.byteOffset, leaves.length)
  let found = 0
  let lastPlace = -1
  for (let start = 0; start < bytes.length;) {
    if (start + PREFIX_BYTES > bytes.length || bytes[start] !== 0) throw new ProtocolError('an event is malformed')
    const place = view.getUint16(start + 1)
    const jsonBytes = view.getUint32(start + 3)
    const payloadMark = view.getUint32(start + 7)
    const size = jsonBytes + Math.max(0, payloadMark - 1)
    const end = start + PREFIX_BYTES + size
    if (place <= lastPlace || place >= count || end > bytes.length) throw new ProtocolError('an event is malformed')
    if (size > LIMITS.eventBytes + SEAL_BYTES) throw new ProtocolError('an event is too large')
    events?.push(new BatchEvent(place, bytes, start, end - start, jsonBytes, payloadMark > 0))
    found++
    lastPlace = place
    start = end
  }
  if (found === 0) throw new ProtocolError('a batch is empty')
  return found
}
