import { utf8, type Cache } from '@siftcast/schema'
import { concat } from 'uint8arrays/concat'
import { equals } from 'uint8arrays/equals'
import type { Cryptography, Digest } from '../base/cryptography.js'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import * as wire from '../format/generated/siftcast.js'
import { GROUPS_INDEX, PIECE_CELLS, PIECES_INDEX, type Cell } from './cell.js'
import { countEvents, readEvents, writeEvents, type BatchEvent, type NewEvent } from './event.js'
import { bytesOfDigest, DIGEST_BYTES, MerkleTree, readDigest, rootOf } from './merkle.js'

export type BatchHeader = Readonly<wire.BatchHeader>
/** With the publisher, the id of a batch's first event. */
export type BatchId = Pick<BatchHeader, 'run' | 'first'>

export type Attachment = Readonly<wire.Attachment>

/** In the order of their numbers in a header. What is signed for one is worthless for another, to the first release too. */
const PURPOSES = ['batch', 'request', 'reply', 'piece', 'group call', 'checkpoint'] as const
export type Purpose = (typeof PURPOSES)[number]
const SIGNATURE_PREFIXES = PURPOSES.map((purpose) => utf8(`siftcast ${purpose} 1\n`))

/** Where an entry lies in a domain's home logs. */
export interface Spot {
  readonly home: number
  readonly epoch: string
  readonly position: number
}

/** What a reader has learnt of a batch from the entry that it came in. */
export interface Provenance {
  /** When a root took it, by this peer's monotonic clock. */
  readonly takenMs: number
  readonly spot?: Spot | undefined
  /** Its place in the total order, and whether later roots went on without it. */
  readonly turn?: number | undefined
  readonly isLate?: boolean | undefined
}

const RUN = /^[0-9a-f]{16}$/
const MAX_HEADER_BYTES = 2048
const SIGNATURE_BYTES = 64
/** What a decoded event takes beside its bytes. */
const EVENT_OVERHEAD_BYTES = 256
const NO_PROOF = new Uint8Array(0)
/** With fewer events, the tree is too quick to check for a digest to be worth its bytes. */
const MIN_EVENTS_FOR_DIGEST = 16

/** A batch as it was signed or as it came, which all its subsets share. */
interface Seal {
  header: BatchHeader
  /** The encoded batch, and its fields. */
  bytes: Uint8Array
  fields: wire.Batch
  footprint: number
  /** Built when first needed, which for a batch that stays whole may be never. */
  tree: () => MerkleTree
}

/** Some or all of the events under one signature. One exists only if it was signed here or verified. */
export class Batch {
  readonly header: BatchHeader
  /** Names the publisher's run. With a sequence number, it is an event's id. */
  readonly source: string

  private constructor(
    private readonly seal: Seal,
    /** The number of its `events`. */
    readonly length: number,
    private decoded: readonly BatchEvent[] | undefined,
    private encoded: Uint8Array | undefined,
    readonly provenance?: Provenance,
  ) {
    this.header = seal.header
    this.source = `${seal.header.publisher}/${seal.header.run}`
  }

  static sign(
    cryptography: Cryptography,
    given: Omit<BatchHeader, 'count' | 'digest' | 'purpose'>,
    newEvents: readonly NewEvent[],
    purpose: Purpose = 'batch',
  ): Batch {
    const { leaves, each } = writeEvents(newEvents)
    const header: wire.BatchHeader = { ...given, count: each.length }
    if (purpose !== 'batch') header.purpose = PURPOSES.indexOf(purpose)
    if (each.length >= MIN_EVENTS_FOR_DIGEST) header.digest = bytesOfDigest(cryptography.sha256(leaves))
    const headerBytes = wire.BatchHeader.encode(header)
    const root = rootOf(cryptography.sha256, each)
    const bytes = wire.Batch.encode({
      header: own(headerBytes),
      signature: own(cryptography.sign(signedBytes(header, headerBytes, root))),
      leaves: own(leaves),
      proof: NO_PROOF,
      root: header.digest && bytesOfDigest(root),
    })
    // Only the bytes wait for the acknowledgement, so the events' objects die young.
    return Batch.of(cryptography, bytes, wire.Batch.decode(bytes), header, each.length)
  }

  /** `checked` remembers good signatures, so that each costs once however many subsets of its batch come. */
  static verify(cryptography: Cryptography, bytes: Uint8Array, checked?: Cache<true>): Batch {
    const batch = Batch.readTrusted(cryptography, bytes)
    if (batch.reach > WIRE_LIMITS.batchReach) throw new ProtocolError('a batch is too large')
    const { header, fields, tree } = batch.seal
    if (fields.root !== undefined) {
      const isWhole = batch.length === header.count && fields.proof.length === 0 && fields.root.length === DIGEST_BYTES
      if (!isWhole || header.digest === undefined) throw new ProtocolError('a batch is malformed')
      if (!equals(header.digest, bytesOfDigest(cryptography.sha256(fields.leaves))))
        throw new ProtocolError('the events are not those that the signature is for')
    }
    const signed = signedBytes(
      header,
      fields.header,
      fields.root === undefined ? tree().root : readDigest(fields.root, 0),
    )
    const fingerprint = cryptography.sha256(concat([signed, fields.signature]))
    if (checked?.get(fingerprint) === undefined) {
      if (!cryptography.verify(header.publisher, signed, fields.signature))
        throw new ProtocolError('a signature is wrong')
      checked?.set(fingerprint, true)
    }
    return batch
  }

