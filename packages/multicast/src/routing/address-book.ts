import { WIRE_LIMITS } from '../base/settings.js'
import type { Context } from '../runtime/context.js'
import type { Contact } from '../wire/messages.js'
import { affinity, bucketOf } from './distance.js'

const MAX_HEARD = 256
const MAX_LOST = 128
const FIRST_BACKOFF_MS = 250
/** While a loss is recent or this peer is alone, and after that. */
const EAGER_BACKOFF_MS = 3000
const PATIENT_BACKOFF_MS = 30_000
/** A peer that left may be back soon. One that fell silent may be across a partition, which can last. */
const FORGET_GONE_MS = 10 * 60_000
const FORGET_SILENT_MS = 24 * 60 * 60_000
/** A peer that is vouched for is sought again well within this. */
export const VOUCH_LASTS_MS = 6000

export interface KnownPeer extends Contact {
  readonly bucket: number
  readonly affinity: number
  /** When its link was lost, or a dial to it first failed. */
  missingSinceMs: number | undefined
  /** It said goodbye or refuses connections, or only the DHT, which keeps dead peers, spoke of it. */
  gone: boolean
  /** When a neighbour last said that it lives, though no dial reaches it. */
  vouchedMs: number
  nextDialMs: number
  backoffMs: number
}

/** Full peers that this peer has no link to: those it has `heard` of, and those whose link it `lost`. */
export class AddressBook {
  readonly heard = new Map<string, KnownPeer>()
  readonly lost = new Map<string, KnownPeer>()
  /** No peer in `heard` is in a deeper bucket. */
  private deepestHeard = -1

  constructor(private readonly context: Context) {}

  get(peer: string): KnownPeer | undefined {
    return this.lost.get(peer) ?? this.heard.get(peer)
  }

  /** `alive` if a neighbour has a link to it now. */
  hear(contact: Contact, alive: boolean): void {
    if (contact.peer === this.context.peer || contact.addresses.length === 0) return
    const known = this.get(contact.peer)
    if (known === undefined) {
      const entry = this.entry(contact, !alive)
      insert(this.heard, entry, MAX_HEARD)
      this.deepestHeard = Math.max(this.deepestHeard, entry.bucket)
    } else if (alive) {
      if (known.gone || known.addresses.join() !== contact.addresses.join()) {
        known.nextDialMs = Math.min(known.nextDialMs, this.context.nowMs + FIRST_BACKOFF_MS)
      }
      known.addresses = contact.addresses
      // It is back, and counts toward the size of the network until a dial says otherwise.
      if (known.gone) known.missingSinceMs = undefined
      known.gone = false
    }
  }

  /** It answered on the local network. Anyone there can say so, so the addresses that were known stay too. */
  meet(contact: Contact): void {
    const known = this.get(contact.peer)
    if (known === undefined) return this.hear(contact, false)
    known.addresses = [...new Set([...contact.addresses, ...known.addresses])].slice(0, WIRE_LIMITS.addressesPerContact)
    known.nextDialMs = Math.min(known.nextDialMs, this.context.nowMs + EAGER_BACKOFF_MS)
  }

  vouch(contact: Contact): void {
    this.hear(contact, true)
    const known = this.get(contact.peer)
    if (known !== undefined) known.vouchedMs = known.missingSinceMs = this.context.nowMs
  }

  /** Those heard of in `bucket` or deeper. This is asked at every change of a link, and mostly there are none. */
  heardFrom(bucket: number): KnownPeer[] {
    if (bucket > this.deepestHeard) return []
    const found = [...this.heard.values()].filter((known) => known.bucket >= bucket)
    if (found.length === 0) this.deepestHeard = bucket - 1
    return found
  }

  lose(contact: Contact, gone: boolean): void {
    const known = this.entry(contact, gone)
    known.missingSinceMs = this.context.nowMs
    if (gone) known.nextDialMs += EAGER_BACKOFF_MS
    this.heard.delete(contact.peer)
    insert(this.lost, known, MAX_LOST)
  }

  /** Returns whether it had been lost. */
  found(peer: string): boolean {
    this.heard.delete(peer)
    return this.lost.delete(peer)
  }

  /** Each dial starts the next back-off, so a peer that accepts links and drops them is not dialled in a loop. */
  dialled(known: KnownPeer, alone: boolean): void {
    const { nowMs, retentionMs } = this.context
    const recentlyLost = this.lost.has(known.peer) && nowMs - (known.missingSinceMs ?? nowMs) < retentionMs
    known.nextDialMs = nowMs + this.context.jitter(known.backoffMs)
    known.backoffMs = Math.min(2 * known.backoffMs, alone || recentlyLost ? EAGER_BACKOFF_MS : PATIENT_BACKOFF_MS)
  }

  /** Its link went for crowding, so others are dialled first. */
  putOff(peer: string): void {
    const known = this.heard.get(peer)
    if (known === undefined) return
    known.nextDialMs = this.context.nowMs + EAGER_BACKOFF_MS
    known.backoffMs = PATIENT_BACKOFF_MS
  }

  missed(peer: string, refused: boolean): void {
    const known = this.get(peer)
    if (known === undefined) return
    known.missingSinceMs ??= this.context.nowMs
    known.gone ||= refused
  }

  /** Peers that may well be alive, though there is no link to them. */
  suspects(): KnownPeer[] {
    const { nowMs, settings } = this.context
    return [...this.lost.values(), ...this.heard.values()].filter(
      (known) =>
        nowMs - known.vouchedMs < VOUCH_LASTS_MS ||
        (!known.gone && nowMs - (known.missingSinceMs ?? nowMs) < settings.recoveryWindowMs),
    )
  }

  /** Only for a peer that has company: one that is alone needs every address it has. */
  forgetOld(): void {
    const missingMs = (known: KnownPeer): number => this.context.nowMs - (known.missingSinceMs ?? this.context.nowMs)
    for (const known of this.lost.values()) {
      if (missingMs(known) > (known.gone ? FORGET_GONE_MS : FORGET_SILENT_MS)) this.lost.delete(known.peer)
    }
    for (const known of this.heard.values()) {
      if (missingMs(known) > this.context.retentionMs) this.heard.delete(known.peer)
    }
  }

  /** Forgets those heard of in the buckets that pass `test`, unless a dial has missed them. */
  forgetUntried(test: (bucket: number) => boolean): void {
    for (const { peer, bucket, missingSinceMs } of this.heard.values()) {
      if (missingSinceMs === undefined && test(bucket)) this.heard.delete(peer)
    }
  }

  private entry({ peer, addresses }: Contact, gone: boolean): KnownPeer {
    const { position, cryptography, nowMs } = this.context
    const theirs = cryptography.positionOf(peer)
    return {
      peer,
      addresses,
      bucket: bucketOf(position, theirs),
      affinity: affinity(position, theirs),
      missingSinceMs: undefined,
      gone,
      vouchedMs: -Infinity,
      nextDialMs: nowMs,
      backoffMs: FIRST_BACKOFF_MS,
    }
  }
}

function insert(table: Map<string, KnownPeer>, known: KnownPeer, limit: number): void {
  table.set(known.peer, known)
  for (const oldest of table.keys()) {
    if (table.size <= limit) break
    table.delete(oldest)
  }
}
