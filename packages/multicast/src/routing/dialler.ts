import type { Context } from '../runtime/context.js'
import type { Effect } from '../runtime/effects.js'
import type { Contact } from '../wire/messages.js'
import type { AddressBook, KnownPeer } from './address-book.js'
import { bucketOf } from './distance.js'
import type { Link } from './link.js'
import type { Links } from './links.js'
import { MIN_WIDTH, type View } from './view.js'

const MAX_DIALS = 64
/** Counted apart, because a relay is needed most when dials to silent peers take all the others. */
const MAX_DIRECT_DIALS = 32
/** Of those, the ones that a search at random and the retries of relayed links leave for a known relay. */
const KEPT_DIRECT_DIALS = 8
/** A peer with no gateway tries several at once, since a frozen one takes seconds to fail. */
const GATEWAY_DIALS = 3
/** Every peer of the deepest bucket has an empty bucket where this peer belongs, so each must hear from it. */
const DEEPEST_BUCKET_LINKS = 32
const MANY_HEARD = 32
/** A dial that takes longer is probably to a silent peer, and nothing waits for it. */
export const PATIENCE_MS = 1500
/** Early enough that a relayed dial can begin before patience ends. */
const SLOW_MS = 1000
const FIRST_BOOTSTRAP_BACKOFF_MS = 250
const MAX_BOOTSTRAP_BACKOFF_MS = 3000
/** A full peer looks in on its bootstrap peers now and then, which merges a split overlay. */
const BOOTSTRAP_VISIT_MS = 60_000

interface Bootstrap {
  address: string
  /** Who answered there last. */
  peer: string | undefined
  nextDialMs: number
  backoffMs: number
}

/** A dial that a search for a relay should follow, if it does not get through. */
export interface Miss {
  contact: Contact
  /** A tree or a log asked for the peer, whatever room the view has. */
  needed: boolean
}

interface Dial {
  target:
    | ({ type: 'peer'; bucket: number } & Miss)
    | { type: 'relayed'; contact: Contact; bucket: number }
    /** In place of a relayed link, or to a peer that may relay. */
    | { type: 'direct'; contact: Contact }
    | { type: 'bootstrap'; bootstrap: Bootstrap }
  startedMs: number
}

/** Decides whom to dial, and keeps track of the dials under way. */
export class Dialler {
  /** When a bootstrap address first answered. */
  reachedBootstrapMs: number | undefined
  private bootstraps: Bootstrap[]
  private readonly dials = new Map<number, Dial>()
  private readonly dialling = new Map<string, Dial['target']>()
  private readonly relaying = new Set<string>()

  constructor(
    private readonly context: Context,
    private readonly links: Links,
    private readonly view: View,
    private readonly book: AddressBook,
    bootstrap: string[],
  ) {
    const backoffMs = FIRST_BOOTSTRAP_BACKOFF_MS
    this.bootstraps = bootstrap.map((address) => ({ address, peer: undefined, nextDialMs: -Infinity, backoffMs }))
  }

  get size(): number {
    return this.dials.size
  }

  /** It was given a bootstrap address other than its own. */
  get hasBootstrap(): boolean {
    return this.bootstraps.length > 0
  }

  get busy(): boolean {
    return this.recentDials().some(({ target }) => 'bucket' in target)
  }

  get hasSpareDials(): boolean {
    return this.count('direct') < MAX_DIRECT_DIALS - KEPT_DIRECT_DIALS
  }

  /** A bootstrap peer may not know the address at which others reach it. */
  addressesOf({ peer, addresses }: Link): string[] {
    return [
      ...new Set([...addresses, ...this.bootstraps.filter((each) => each.peer === peer).map((each) => each.address)]),
    ]
  }

  slowDials(): Miss[] {
    return [...this.dials.values()].flatMap(({ target, startedMs }) =>
      target.type === 'peer' && this.context.nowMs - startedMs >= SLOW_MS ? target : [],
    )
  }

