import type { Digest } from '../base/cryptography.js'
import { isLaterCell, type Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Context, CoreInit } from '../runtime/context.js'
import type { Contact, LinkMessage, RelayMessage } from '../wire/messages.js'
import { AddressBook } from './address-book.js'
import { DialBack } from './dial-back.js'
import { DialCheck } from './dial-check.js'
import { Dialler, PATIENCE_MS } from './dialler.js'
import { compareDistance } from './distance.js'
import { preferDirect, type Link } from './link.js'
import { Links } from './links.js'
import { Membership } from './membership.js'
import { Preparation } from './preparation.js'
import { Relays } from './relays.js'
import { Search } from './search.js'
import { Splits } from './splits.js'
import { ViewSwap } from './view-swap.js'
import { View } from './view.js'

/** How long the children of a peer that has gone take to join another. */
const REJOIN_MS = 500
/** While a peer joins or is alone, it looks for company more often than its heartbeat. */
const SEARCH_INTERVAL_MS = 250
/** How long a restarted peer looks for the peers that it knew, before it serves what it holds alone. */
const ALONE_AFTER_MS = 3000
/** How long a newcomer fills its view at most: before it turns full, and again before it is ready. */
const MAX_FILLING_MS = 4000

/** Where a key's messages go: over a link, to this peer as the root, or for now nowhere. */
export type Route = Link | 'root' | 'none'

export interface OverlayListener {
  routesChanged: () => void
  linkEnded: (link: Link, isLost: boolean) => void
  split: (reason: string) => void
  hasLogs: () => boolean
  hasLargeLogs: () => boolean
}

/**
 * This peer's place among the others. A listening peer starts `light`, routing through one full peer, its gateway.
 * Once it has been dialled back and has filled its view it turns `full`, and once its neighbours know that, it is ready.
 * It turns light again if no neighbour can dial it any more, or if its disk fails.
 */
export class Overlay {
  role: 'light' | 'full' | 'leaving' = 'light'
  ready = false
  online = true
  private settlesMs = 0
  /** It is light and was full, perhaps before a restart, so it may have logs to hand over. */
  demoted = false
  readonly links: Links
  readonly view: View
  readonly book: AddressBook
  readonly dialler: Dialler
  readonly dialBack: DialBack
  readonly search: Search
  readonly splits: Splits
  readonly preparation: Preparation
  private readonly relays: Relays
  private readonly dialCheck: DialCheck
  private readonly swap: ViewSwap
  private readonly membership: Membership
  private gateway: Link | undefined
  private startedMs = 0
  private fillingSinceMs: number | undefined
  private hasStoredPeers = false
  private cannotStore = false
  private viewChangedMs = 0

  constructor(
    private readonly context: Context,
    schemas: KnownSchemas,
    private readonly init: Pick<CoreInit, 'bootstrap' | 'lookAroundMs'>,
    private readonly listener: OverlayListener,
  ) {
    this.links = new Links(context, schemas, {
      greeted: (link, first) => {
        if (link.leaving) this.unsettle(0)
        this.membership.greeted(link, first)
        if (first) this.splits.inform(link)
        this.reconsider()
      },
      ended: (link, ending) => {
        // Others may take a heartbeat longer to notice a silence.
        if (link.full && ending !== 'unneeded') this.unsettle(ending === 'lost' ? context.settings.heartbeatMs : 0)
        this.membership.ended(link, ending)
        listener.linkEnded(link, ending === 'lost')
        this.reconsider()
      },
      hasLargeLogs: listener.hasLargeLogs,
    })
    this.view = new View(context)
    this.preparation = new Preparation(this.view)
    this.book = new AddressBook(context)
    this.dialler = new Dialler(context, this.links, this.view, this.book, init.bootstrap)
    this.dialBack = new DialBack(context, (link) => this.dialler.addressesOf(link))
    this.dialCheck = new DialCheck(context, this.view, this.dialBack, () => this.turnLight())
    this.search = new Search(context, this.view, this.book, this.dialler, () => this.reroute())
    this.relays = new Relays(context, this.links, this.view, this.dialler)
    this.splits = new Splits(context, this.links, listener.split)
    this.swap = new ViewSwap(context, schemas, this.view, this.book, () => this.reroute())
    this.membership = new Membership(context, this, this.swap)
  }

