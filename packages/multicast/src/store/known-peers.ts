import { StoredPeers } from '../format/generated/siftcast.js'
import type { Cell } from '../model/cell.js'
import { replicasOf, type KnownSchemas } from '../model/schema-record.js'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'
import type { Contact } from '../wire/messages.js'
import type { Journal } from './journal.js'
import { PEERS_KEY } from './keys.js'

const MAX_STORED_PEERS = 64
/** A peer that was lost this recently may have held logs that had no time to be copied again. */
const REPAIR_MS = 5000
/** After a restart, a fetch waits this long for absent holders. For this long after that, it reports them. */
const WAIT_MS = 15_000
const REPORT_MS = 10 * 60_000

/**
 * Keeps the peers that this one knows on disk. After a restart it finds them again with no bootstrap address, and can
 * tell that some of the history lies with peers that are not back yet.
 */
export class KnownPeers {
  /** It has been in a network before this start. */
  knewOthers = false
  /** What was last written, by peer. */
  private stored = new Map<string, { addresses: string[]; incarnation: string | undefined }>()
  private restoredMs = 0
  private readonly recent = new Map<string, { incarnation: string; seenMs: number }>()
  /** The incarnations of the peers that were up when this one went down, and that it has not met since. */
  private readonly awaited = new Map<string, string>()

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly journal: Journal,
    private readonly overlay: Overlay,
  ) {}

  /** Whether the absent peers may still be starting. */
  get isPatient(): boolean {
    return this.context.nowMs - this.restoredMs < WAIT_MS
  }

  restore(body: Uint8Array): void {
    const { contacts, present } = StoredPeers.decode(body)
    for (const contact of contacts) this.overlay.book.lose(contact, false)
    for (const { peer, incarnation } of present) this.awaited.set(peer, incarnation)
    this.restoredMs = this.context.nowMs
    this.knewOthers = true
  }

  /** For a cell's root: whether all that held the cell before the restart are still absent. */
  awaitsHoldersOf(cell: Cell): boolean {
    const { context } = this
    const key = context.keyOf(cell)
    const closer = [...this.awaited.keys()].filter(
      (peer) => compareDistance(key, context.cryptography.positionOf(peer), context.position) < 0,
    )
    return closer.length >= replicasOf(this.schemas, cell.domain, context.settings)
  }

  /** A peer that stopped gracefully has handed its logs over. */
  onLeft(link: Link): void {
    this.recent.delete(link.peer)
  }

  save(): void {
    // What a stopping peer sees is a network that may be stopping with it.
    if (!this.journal.enabled || this.overlay.role === 'leaving') return
    this.takeAttendance()
    const { view, book } = this.overlay
    // Lost peers count too, or a network that is shut down peer by peer would forget itself.
    const known = [...view.neighbours(), ...book.lost.values()].slice(0, MAX_STORED_PEERS)
    if (known.length === 0 || (known.length === this.stored.size && known.every(this.isStored))) return
    const contacts = known
      .map(({ peer, addresses }) => ({ peer, addresses, incarnation: this.incarnationOf(peer) }))
      .sort((a, b) => (a.peer < b.peer ? -1 : 1))
    const present = contacts.flatMap(({ peer, incarnation }) =>
      incarnation === undefined ? [] : [{ peer, incarnation }],
    )
    this.stored = new Map(contacts.map((contact) => [contact.peer, contact]))
    this.journal.put(PEERS_KEY, StoredPeers.encode({ contacts, present }))
  }

  private incarnationOf(peer: string): string | undefined {
    return this.recent.get(peer)?.incarnation ?? this.awaited.get(peer)
  }

  private readonly isStored = ({ peer, addresses }: Contact): boolean => {
    const stored = this.stored.get(peer)
    if (stored === undefined || stored.incarnation !== this.incarnationOf(peer)) return false
    return stored.addresses === addresses || stored.addresses.join() === addresses.join()
  }

  private takeAttendance(): void {
    const { nowMs } = this.context
    if (nowMs - this.restoredMs > WAIT_MS + REPORT_MS) this.awaited.clear()
    for (const { peer, incarnation = '' } of this.overlay.view.links()) {
      // One that has run all along shows that the network went on, and so have its repairs.
      if (this.awaited.get(peer) === incarnation) this.awaited.clear()
      this.awaited.delete(peer)
      this.recent.set(peer, { incarnation, seenMs: nowMs })
    }
    for (const [peer, { seenMs }] of this.recent) if (nowMs - seenMs > REPAIR_MS) this.recent.delete(peer)
  }
}
