import { homeCellOf, parseFilter, schemaOf } from '@siftcast/schema'
import { randomBytes } from 'node:crypto'
import { Batch } from '../../../packages/multicast/dist/model/batch.js'
import { cellAt } from '../../../packages/multicast/dist/model/cell.js'
import { SchemaRecord } from '../../../packages/multicast/dist/model/schema-record.js'
import * as wire from '../../../packages/multicast/dist/format/generated/siftcast.js'
import { cryptographyOf, identityOf, peerIdOf } from '../../../packages/node/dist/keys/identity.js'

export { cellAt, wire }

export const KiB = 1024
export const MiB = 1024 * KiB
export const MINUTE_MS = 60_000

export const epochOf = (rank) => rank.toString(16).padStart(8, '0') + 'e'.repeat(16)
export const wantOf = (text) => parseFilter(text)
export const joinOf = (cell, wants) => ({ type: 'join', cell, step: 1, fresh: true, added: wants, removed: [] })
export const publishOf = (batch) => ({ type: 'publish', batch, after: undefined })

export function pullOf(epoch, text = '') {
  return { type: 'pull', filter: wantOf(text), epoch, from: 0, to: 2 ** 40, maxAgeMs: 2 ** 40, latestOnly: false }
}

export function spanOf(epoch, from, batches) {
  const entries = batches.map((batch, at) => ({ position: from + at, ageMs: 0, batch }))
  return { epoch, from, to: from + entries.length, entries }
}

/** The batch with its encoded fields changed after signing. It can be sent, and is good for nothing else. */
export function tampered(batch, change) {
  const fields = wire.Batch.decode(new Uint8Array(batch.bytes))
  return { bytes: wire.Batch.encode({ ...fields, ...change(fields) }) }
}

export function withHeader(batch, changes) {
  return tampered(batch, ({ header }) => ({
    header: wire.BatchHeader.encode({ ...wire.BatchHeader.decode(header), ...changes }),
  }))
}

/** An identity that signs whatever it is asked to, with none of the checks that a real publisher makes. */
export class Author {
  #sequence = 0

  static async create() {
    const key = await identityOf(randomBytes(32))
    return new Author(peerIdOf(key), cryptographyOf(key))
  }

  constructor(id, cryptography, wallMs = Date.now) {
    this.id = id
    this.cryptography = cryptography
    this.wallMs = wallMs
  }

  cellIn(domain) {
    return cellAt(domain, 'home', homeCellOf(this.id))
  }

  /** Each event is an object, or the very text to sign. `header` overrides what an honest one would say. */
  batch(domain, events, header, purpose, payload) {
    const fields = { domain, publisher: this.id, run: 'a'.repeat(16), first: this.#sequence, schemaVersion: 0 }
    this.#sequence += events.length
    return Batch.sign(
      this.cryptography,
      { ...fields, timeMs: Math.floor(this.wallMs()), indices: [], ...header },
      events.map((event) => ({ json: typeof event === 'string' ? event : JSON.stringify(event), payload })),
      purpose,
    )
  }

  schema(definition, previous) {
    return SchemaRecord.create(this.cryptography, schemaOf(definition), previous, this.wallMs())
  }
}