  route(key: Digest): Route {
    if (this.role !== 'full') return this.gateway ?? 'none'
    return this.view.nextHop(key) ?? (this.search.knowsCloser(key) ? 'none' : 'root')
  }

  /** Among full peers, the way to a domain's servers leads around the first release. */
  routeTo(cell: Cell): Route {
    const { context, view } = this
    const key = context.keyOf(cell)
    const route = this.route(key)
    if (!isLaterCell(cell) || this.role !== 'full' || typeof route !== 'object' || !route.isFirstRelease) return route
    const closest = view.byDistance(key).find((link) => !link.isFirstRelease)
    return closest !== undefined && compareDistance(key, closest.position, context.position) < 0 ? closest : 'root'
  }

  /** It has joined, and has lost no full peer whose children in trees may still be looking for a new parent. */
  get isSettled(): boolean {
    return this.role !== 'full' || (this.ready && this.context.nowMs >= this.settlesMs)
  }

  /** The full peers that this one has a link to or, if it is light, that its gateway has. Undefined while it has none. */
  get fullNeighbours(): number | undefined {
    return this.role === 'full' ? this.view.size : this.gateway?.viewSize
  }

  /** Whether it has a use for links to particular peers. */
  get seeks(): boolean {
    return this.routes || this.role === 'leaving' || this.demoted
  }

  /** How many other full peers there are, up to `limit`. A peer that was just cut off still counts those it lost. */
  countPeers(limit: number): number {
    if (this.view.size >= limit || this.swap.isCounting || this.search.isRelaying) return limit
    return Math.min(limit, this.view.size + this.book.suspects().length)
  }

  start(): void {
    this.startedMs = this.context.nowMs
    this.hasStoredPeers = this.book.lost.size > 0
  }

  onLinkUp(id: number, peer: string, dial: number | undefined, relay: string | undefined): void {
    if (dial !== undefined) this.dialler.succeeded(dial, peer)
    const link = this.links.add(id, peer, dial !== undefined, relay)
    this.membership.opened(link)
    if (link.outbound) this.reconsider()
    else if (!link.isDirect) this.dialCheck.hasten()
  }

  onDialFailed(dial: number, cause: 'refused' | 'unreachable' | 'self'): void {
    const miss = this.dialler.failed(dial, cause)
    if (miss !== undefined && this.seeks) this.search.add(miss.contact, miss.needed)
    this.reconsider()
    // One suspect fewer may let a root acknowledge, once the neighbours have been asked for it.
    if (cause === 'refused') this.reroute()
  }

  onAddresses(addresses: string[]): void {
    this.context.addresses = addresses
    this.links.greetAll()
    this.dialBack.addressesChanged()
    if (this.role === 'full') this.dialCheck.hasten()
    this.reconsider()
  }

  /** At once, so that the publishes which wait here are sent on, and not refused. */
  onStoreFailed(): void {
    this.cannotStore = true
    this.giveWayIfDue()
  }

  hear(contacts: Contact[], alive: boolean): void {
    for (const contact of contacts) if (this.links.to(contact.peer).length === 0) this.book.hear(contact, alive)
    this.reconsider()
  }

  meet(contacts: Contact[]): void {
    for (const contact of contacts) if (this.links.to(contact.peer).length === 0) this.book.meet(contact)
    this.reconsider()
  }

  onMessage(link: Link, message: LinkMessage | RelayMessage): void {
    switch (message.type) {
      case 'hello':
        return this.links.onHello(link, message)
      case 'heartbeat':
        return this.links.onHeartbeat(link, message.needed)
      case 'goodbye':
        return this.links.end(link, message.cause)
      case 'askView':
        return this.swap.answer(link, message.filledBuckets)
      case 'view':
        if (message.answer) this.swap.settle(link)
        if (message.answer) link.viewSize = message.contacts.length
        // A light stranger does not get to choose whom we dial.
        return this.hear(link.full || link.outbound ? message.contacts : [], true)
      case 'askDialBack':
        return this.dialBack.onAsk(link)
      case 'dialBack':
        this.dialBack.onAnswer(link, message.reached)
        this.dialCheck.onAnswer(link, message.reached)
        return this.reconsider()
      case 'prepared':
        this.preparation.onAnswer(link, message.hasMore)
        return this.reconsider()
      case 'seek':
        return this.role === 'full' ? this.relays.onSeek(link, message) : undefined
      case 'call':
        return link.full && this.role === 'full' ? this.relays.onCall(link, message.caller) : undefined
      case 'vouch':
        if (link.full) this.search.onVouch(link, message)
        return this.reconsider()
      case 'split':
        return link.full ? this.splits.onMessage(message, this.role === 'full') : undefined
    }
  }

