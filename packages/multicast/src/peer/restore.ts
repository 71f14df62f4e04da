import { messageOf } from '@siftcast/schema'
import { StoreFormatError } from '../base/errors.js'
import { SignedSchema, StoredFile, StoredSegment } from '../format/generated/siftcast.js'
import type { Recovery } from '../log/recovery.js'
import { SchemaRecord } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { StoreRecord } from '../runtime/inputs.js'
import type { Schemas } from '../schemas/schemas.js'
import { checkedBody } from '../store/checksum.js'
import type { Journal } from '../store/journal.js'
import { parseKey } from '../store/keys.js'
import type { KnownPeers } from '../store/known-peers.js'

interface Restored {
  context: Context
  journal: Journal
  schemas: Schemas
  recovery: Recovery
  knownPeers: KnownPeers
}

/** Puts stored records back where they came from. The files, or other peers, make up for one that is damaged. */
export function restore(peer: Restored, records: StoreRecord[]): void {
  for (const { key, value = new Uint8Array() } of records) {
    try {
      restoreRecord(peer, key, value)
    } catch (error) {
      peer.context.warn('store', `the stored record ${key} is damaged, and was dropped: ${messageOf(error)}`)
      peer.journal.delete(key)
    }
  }
}

function restoreRecord({ context, schemas, recovery, knownPeers }: Restored, key: string, value: Uint8Array): void {
  const body = checkedBody(context.cryptography, value)
  if (body === undefined) throw new StoreFormatError('its checksum is wrong')
  const parsed = parseKey(key)
  switch (parsed.type) {
    case 'peers':
      return knownPeers.restore(body)
    case 'schema':
      return schemas.restore(SchemaRecord.verify(context.cryptography, SignedSchema.decode(body)))
    case 'file':
      return recovery.noteFile(parsed.name, StoredFile.decode(body))
    case 'segment':
      return recovery.noteSegment(parsed.cell, parsed.epoch, StoredSegment.decode(body))
    case 'entry':
      throw new StoreFormatError('it belongs to format 1')
  }
}
