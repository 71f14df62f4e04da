import { messageOf } from '@siftcast/schema'
import { StoreFormatError } from '../base/errors.js'
import { SignedSchema, StoredEntry, StoredSegment } from '../format/generated/siftcast.js'
import { Batch } from '../model/batch.js'
import { SchemaRecord } from '../model/schema-record.js'
import type { Logs } from '../replica/logs.js'
import type { Context } from '../runtime/context.js'
import type { StoreRecord } from '../runtime/inputs.js'
import type { Schemas } from '../schemas/schemas.js'
import type { Journal } from '../store/journal.js'
import { parseKey } from '../store/keys.js'
import type { KnownPeers } from '../store/known-peers.js'

interface Restored {
  context: Context
  journal: Journal
  schemas: Schemas
  logs: Logs
  knownPeers: KnownPeers
}

/** Puts stored records back where they came from. It writes nothing, so a damaged store is left as it was. */
export function restore(peer: Restored, records: StoreRecord[]): void {
  for (const { key, value } of records) {
    try {
      restoreRecord(peer, key, peer.journal.open(value ?? new Uint8Array()))
    } catch (error) {
      throw new StoreFormatError(`the stored record ${key} is damaged: ${messageOf(error)}`, { cause: error })
    }
  }
}

function restoreRecord({ context, schemas, logs, knownPeers }: Restored, key: string, body: Uint8Array): void {
  // While a peer is down, only its wall clock runs.
  const monotonicOf = (wallMs: number): number => context.nowMs - Math.max(0, context.wallMs - wallMs)
  const parsed = parseKey(key)
  switch (parsed.type) {
    case 'peers':
      return knownPeers.restore(body)
    case 'schema':
      return schemas.restore(SchemaRecord.verify(context.cryptography, SignedSchema.decode(body)))
    case 'segment': {
      const { length, trimmedTo, trimmedAtMs } = StoredSegment.decode(body)
      return logs.restore(parsed.cell).restoreSegment(parsed.epoch, length, trimmedTo, monotonicOf(trimmedAtMs))
    }
    case 'entry': {
      const { appendedAtMs, batch } = StoredEntry.decode(body)
      const read = Batch.readTrusted(context.cryptography, batch)
      return logs.restore(parsed.cell).restoreEntry(parsed.epoch, parsed.position, read, monotonicOf(appendedAtMs))
    }
  }
}