  tick(): void {
    const kept = this.routes || this.demoted ? this.view.neighbours() : this.gateway === undefined ? [] : [this.gateway]
    for (const link of kept) link.keep()
    if (this.ready) this.swap.askInTurn(kept)
    if (this.search.isWide) this.widen()
    if (this.view.size > 0) this.book.forgetOld()
    if (this.role === 'full') this.dialCheck.tick()
    this.preparation.tick()
    this.relays.tick()
    this.splits.tick(this.role === 'full' ? this.search.unreachable : [])
    this.links.beat()
    this.reconsider()
  }

  /** Stops routing, so that the others route around this peer while it hands its logs over. */
  leave(): void {
    // No view has named the newcomers that are still preparing, and they may be all that is left.
    const links = this.links.all()
    const heirs = links.filter((link) => link.isPreparing).slice(0, this.context.settings.bucketSize)
    const contacts = heirs.map((link) => link.contact)
    for (const link of heirs.length > 0 ? links : []) link.send({ type: 'view', contacts, answer: false })
    this.links.greetAll({ full: false, leaving: this.role === 'full' || this.demoted })
    this.role = 'leaving'
    this.preparation.end()
    this.viewChanged()
  }

  viewChanged(): void {
    this.viewChangedMs = this.context.nowMs
    const hasGateway = this.gateway !== undefined && this.view.linkTo(this.gateway.peer) === this.gateway
    if (this.role !== 'full' && !hasGateway) this.gateway = preferDirect(this.view.neighbours())
    this.reroute()
  }

  private unsettle(extraMs: number): void {
    this.settlesMs = Math.max(this.settlesMs, this.context.nowMs + REJOIN_MS + extraMs)
  }

  readonly reconsider = (): void => this.context.defer('advanceOverlay', this.advance)

  /** Whether this peer is full, or on its way there. */
  private get routes(): boolean {
    if (this.role !== 'light') return this.role === 'full'
    return this.context.listens && !this.givesWay && (this.startsUnaided || this.dialBack.verdict === 'dialable')
  }

  /** A peer that cannot store is full only if there is no other, so that publishers hear the cause. */
  private get givesWay(): boolean {
    if (!this.cannotStore) return false
    if (this.view.size > 0 || (this.ready && this.book.suspects().length > 0)) return true
    return this.demoted && this.context.nowMs - this.viewChangedMs < this.yieldMs
  }

  /** Of listeners that find no full peer, the one with the lowest id goes first, and the others join it. */
  private get yieldMs(): number {
    const yields = this.links.all().some(({ peer, addresses }) => addresses.length > 0 && peer < this.context.peer)
    return yields ? PATIENCE_MS : 0
  }

  /** It is the first peer of its network, or the only one that is back, so nobody can dial it back. */
  private get startsUnaided(): boolean {
    const { lookAroundMs = 0 } = this.init
    if (this.demoted) return this.cannotStore && this.dialBack.verdict !== 'undialable'
    if (!this.dialler.hasBootstrap && lookAroundMs === 0) return true
    const waitMs = !this.dialler.hasBootstrap ? lookAroundMs : this.hasStoredPeers ? ALONE_AFTER_MS : Infinity
    if (this.ready || this.view.size > 0) return false
    return this.context.nowMs - this.startedMs >= waitMs + this.yieldMs
  }

  private readonly advance = (): void => {
    if (!this.seeks) this.search.clear()
    else if (this.search.advance()) this.awaitVouches()
    if (this.role === 'leaving') return
    this.giveWayIfDue()
    if (this.routes) this.dialler.fillView()
    else if (this.gateway === undefined) this.dialler.findGateway()

    if (this.context.listens && !this.routes) this.dialBack.askIfDue(this.witnesses())
    if (this.staysLight && !this.demoted && this.listener.hasLogs()) this.demote()
    if (this.role === 'light' && this.routes && this.isViewComplete() && this.isPrepared()) this.turnFull()
    if (!this.ready && this.hasJoined()) {
      this.ready = true
      this.context.emit({ type: 'ready' })
    }
    this.reportConnection()
    if (!this.ready || !this.online) this.context.onceAfter('searchForPeers', SEARCH_INTERVAL_MS, this.reconsider)
  }

