import {
  checkDomainName,
  DEFAULT_REPLICAS,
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
import { hide, noteOf, readNote, type HiddenHistory } from './hidden-history.js'

const SIGNATURE_PREFIX = utf8('siftcast schema 1\n')
const MAX_BODY_BYTES = 2 * LIMITS.schemaBytes

/** A schema as it is announced. One exists only if it was made here, or its owner's signature was checked. */
export class SchemaRecord {
  readonly schema: Schema
  readonly digest: Digest
  /** The schema's indices, by id. */
  readonly indices: ReadonlyMap<string, Index>
  /** It stays after its time, so that no peer that was away can start that time anew. */
  readonly hidden: HiddenHistory | undefined
  /** Differs between any two records of which one has news for the holder of the other. */
  readonly edition: string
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
    this.hidden = signed.hidden && readNote(signed.hidden)
    if (this.hidden && schema.history) throw new ProtocolError('a schema both keeps and hides history')
    this.edition = this.hidden === undefined ? this.digest : `${this.digest} hides`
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

  static verify(cryptography: Cryptography, { body, signature, hidden }: SignedSchema): SchemaRecord {
    if (body.length > MAX_BODY_BYTES || signature.length > 64 || (hidden?.history.length ?? 0) > LIMITS.schemaBytes)
      throw new ProtocolError('a schema is too large')
    // Copies, so that a kept record does not pin the frame that it came in.
    const copy = { body: new Uint8Array(body), signature: new Uint8Array(signature), ...(hidden && { hidden }) }
    const record = new SchemaRecord(cryptography, copy)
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
    return this.signed.body.length + (this.signed.hidden?.history.length ?? 0)
  }

  /** The history that holders keep at this time. */
  keptHistory(wallMs: number): History | undefined {
    return this.hidesHistory(wallMs) ? this.hidden?.history : this.schema.history
  }

  hidesHistory(wallMs: number): boolean {
    return this.hidden !== undefined && wallMs < this.hidden.untilMs
  }

  /** The index id of the key cells, if the history has `latestBy`, or had when it was hidden. */
  get keyIndex(): string | undefined {
    const latestBy = (this.schema.history ?? this.hidden?.history)?.latestBy ?? []
    if (latestBy.length === 0) return undefined
    return (this.knownKeyIndex ??= shortHash(this.cryptography, `latestBy ${JSON.stringify(latestBy)}`))
  }

  /**
   * This record as a peer keeps it in place of `previous`. What a peer saw dropped itself counts above another's word,
   * which is not signed. It needs no help from the announcer, whose release may know nothing of this.
   */
  succeeding(previous: SchemaRecord | undefined, wallMs: number): SchemaRecord {
    if (this.schema.history !== undefined) return this
    const dropped = previous?.schema.history
    const own = dropped === undefined ? previous?.hidden : hide(dropped, wallMs)
    const told = this.hidden && hide(this.hidden.history, wallMs, this.hidden.untilMs)
    // A version that this peer never saw may have had history again.
    const hidden = own !== undefined && wallMs < own.untilMs ? own : (told ?? own)
    return hidden === undefined ? this : new SchemaRecord(this.cryptography, { ...this.signed, hidden: noteOf(hidden) })
  }

  /** Every peer ranks records alike, so all end up with the same one. */
  beats(other: SchemaRecord | undefined): boolean {
    if (other === undefined) return true
    if (this.digest === other.digest) return this.hidden !== undefined && other.hidden === undefined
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

export function replicasOf(schemas: KnownSchemas, domain: string, { maxReplicas }: { maxReplicas: number }): number {
  return Math.min(schemas.get(domain)?.schema.replicas ?? DEFAULT_REPLICAS, maxReplicas)
}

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

/** Why the domain has no history to read or add to, if it has none. */
export function lackOfHistory(
  domain: string,
  record: SchemaRecord | undefined,
  wallMs: number,
): { kind: 'noHistory'; message: string } | undefined {
  const lack = (rest: string) => ({ kind: 'noHistory', message: `${domain} keeps no history${rest}` }) as const
  if (record === undefined) return lack(': no schema is announced for it; check the name, or publish with --history')
  if (record.hidesHistory(wallMs))
    return lack(` since version ${record.schema.version}; a higher version with "history" brings back what is hidden`)
  return record.schema.history ? undefined : lack('; add "history" to its schema, or publish with --history')
}

export function strangerTo(domain: string, publisher: string): string {
  return `${publisher} is not among the publishers of ${domain}; its owner can add it to the schema`
}