  /** Only for the `bytes` of a batch that this peer has had before. */
  static readTrusted(cryptography: Cryptography, bytes: Uint8Array): Batch {
    const fields = wire.Batch.decode(bytes)
    if (fields.header.length > MAX_HEADER_BYTES || fields.signature.length !== SIGNATURE_BYTES) {
      throw new ProtocolError('a batch is malformed')
    }
    const header = wire.BatchHeader.decode(fields.header)
    if (
      header.count > WIRE_LIMITS.batchEvents ||
      !Number.isSafeInteger(header.first + header.count + header.timeMs) ||
      !RUN.test(header.run) ||
      !isWellFormed(header)
    ) {
      throw new ProtocolError("a batch's header is malformed")
    }
    return Batch.of(cryptography, bytes, fields, header, countEvents(fields.leaves, header.count))
  }

  private static of(
    cryptography: Cryptography,
    bytes: Uint8Array,
    fields: wire.Batch,
    header: BatchHeader,
    length: number,
  ): Batch {
    let built: MerkleTree | undefined
    const tree = (): MerkleTree =>
      (built ??= new MerkleTree(cryptography.sha256, header.count, batch.events, fields.proof))
    const footprint = bytes.length + length * EVENT_OVERHEAD_BYTES
    const batch: Batch = new Batch({ header, bytes, fields, footprint, tree }, length, undefined, bytes)
    return batch
  }

  /** A peer that only holds a batch, or passes it on whole, never asks for these. */
  get events(): readonly BatchEvent[] {
    return (this.decoded ??= readEvents(this.seal.fields.leaves, this.header.count))
  }

  get purpose(): Purpose {
    return PURPOSES[this.header.purpose ?? 0] ?? 'batch'
  }

  /** When its `ttlMs` is up, by this peer's monotonic clock. Only a reader knows. */
  get expiresMs(): number | undefined {
    const { ttlMs } = this.header
    return ttlMs === undefined || this.provenance === undefined ? undefined : this.provenance.takenMs + ttlMs
  }

  /** Its events are removals. A publisher does not mix those with others. */
  get removes(): boolean {
    return this.events[0]?.isRemoval === true
  }

  get bytes(): Uint8Array {
    return (this.encoded ??= this.encodeSubset())
  }

  /** Close to `bytes.length`, without the cost of encoding. */
  get size(): number {
    return this.encoded?.length ?? this.events.reduce((sum, event) => sum + event.size, 256)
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
    return this.size + this.length * DIGEST_BYTES
  }

  /** `events` are some of this batch's, in order. */
  subset(events: readonly BatchEvent[]): Batch {
    return events.length === this.length
      ? this
      : new Batch(this.seal, events.length, events, undefined, this.provenance)
  }

  /** The same batch, for a reader. */
  withProvenance(provenance: Provenance): Batch {
    return new Batch(this.seal, this.length, this.events, this.encoded, provenance)
  }

  private encodeSubset(): Uint8Array {
    const { bytes, fields, tree } = this.seal
    // The publisher signed a false root, so no part can be proved. The whole still verifies, and this peer is not blamed.
    if (fields.root !== undefined && readDigest(fields.root, 0) !== tree().root) return bytes
    const { header, signature } = fields
    const leaves = own(concat(this.events.map((event) => event.bytes)))
    return wire.Batch.encode({ header, signature, leaves, proof: own(tree().proofOf(this.events)) })
  }
}

/** The same for a batch, any part of it, and a resend. */
export function nameOfBatch({ source, header }: Batch): string {
  return `${source}/${header.first}/${header.count}`
}

/** That of the batches in a cell's log. */
export function purposeIn({ index }: Cell): Purpose {
  return index === PIECES_INDEX ? 'piece' : index === GROUPS_INDEX ? 'checkpoint' : 'batch'
}

function signedBytes({ purpose = 0 }: BatchHeader, headerBytes: Uint8Array, root: Digest): Uint8Array {
  return concat([SIGNATURE_PREFIXES[purpose] ?? NO_PROOF, bytesOfDigest(root), headerBytes])
}

function isWellFormed({ purpose = 0, count, attachment }: BatchHeader): boolean {
  if (purpose >= PURPOSES.length || (count !== 1 && (purpose !== 0 || attachment !== undefined))) return false
  if (attachment === undefined) return true
  const { id, timeMs, size, stripes } = attachment
  const hasCells = (size === 0 || stripes.length > 0) && stripes.every((number) => number < PIECE_CELLS)
  return RUN.test(id) && Number.isSafeInteger(timeMs) && size <= WIRE_LIMITS.attachmentBytes && hasCells
}

/** The generated codecs ask for bytes that are not in shared memory, which ours never are. */
export function own(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return bytes as Uint8Array<ArrayBuffer>
}
