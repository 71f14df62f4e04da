import { filter } from '@siftcast/schema'
import type { BulkDomain } from '../api/internal.js'

/** Longer than a publish can wait for its acknowledgement. */
const UNDER_WAY_MS = 120_000

/** The packet ids that are in use, as of the QoS 2 message numbered `upTo`. */
export interface StoredReceipts {
  packetIds: number[]
  upTo: number
}

/**
 * The QoS 2 messages that a client has sent and not released. No write can cover both an event and a session, so each
 * event of a persistent session carries its receipt, where another peer finds those that the session lacks.
 */
export class Receipts {
  /** Whether the network holds each. */
  private readonly open = new Map<number, boolean>()
  private lastNumber = 0
  private heldUpTo = 0

  constructor(
    private readonly connection: string,
    packetIds: readonly number[],
  ) {
    for (const packetId of packetIds) this.open.set(packetId, true)
  }

  /** Undefined for a repeat. */
  take(packetId: number): { text: string; onHeld: () => void } | undefined {
    if (this.open.has(packetId)) return undefined
    this.open.set(packetId, false)
    const number = ++this.lastNumber
    const onHeld = (): void => {
      if (this.open.has(packetId)) this.open.set(packetId, true)
      this.heldUpTo = number
    }
    return { text: `${this.connection}/${number}/${packetId}`, onHeld }
  }

  release(packetId: number): void {
    this.open.delete(packetId)
  }

  stored(): StoredReceipts {
    return { packetIds: [...this.open].filter(([, isHeld]) => isHeld).map(([id]) => id), upTo: this.heldUpTo }
  }
}

/** The packet ids that were in use when a connection's peer died, which last saved them at `savedMs` by its own clock. */
export async function recoverReceipts(
  messages: BulkDomain,
  { connection, savedMs, receipts }: { connection: string; savedMs: number; receipts: StoredReceipts },
  onGap: (gap: { reason: string }) => void,
): Promise<number[]> {
  const packetIds = new Set(receipts.packetIds)
  const own = filter`receipt > ${`${connection}/`} AND receipt < ${`${connection}0`}`
  for await (const { data } of messages.fetch(own, { since: savedMs - UNDER_WAY_MS, onGap })) {
    const [, number, packetId] = typeof data.receipt === 'string' ? data.receipt.split('/').map(Number) : []
    if (number !== undefined && packetId !== undefined && number > receipts.upTo) packetIds.add(packetId)
  }
  return [...packetIds]
}
