import { utf8, utf8Length } from '@siftcast/schema'
import { concat } from 'uint8arrays/concat'
import type { Cryptography, Digest } from '../base/cryptography.js'
import { WIRE_LIMITS } from '../base/settings.js'
import * as wire from '../format/generated/siftcast.js'
import { Batch, nameOfBatch, own } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import { isEpoch } from '../model/epoch.js'
import { bytesOfDigest } from '../model/merkle.js'
import type { Answer, Question, Span } from '../wire/messages.js'

/** As the format has them. */
export const MAX_NAMED_BATCHES = 256
export const MAX_STRETCHES = 64
export const MAX_FILTERS = 64

const SIGNATURE_PREFIX = utf8('siftcast statement 1\n')
const SHORT_DIGEST_BYTES = 8
const PEER_ID = /^[!-~]{1,128}$/

export type Audit = Extract<Question, { type: 'audit' }>
type Testimony = Extract<Answer, { type: 'testimony' }>

/** What a witness holds of some positions, among the events that match some filters. */
export interface Stretch extends Span {
  digest: Uint8Array
  isRestored: boolean
  generation: number
}

export interface Statement extends Omit<wire.Statement, 'stretches'> {
  stretches: Stretch[]
}

export function towardOf(position: Digest): Uint8Array {
  return bytesOfDigest(position).slice(0, WIRE_LIMITS.towardBytes)
}

/** Of the part of a batch that a filter matches. It is the same at a witness and at a subscriber that has had all of it. */
export function tallyOf(share: Batch): string {
  return `${nameOfBatch(share)}/${share.length}`
}

export function digestOf(cryptography: Cryptography, lines: string[]): Uint8Array<ArrayBuffer> {
  return bytesOfDigest(cryptography.sha256(utf8(lines.join('\n')))).slice(0, SHORT_DIGEST_BYTES)
}

/** `tallies` has a list for each filter, in order of position. */
export function digestOfTallies(cryptography: Cryptography, tallies: string[][]): Uint8Array {
  return digestOf(cryptography, tallies.map(String))
}

export function digestOfFilters(cryptography: Cryptography, texts: string[]): Uint8Array<ArrayBuffer> {
  return digestOf(
    cryptography,
    texts.map((text) => `${utf8Length(text)} ${text}`),
  )
}

export function signStatement(cryptography: Cryptography, cell: Cell, audit: Audit, given: Statement): Testimony {
  const stretches = given.stretches.map(({ digest, isRestored, generation, entries, ...positions }) => ({
    span: { ...positions, entries: entries.map((entry) => ({ ...entry, batch: own(entry.batch.bytes) })) },
    digest: own(digest),
    isRestored,
    generation,
  }))
  const statement = wire.Statement.encode({ ...given, stretches })
  const signature = cryptography.sign(signedBytes(cryptography, cell, audit, statement))
  return { type: 'testimony', statement, signature }
}

/** Undefined unless `witness` has signed it, for this very audit, and all in it is well formed and verified. */
export function readStatement(
  cryptography: Cryptography,
  { cell, audit, witness }: { cell: Cell; audit: Audit; witness: string },
  { statement, signature }: Testimony,
): Statement | undefined {
  if (!cryptography.verify(witness, signedBytes(cryptography, cell, audit, statement), signature)) return undefined
  try {
    const read = wire.Statement.decode(statement)
    const { peers = [], firstRelease = [], digest = [] } = read.neighbours ?? {}
    const parents = read.parent === undefined ? [] : [read.parent.peer]
    const isPeer = (id: string): boolean => PEER_ID.test(id) && cryptography.positionOf(id) !== ''
    if (digest.length > SHORT_DIGEST_BYTES || ![...peers, ...firstRelease, ...parents].every(isPeer)) return undefined
    return { ...read, stretches: read.stretches.map((stretch) => stretchOf(cryptography, cell, stretch)) }
  } catch {
    // It is no breach by the last hop, which could not have known.
    return undefined
  }
}

function stretchOf(cryptography: Cryptography, cell: Cell, { span, ...rest }: wire.Stretch): Stretch {
  if (span === undefined || !isEpoch(span.epoch) || span.from > span.to || !Number.isSafeInteger(span.to))
    throw new RangeError('a bad span')
  const entries = span.entries.map(({ position, ageMs, batch: bytes }) => {
    const batch = Batch.verify(cryptography, bytes)
    if (batch.header.domain !== cell.domain || batch.purpose !== 'batch') throw new RangeError('a foreign batch')
    if (position < span.from || position >= span.to) throw new RangeError('an entry outside its span')
    return { position, ageMs, batch }
  })
  return { ...span, ...rest, entries }
}

function signedBytes({ sha256 }: Cryptography, cell: Cell, { inquiry }: Audit, statement: Uint8Array): Uint8Array {
  const digests = [utf8(cell.id), inquiry, statement].map((part) => bytesOfDigest(sha256(part)))
  return concat([SIGNATURE_PREFIX, ...digests])
}
