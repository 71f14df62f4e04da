import type { JsonObject } from '@siftcast/schema'

export interface AbortOptions {
  /** Ends the wait, and the call rejects with the signal's reason. */
  signal?: AbortSignal | undefined
}

/** Bytes that stay with their holders until they are read. */
export interface Attachment {
  readonly size: number
  /** Gives all the bytes, each piece verified, or throws. Each call reads them anew. */
  stream(options?: AbortOptions): AsyncIterable<Uint8Array>
}

export interface SiftcastEvent<Data = JsonObject> {
  /** Opaque, and the same for every subscriber. */
  readonly id: string
  /** The peer id whose signature was verified. */
  readonly publisher: string
  /** Epoch milliseconds by the publisher's clock. */
  readonly time: number
  readonly data: Data
  /** The text that was signed. */
  readonly json: string
  readonly payload: Uint8Array | undefined
  /** Opaque: its place in the order of `fetch`, for `before` and `after` on any peer. Every delivered event has one. */
  readonly cursor?: string | undefined
  /** The version of the schema that it was published under, if there was one. */
  readonly schemaVersion?: number | undefined
  readonly attachment?: Attachment | undefined
}

/** A notice that a subscription may have missed events. */
export interface Gap {
  readonly reason: string
}
