import type { Digest } from '../base/cryptography.js'
import { WIRE_LIMITS } from '../base/settings.js'
import { Throttle } from '../base/throttle.js'
import type { Context } from '../runtime/context.js'
import type { Contact, RelayMessage } from '../wire/messages.js'
import { VOUCH_LASTS_MS, type AddressBook } from './address-book.js'
import type { Dialler } from './dialler.js'
import { bucketOf, compareDistance } from './distance.js'
import type { Link } from './link.js'
import type { View } from './view.js'

const MAX_SOUGHT = 256
const FIRST_BACKOFF_MS = 1000
/** While a neighbour vouches for the peer, and while none does. */
const EAGER_BACKOFF_MS = 2000
const PATIENT_BACKOFF_MS = 30_000
/** A tree or a log that needs a peer dials it again sooner than this. */
const NEEDED_MS = 15_000
/** By now the neighbours that offered to relay have had their chance. */
const WIDEN_AFTER_MS = 4000
/** Time to try every relay, and short of the recovery window. */
const UNREACHABLE_AFTER_MS = 30_000

interface Sought {
  contact: Contact
  readonly position: Digest
  readonly bucket: number
  neededMs: number
  soughtMs: number
  backoffMs: number
  /** The first and the last of an unbroken run of vouches. */
  vouched: { sinceMs: number; lastMs: number } | undefined
  /** It was vouched for again after a pause. One vouch may come from a neighbour that has yet to notice a crash. */
  lives: boolean
  /** The neighbours that have offered to relay since it was last sought, and have not been tried. */
  offers: Link[]
}

/** Looks among the neighbours for a way to the full peers that this one cannot dial. */
export class Search {
  private readonly sought = new Map<string, Sought>()
  private readonly hintsTaken = new Throttle<Link>(FIRST_BACKOFF_MS)

  constructor(
    private readonly context: Context,
    private readonly view: View,
    private readonly book: AddressBook,
    private readonly dialler: Dialler,
    private readonly routesChanged: () => void,
  ) {}

  /** Those that live, and that nothing has reached for long. */
  get unreachable(): string[] {
    return this.vouchedFor(UNREACHABLE_AFTER_MS).map(({ contact }) => contact.peer)
  }

  /** No neighbour leads to some peer that lives, so any peer that can be dialled is worth a link. */
  get isWide(): boolean {
    return this.sought.size > 0 && this.vouchedFor(WIDEN_AFTER_MS).length > 0
  }

  /** Whether a link through a relay is on its way. */
  get isRelaying(): boolean {
    return [...this.sought.values()].some(({ contact, vouched }) => vouched && this.dialler.isRelaying(contact.peer))
  }

  /** Whether a peer lives that is closer to `key` than this one, which is then not the root. */
  knowsCloser(key: Digest): boolean {
    for (const { lives, position } of this.sought.values()) {
      if (lives && compareDistance(key, position, this.context.position) < 0) return true
    }
    return false
  }

  /** Its link was lost, or a dial to it is slow or has failed. `needed` if a tree or a log asked for it. */
  add(contact: Contact, needed: boolean): void {
    if (this.view.linkTo(contact.peer) !== undefined) return
    const sought = this.sought.get(contact.peer) ?? this.entry(contact)
    if (needed) sought.neededMs = this.context.nowMs
    if (this.isWanted(sought) && this.sought.size < MAX_SOUGHT) this.sought.set(contact.peer, sought)
  }

  /** A new neighbour is no longer sought, and may be the way to those that are. */
  onAdmitted(link: Link): void {
    this.drop(link.peer)
    const sought = [...this.sought.values()]
    // If it is crowded, the link would close before it could offer to relay.
    if (sought.some(({ lives }) => lives)) link.keep()
    this.seek([link], sought)
  }

  onVouch(voucher: Link, { contact, revision, relays }: Extract<RelayMessage, { type: 'vouch' }>): void {
    const sought = this.sought.get(contact.peer)
    // The first release stays full when nobody can dial it any more. That does no harm while others route around it.
    if (sought === undefined || (revision === 0 && this.view.countIn(sought.bucket) > 0)) return
    const { nowMs } = this.context
    sought.contact = contact
    sought.backoffMs = Math.min(sought.backoffMs, EAGER_BACKOFF_MS)
    sought.vouched = { sinceMs: sought.vouched?.sinceMs ?? nowMs, lastMs: nowMs }
    if (sought.soughtMs > sought.vouched.sinceMs) {
      this.book.vouch(contact)
      this.setLives(sought, true)
    }
    if (relays && !sought.offers.includes(voucher)) sought.offers.push(voucher)
  }

