import type { Overlay } from '../routing/overlay.js'
import { StoredPeers } from '../wire/generated/siftcast.js'
import type { Journal } from './journal.js'
import { PEERS_KEY } from './keys.js'

const MAX_STORED_PEERS = 64

/** Keeps the peers that this one knows on disk, so that it finds them again with no bootstrap address. */
export class KnownPeers {
  private stored = ''

  constructor(
    private readonly journal: Journal,
    private readonly overlay: Overlay,
  ) {}

  restore(body: Uint8Array): void {
    for (const contact of StoredPeers.decode(body).contacts) this.overlay.book.lose(contact, false)
  }

  save(): void {
    if (!this.journal.enabled) return
    const { view, book } = this.overlay
    // Lost peers count too, or a network that is shut down peer by peer would forget itself.
    const peers = [...view.neighbours(), ...book.lost.values()].slice(0, MAX_STORED_PEERS)
    const contacts = peers
      .map(({ peer, addresses }) => ({ peer, addresses }))
      .sort((a, b) => (a.peer < b.peer ? -1 : 1))
    const text = JSON.stringify(contacts)
    if (contacts.length === 0 || text === this.stored) return
    this.stored = text
    this.journal.put(PEERS_KEY, StoredPeers.encode({ contacts }))
  }
}