  /** Dials a peer that a tree or a log needs, unless it is linked or being dialled. */
  reach(contact: Contact, needed = true): void {
    const underWay = this.dialling.get(contact.peer)
    if (underWay?.type === 'peer') underWay.needed ||= needed
    if (contact.peer === this.context.peer || this.isTaken(contact.peer) || this.count('peer') >= MAX_DIALS) return
    this.start({ type: 'peer', contact, needed, bucket: this.bucketOf(contact) }, contact)
  }

  /** Dials a peer to which there is no direct link, and looks no further if that fails. */
  dialDirectly({ peer, addresses }: Contact): void {
    if (peer === this.context.peer || addresses.length === 0 || this.count('direct') >= MAX_DIRECT_DIALS) return
    if (this.dialling.has(peer) || this.links.to(peer).some((link) => link.isDirect)) return
    this.start({ type: 'direct', contact: { peer, addresses } }, { peer, addresses, directOnly: true })
  }

  dialThrough(relay: string, contact: Contact): void {
    this.start({ type: 'relayed', contact, bucket: this.bucketOf(contact) }, { ...contact, relay })
  }

  /** A link to the peer is on its way, through a relay or waiting for its hello. */
  isRelaying(peer: string): boolean {
    return this.relaying.has(peer) || this.links.to(peer).length > 0
  }

  /** For a light peer that has no full one. */
  findGateway(): void {
    this.dialBootstraps(true)
    const wanted = GATEWAY_DIALS - this.recentDials().length
    const candidates = this.due([...this.book.heard.values(), ...this.book.lost.values()])
    candidates.sort((a, b) => a.backoffMs - b.backoffMs || a.affinity - b.affinity)
    for (const known of candidates.slice(0, Math.max(0, wanted))) this.dial(known)
  }

  /**
   * For a peer that routes, or is about to. One that `isExploring` has yet to find its deepest bucket, and with it the
   * width of the others. Where there are many peers, it dials no more than any width allows.
   */
  fillView(isExploring: boolean): void {
    this.dialBootstraps(this.view.size === 0)
    for (const known of this.due([...this.book.lost.values()])) this.dial(known)

    const most = isExploring && this.book.heard.size >= MANY_HEARD ? MIN_WIDTH : Infinity
    let firstWithRoom = 0
    while (!this.view.hasRoomIn(firstWithRoom)) firstWithRoom++
    const candidates = this.due(this.book.heardFrom(firstWithRoom).filter((known) => this.view.hasRoomIn(known.bucket)))
    if (candidates.length === 0) return
    candidates.sort((a, b) => a.backoffMs - b.backoffMs || a.affinity - b.affinity)
    const pending = this.pendingByBucket()
    const deepest = Math.max(this.view.deepestBucket, ...pending.keys(), ...candidates.map((known) => known.bucket))
    const coming = new Map(pending)
    for (const { bucket } of candidates) coming.set(bucket, (coming.get(bucket) ?? 0) + 1)
    const farBuckets = this.view.countFar(coming)
    for (const known of candidates) {
      const underWay = pending.get(known.bucket) ?? 0
      const wanted =
        known.bucket === deepest ? DEEPEST_BUCKET_LINKS : Math.min(most, this.view.widthOf(known.bucket, farBuckets))
      if (this.view.stayingIn(known.bucket) + underWay >= wanted) continue
      pending.set(known.bucket, underWay + 1)
      this.dial(known)
    }
  }

  /** Dials all that it has heard of, whatever room the view has, in search of a relay. */
  widen(): void {
    const room = this.context.settings.maxLinks / 2 - this.links.size - this.dials.size
    const candidates = this.due([...this.book.heard.values()]).sort((a, b) => a.backoffMs - b.backoffMs)
    for (const known of candidates.slice(0, Math.max(0, room))) {
      if (!this.hasSpareDials) return
      this.book.dialled(known, false)
      this.dialDirectly(known)
    }
  }

  succeeded(id: number, peer: string): void {
    const target = this.finish(id)
    if (target?.type !== 'bootstrap') return
    this.reachedBootstrapMs ??= this.context.nowMs
    target.bootstrap.peer = peer
    target.bootstrap.nextDialMs = this.context.nowMs + this.context.jitter(BOOTSTRAP_VISIT_MS)
  }

