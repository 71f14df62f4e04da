import {
  checkDomainName,
  joinSchema,
  LIMITS,
  splitSchema,
  type History,
  type Index,
  type Schema,
  utf8,
} from '@siftcast/schema'
import { concat } from 'uint8arrays/concat'
import { shortHash, type Cryptography, type Digest } from '../base/cryptography.js'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import { SchemaBody, type FormerPublisher, type SignedSchema } from '../format/generated/siftcast.js'
import type { BatchHeader } from './batch.js'
import { indexIdOf } from './cell.js'

const SIGNATURE_PREFIX = utf8('siftcast schema 1\n')
const MAX_BODY_BYTES = 2 * LIMITS.schemaBytes

/** A schema as it is announced. One exists only if it was made here, or its owner's signature was checked. */
export class SchemaRecord {
  readonly schema: Schema
  readonly digest: Digest
  /** The schema's indices, by id. */
  readonly indices: ReadonlyMap<string, Index>
  private readonly publishers: ReadonlySet<string>
  private readonly former: readonly FormerPublisher[]
  private knownKeyIndex: string | undefined

  private constructor(
    private readonly cryptography: Cryptography,
    readonly signed: SignedSchema,
  ) {
    const body = SchemaBody.decode(signed.body)
    const schema = joinSchema(body)
    if (schema === undefined) throw new ProtocolError('a schema is malformed')
    this.schema = schema
    this.former = body.former
    this.digest = cryptography.sha256(signed.body)
    this.indices = new Map(this.schema.indices.map((index) => [indexIdOf(cryptography, index), index]))
    this.publishers = new Set(this.schema.publishers)
  }

  /** In an owned domain the caller must be the owner. The record remembers whom it removes from `previous`. */
  static create(
    cryptography: Cryptography,
    schema: Schema,
    previous: SchemaRecord | undefined,
    wallMs: number,
  ): SchemaRecord {
    const removed = (previous?.schema.publishers ?? []).map((publisher) => ({
      publisher,
      removedInVersion: schema.version,
      removedAtMs: Math.floor(wallMs),
    }))
    const former = [...(previous?.former ?? []), ...removed]
      .filter(({ publisher }) => !schema.publishers.includes(publisher))
      .slice(-WIRE_LIMITS.formerPublishers)
    const body = SchemaBody.encode({ ...splitSchema(schema), former })
    const signature = ownerOf(schema.name) === undefined ? [] : cryptography.sign(concat([SIGNATURE_PREFIX, body]))
    return new SchemaRecord(cryptography, { body, signature: new Uint8Array(signature) })
  }

  static verify(cryptography: Cryptography, { body, signature }: SignedSchema): SchemaRecord {
    if (body.length > MAX_BODY_BYTES || signature.length > 64) throw new ProtocolError('a schema is too large')
    // Copies, so that a kept record does not pin the frame that it came in.
    const record = new SchemaRecord(cryptography, { body: new Uint8Array(body), signature: new Uint8Array(signature) })
    const owner = ownerOf(record.domain)
    if (owner !== undefined && !cryptography.verify(owner, concat([SIGNATURE_PREFIX, body]), signature)) {
      throw new ProtocolError("a schema lacks its owner's signature")
    }
    return record
  }

  get domain(): string {
    return this.schema.name
  }

  get size(): number {
    return this.signed.body.length
  }

  /** The history that holders keep at this time. */
  keptHistory(_wallMs: number): History | undefined {
    return this.schema.history
  }

  /** The index id of the key cells, if the history has `latestBy`. */
  get keyIndex(): string | undefined {
    const latestBy = this.schema.history?.latestBy ?? []
    if (latestBy.length === 0) return undefined
    return (this.knownKeyIndex ??= shortHash(this.cryptography, `latestBy ${JSON.stringify(latestBy)}`))
  }

  /** Every peer ranks records alike, so all end up with the same one. */
  beats(other: SchemaRecord | undefined): boolean {
    if (other === undefined) return true
    const lead = this.schema.version - other.schema.version
    return lead === 0 ? this.digest < other.digest : lead > 0
  }

  lists(publisher: string): boolean {
    return this.publishers.has(publisher)
  }

  /** Whether the batch says that it was made while its publisher was still listed. */
  onceListed({ publisher, schemaVersion, timeMs }: BatchHeader): boolean {
    return this.former.some(
      (former) =>
        former.publisher === publisher &&
        schemaVersion < former.removedInVersion &&
        timeMs <= former.removedAtMs + LIMITS.clockSkewMs,
    )
  }
}

/** The best schema that a peer has per domain. Only `Schemas` can change it. */
export type KnownSchemas = ReadonlyMap<string, SchemaRecord>

export function ownerOf(domain: string): string | undefined {
  return domain.includes('@') ? checkDomainName(domain).owner : undefined
}

/** Events that were accepted before their publisher was removed stay valid. */
export function mayHavePublished(record: SchemaRecord | undefined, header: BatchHeader): boolean {
  return mayPublish(header.domain, record, header.publisher) || record?.onceListed(header) === true
}

export function mayPublish(domain: string, record: SchemaRecord | undefined, publisher: string): boolean {
  const owner = ownerOf(domain)
  return owner === undefined || owner === publisher || record?.lists(publisher) === true
}