  /**
   * A peer that refuses a dial may only be behind a firewall. That matters to a newcomer, and where holders are few. A
   * seek has no answer of its own, so they wait for that of a later question.
   */
  private awaitVouches(): void {
    const isSmall = this.view.size < this.context.settings.maxReplicas
    if (isSmall || !this.ready) for (const link of this.view.links()) this.swap.count(link)
  }

  /** A bootstrap peer that is still joining can dial back too. Peers that bootstrap from each other need that. */
  private witnesses(): Link[] {
    if (this.view.size > 0) return this.view.links()
    return this.links.all().filter((link) => link.outbound && link.incarnation !== undefined)
  }

  private get staysLight(): boolean {
    const { listens, addresses } = this.context
    if (this.role !== 'light') return false
    const isHidden = addresses.length === 0 && this.gateway !== undefined
    return !listens || this.dialBack.verdict === 'undialable' || isHidden || this.givesWay
  }

  /** Where most dials fail slowly, one follows another for longer than a caller would wait. */
  private isFilling(): boolean {
    const { nowMs } = this.context
    if (this.view.size > 0) this.fillingSinceMs ??= nowMs
    return (this.dialler.busy || this.swap.busy) && nowMs - (this.fillingSinceMs ?? nowMs) < MAX_FILLING_MS
  }

  private widen(): void {
    const links = this.view.links()
    for (const link of links) link.keep()
    this.swap.askWidely(links)
    this.dialler.widen()
  }

  private isViewComplete(): boolean {
    if (this.isFilling()) return false
    if (this.view.size > 0 || this.startsUnaided || this.preparation.hasBegun) return true
    // The bootstrap peer knows no full peer either, so someone has to be the first.
    const { reachedBootstrapMs } = this.dialler
    return (
      this.links.size > 0 && reachedBootstrapMs !== undefined && this.context.nowMs - reachedBootstrapMs > PATIENCE_MS
    )
  }

  /** One that came with logs of its own does not wait, since it may have the only copy. */
  private isPrepared(): boolean {
    return (!this.preparation.hasBegun && this.listener.hasLogs()) || this.preparation.advance()
  }

  private hasJoined(): boolean {
    if (this.role === 'full') return !this.isFilling()
    return (this.staysLight || this.preparation.isCopying) && this.gateway !== undefined && !this.swap.busy
  }

  private turnFull(): void {
    if (this.view.size === 0 && this.hasStoredPeers && this.links.size === 0) {
      this.context.warn('alone', 'none of the peers that this one knew answers, so it goes on alone until one does')
    }
    if (this.view.size === 0 && this.dialler.hasBootstrap) this.dialCheck.hasten()
    this.role = 'full'
    this.preparation.end()
    this.demoted = false
    this.gateway = this.fillingSinceMs = undefined
    this.links.greetAll({ full: true, leaving: false })
    // The answers show that the neighbours have heard, and name the peers that joined at the same time.
    for (const link of this.view.neighbours()) this.swap.ask(link)
    this.reroute()
  }

  /** A peer that relays for others stays, since they would lose each other with it. */
  private turnLight(): void {
    if (this.role !== 'full' || this.relays.servesOthers) return
    this.dialBack.deny()
    this.demote()
  }

  private giveWayIfDue(): void {
    if (this.role === 'full' && this.givesWay && !this.relays.servesOthers) this.demote()
  }

  private demote(): void {
    this.role = 'light'
    this.demoted = true
    this.preparation.end()
    this.fillingSinceMs = undefined
    this.links.greetAll({ full: false, leaving: true })
    this.viewChanged()
  }

  private reroute(): void {
    this.context.defer('reroute', this.listener.routesChanged)
  }

  private reportConnection(): void {
    const online = this.view.size > 0 || (this.role === 'full' && this.countPeers(1) === 0)
    if (!this.ready || online === this.online) return
    this.online = online
    this.context.emit({ type: online ? 'online' : 'offline' })
  }
}