  failed(id: number, cause: 'refused' | 'unreachable' | 'self'): Miss | undefined {
    const target = this.finish(id)
    if (target?.type === 'peer') {
      this.book.missed(target.contact.peer, cause !== 'unreachable')
      return target
    }
    if (target?.type !== 'bootstrap') return undefined
    if (cause === 'self') this.bootstraps = this.bootstraps.filter((other) => other !== target.bootstrap)
    else this.backOff(target.bootstrap)
    return undefined
  }

  /** A bootstrap peer may come back under another identity, so its address is dialled as well as its id. */
  lost(peer: string): void {
    for (const bootstrap of this.bootstraps) if (bootstrap.peer === peer) this.backOff(bootstrap)
  }

  private dialBootstraps(alone: boolean): void {
    const { nowMs } = this.context
    for (const bootstrap of this.bootstraps) {
      if (bootstrap.nextDialMs === Infinity) continue
      if (bootstrap.peer !== undefined && this.isTaken(bootstrap.peer)) continue
      if (alone) bootstrap.nextDialMs = Math.min(bootstrap.nextDialMs, nowMs + MAX_BOOTSTRAP_BACKOFF_MS)
      if (bootstrap.nextDialMs > nowMs) continue
      bootstrap.nextDialMs = Infinity
      this.start({ type: 'bootstrap', bootstrap }, { peer: undefined, addresses: [bootstrap.address] })
    }
  }

  private backOff(bootstrap: Bootstrap): void {
    bootstrap.nextDialMs = this.context.nowMs + this.context.jitter(bootstrap.backoffMs)
    bootstrap.backoffMs = Math.min(2 * bootstrap.backoffMs, MAX_BOOTSTRAP_BACKOFF_MS)
  }

  private due(peers: KnownPeer[]): KnownPeer[] {
    return peers.filter((known) => known.nextDialMs <= this.context.nowMs && !this.isTaken(known.peer))
  }

  private dial(known: KnownPeer): void {
    if (this.count('peer') >= MAX_DIALS) return
    this.book.dialled(known, this.view.size === 0)
    this.reach({ peer: known.peer, addresses: known.addresses }, false)
  }

  private bucketOf({ peer }: Contact): number {
    return bucketOf(this.context.position, this.context.cryptography.positionOf(peer))
  }

  private isTaken(peer: string): boolean {
    return this.dialling.has(peer) || this.links.to(peer).length > 0
  }

  /** A peer is on its way into the view from the dial until its hello. */
  private pendingByBucket(): Map<number, number> {
    const counts = new Map<number, number>()
    const count = (bucket: number): void => void counts.set(bucket, (counts.get(bucket) ?? 0) + 1)
    for (const { target } of this.recentDials()) if ('bucket' in target) count(target.bucket)
    for (const { outbound, incarnation, heardMs, bucket } of this.links.all()) {
      if (outbound && incarnation === undefined && this.context.nowMs - heardMs < PATIENCE_MS) count(bucket)
    }
    return counts
  }

  private count(type: Dial['target']['type']): number {
    let count = 0
    for (const { target } of this.dials.values()) if (target.type === type) count++
    return count
  }

  private recentDials(): Dial[] {
    return [...this.dials.values()].filter((dial) => this.context.nowMs - dial.startedMs < PATIENCE_MS)
  }

  private start(target: Dial['target'], where: Omit<Extract<Effect, { type: 'dial' }>, 'type' | 'dial'>): void {
    const dial = this.context.nextId()
    this.dials.set(dial, { target, startedMs: this.context.nowMs })
    if (target.type === 'relayed') this.relaying.add(target.contact.peer)
    else if ('contact' in target) this.dialling.set(target.contact.peer, target)
    this.context.emit({ type: 'dial', dial, ...where })
  }

  private finish(id: number): Dial['target'] | undefined {
    const target = this.dials.get(id)?.target
    this.dials.delete(id)
    if (target?.type === 'relayed') this.relaying.delete(target.contact.peer)
    else if (target !== undefined && 'contact' in target) this.dialling.delete(target.contact.peer)
    return target
  }
}
