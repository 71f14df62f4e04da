import { utf8 } from '@siftcast/schema'
import { concat } from 'uint8arrays/concat'
import type { BoundedMap } from '../core/bounded-map.js'
import type { Cryptography, Digest } from '../core/cryptography.js'
import { ProtocolError } from '../core/errors.js'
import type { NewEvent } from '../core/inputs.js'
import { WIRE_LIMITS } from '../core/settings.js'
import { own } from '../wire/bytes.js'
import * as wire from '../wire/generated/siftcast.js'
import { readEvents, writeEvents, type BatchEvent } from './event.js'
import { DIGEST_BYTES, MerkleTree, writeDigest } from './merkle.js'

export type BatchHeader = Readonly<wire.BatchHeader>

const SIGNATURE_PREFIX = utf8('siftcast batch 1\n')
const MAX_HEADER_BYTES = 2048
const SIGNATURE_BYTES = 64
/** What a decoded event takes beside its bytes. */
const EVENT_OVERHEAD_BYTES = 256
const NO_PROOF = new Uint8Array(0)

/** What all subsets of a batch share. */
interface Seal {
  header: BatchHeader
  headerBytes: Uint8Array
  signature: Uint8Array
  footprint: number
  /** Built when first needed, for a batch read back from a log. */
  tree: () => MerkleTree
}

/** Some or all of the events under one signature. One exists only if it was signed here or verified. */
export class Batch {
  readonly header: BatchHeader
  /** Names the publisher's run. With a sequence number, it is an event's id. */
  readonly source: string

  private constructor(
    private readonly seal: Seal,
    readonly events: readonly BatchEvent[],
    private encoded?: Uint8Array,
  ) {
    this.header = seal.header
    this.source = `${seal.header.publisher}/${seal.header.run}`
  }

  static sign(cryptography: Cryptography, fields: Omit<BatchHeader, 'count'>, newEvents: readonly NewEvent[]): Batch {
    const header = { ...fields, count: newEvents.length }
    const headerBytes = wire.BatchHeader.encode(header)
    const events = writeEvents(newEvents)
    const tree = new MerkleTree(cryptography.sha256, events.length, events, NO_PROOF)
    const signature = cryptography.sign(signedBytes(headerBytes, tree.root))
    const footprint = events.reduce((sum, event) => sum + event.bytes.length + EVENT_OVERHEAD_BYTES, 0)
    return new Batch({ header, headerBytes, signature, footprint, tree: () => tree }, events)
  }

  /** `checked` remembers good signatures, so that each costs once however many subsets of its batch come. */
  static verify(cryptography: Cryptography, bytes: Uint8Array, checked?: BoundedMap<Digest, true>): Batch {
    const batch = Batch.readTrusted(cryptography, bytes)
    if (batch.reach > WIRE_LIMITS.batchReach) throw new ProtocolError('a batch is too large')
    const { header, headerBytes, signature, tree } = batch.seal
    const signed = signedBytes(headerBytes, tree().root)
    const fingerprint = cryptography.sha256(concat([signed, signature]))
    if (checked?.get(fingerprint) === undefined) {
      if (!cryptography.verify(header.publisher, signed, signature)) throw new ProtocolError('a signature is wrong')
      checked?.set(fingerprint, true)
    }
    return batch
  }

  /** Only for the `bytes` of a batch that this peer has had before. */
  static readTrusted(cryptography: Cryptography, bytes: Uint8Array): Batch {
    const { header: headerBytes, signature, leaves, proof } = wire.Batch.decode(bytes)
    if (headerBytes.length > MAX_HEADER_BYTES || signature.length !== SIGNATURE_BYTES) {
      throw new ProtocolError('a batch is malformed')
    }
    const header = wire.BatchHeader.decode(headerBytes)
    if (
      header.count > WIRE_LIMITS.batchEvents ||
      !Number.isSafeInteger(header.first + header.count + header.timeMs) ||
      !/^[0-9a-f]{16}$/.test(header.run)
    ) {
      throw new ProtocolError("a batch's header is malformed")
    }
    const events = readEvents(leaves, header.count)
    let built: MerkleTree | undefined
    const tree = (): MerkleTree => (built ??= new MerkleTree(cryptography.sha256, header.count, events, proof))
    const footprint = bytes.length + events.length * EVENT_OVERHEAD_BYTES
    return new Batch({ header, headerBytes, signature, footprint, tree }, events, bytes)
  }

  get bytes(): Uint8Array {
    const { headerBytes, signature, tree } = this.seal
    return (this.encoded ??= wire.Batch.encode({
      header: own(headerBytes),
      signature: own(signature),
      leaves: joinLeaves(this.events),
      proof: own(this.events.length === this.header.count ? NO_PROOF : tree().proofOf(this.events)),
    }))
  }

  /** Close to `bytes.length`, without the cost of encoding. */
  get size(): number {
    return this.encoded?.length ?? this.events.reduce((sum, event) => sum + event.bytes.length, 256)
  }

  /** The memory that it keeps alive, which for a subset is that of the batch it was taken from. */
  get footprint(): number {
    return this.seal.footprint
  }

  /**
   * Its size, plus the hash that each event could leave in a proof. No subset has a greater reach, so a peer that
   * passes on part of what was within the limits cannot be made to break them.
   */
  get reach(): number {
    return this.size + this.events.length * DIGEST_BYTES
  }

  /** `events` are some of this batch's, in order. */
  subset(events: readonly BatchEvent[]): Batch {
    return events.length === this.events.length ? this : new Batch(this.seal, events)
  }
}

function signedBytes(headerBytes: Uint8Array, root: Digest): Uint8Array {
  const bytes = new Uint8Array(SIGNATURE_PREFIX.length + root.length + headerBytes.length)
  bytes.set(SIGNATURE_PREFIX)
  writeDigest(root, bytes, SIGNATURE_PREFIX.length)
  bytes.set(headerBytes, SIGNATURE_PREFIX.length + root.length)
  return bytes
}

function joinLeaves(events: readonly BatchEvent[]): Uint8Array<ArrayBuffer> {
  return own(concat(events.map((event) => event.bytes)))
}