  /** A peer that relays for a neighbour may well do so for this one. */
  tryRelaysOf(neighbour: Link): void {
    const { relays } = neighbour
    if (this.sought.size === 0 || relays.length === 0 || !this.hintsTaken.allows(neighbour, this.context.nowMs)) return
    for (const relay of relays) this.dialler.dialDirectly(relay)
  }

  /** Returns whether it has asked the neighbours for a peer that it had not sought before. */
  advance(): boolean {
    for (const { contact, needed } of this.dialler.slowDials()) this.add(contact, needed)
    if (this.sought.size === 0) return false
    const { nowMs } = this.context
    const due: Sought[] = []
    for (const [peer, sought] of this.sought) {
      if (!this.isWanted(sought)) {
        this.drop(peer)
        continue
      }
      if (nowMs - (sought.vouched?.lastMs ?? nowMs) > VOUCH_LASTS_MS) {
        sought.vouched = undefined
        this.setLives(sought, false)
      }
      this.takeOffer(sought)
      if (nowMs - sought.soughtMs >= sought.backoffMs) due.push(sought)
    }
    if (due.length === 0) return false
    const isNews = due.some(({ soughtMs }) => soughtMs === -Infinity)
    for (const link of this.view.links()) this.tryRelaysOf(link)
    for (const sought of due) {
      sought.soughtMs = nowMs
      const limitMs = sought.vouched === undefined ? PATIENT_BACKOFF_MS : EAGER_BACKOFF_MS
      sought.backoffMs = Math.min(Math.max(2 * sought.backoffMs, FIRST_BACKOFF_MS), limitMs)
    }
    this.seek(this.view.links(), due)
    return isNews
  }

  clear(): void {
    this.sought.clear()
  }

  /** One relay at a time, in the order of their offers, so that one which fails goes to the back. */
  private takeOffer(sought: Sought): void {
    if (sought.offers.length === 0 || this.dialler.isRelaying(sought.contact.peer)) return
    sought.offers = sought.offers.filter((link) => link.open)
    const relay = sought.offers.shift()
    if (relay !== undefined) this.dialler.dialThrough(relay.peer, sought.contact)
  }

  private seek(links: Link[], sought: Sought[]): void {
    // Only where the neighbours' own relaying has not been enough is the other peer asked to dial.
    for (const stuck of [false, true]) {
      const peers = sought.filter(({ lives }) => lives === stuck).map(({ contact }) => contact.peer)
      for (let from = 0; from < peers.length; from += WIRE_LIMITS.peersPerSeek) {
        const some = peers.slice(from, from + WIRE_LIMITS.peersPerSeek)
        for (const link of links) if (!link.isFirstRelease) link.send({ type: 'seek', peers: some, stuck })
      }
    }
  }

  private vouchedFor(durationMs: number): Sought[] {
    return [...this.sought.values()].filter(({ vouched }) => vouched && vouched.lastMs - vouched.sinceMs >= durationMs)
  }

  private isWanted({ contact, bucket, neededMs }: Sought): boolean {
    if (this.context.nowMs - neededMs < NEEDED_MS) return true
    return this.view.hasRoomIn(bucket) && this.book.get(contact.peer) !== undefined
  }

  private drop(peer: string): void {
    if (this.sought.get(peer)?.lives === true) this.routesChanged()
    this.sought.delete(peer)
  }

  private setLives(sought: Sought, lives: boolean): void {
    if (sought.lives !== lives) this.routesChanged()
    sought.lives = lives
  }

  private entry(contact: Contact): Sought {
    const position = this.context.cryptography.positionOf(contact.peer)
    const bucket = bucketOf(this.context.position, position)
    const times = { neededMs: -Infinity, soughtMs: -Infinity, backoffMs: 0 }
    return { contact, position, bucket, ...times, vouched: undefined, lives: false, offers: [] }
  }
}
