import type { Context, CoreInit } from '../runtime/context.js'
import type { AddressBook } from './address-book.js'
import type { DialBack } from './dial-back.js'
import type { DialCheck } from './dial-check.js'
import { PATIENCE_MS, type Dialler } from './dialler.js'
import type { Link } from './link.js'
import type { Links } from './links.js'
import type { Preparation } from './preparation.js'
import type { Relays } from './relays.js'
import type { Router } from './router.js'
import type { Search } from './search.js'
import type { ViewSwap } from './view-swap.js'
import type { View } from './view.js'

/** While a peer joins or is alone, it looks for company more often than its heartbeat. */
const SEARCH_INTERVAL_MS = 250
/** How long a restarted peer looks for the peers that it knew, before it serves what it holds alone. */
const ALONE_AFTER_MS = 3000
/** How long a newcomer fills its view at most: before it turns full, and again before it is ready. */
const MAX_FILLING_MS = 4000

interface RoleParts {
  readonly links: Links
  readonly view: View
  readonly router: Router
  readonly book: AddressBook
  readonly dialler: Dialler
  readonly dialBack: DialBack
  readonly dialCheck: DialCheck
  readonly search: Search
  readonly relays: Relays
  readonly swap: ViewSwap
  readonly preparation: Preparation
  countPeers: (limit: number) => number
}

/**
 * How this peer joins, and what it is to the others. A listening peer starts `light`, routing through its gateway.
 * Once it has been dialled back and has filled its view it turns `full`, and once its neighbours know that, it is ready.
 * It turns light again if no neighbour can dial it any more, or if its disk fails.
 */
export class Role {
  name: 'light' | 'full' | 'leaving' = 'light'
  ready = false
  online = true
  /** It is light and was full, perhaps before a restart, so it may have logs to hand over. */
  demoted = false
  private startedMs = 0
  private fillingSinceMs: number | undefined
  private hasStoredPeers = false
  private cannotStore = false
  private viewChangedMs = 0

  constructor(
    private readonly context: Context,
    private readonly parts: RoleParts,
    private readonly init: Pick<CoreInit, 'lookAroundMs'>,
    private readonly hasLogs: () => boolean,
  ) {}

  /** Whether it has a use for links to particular peers. */
  get seeks(): boolean {
    return this.routes || this.name === 'leaving' || this.demoted
  }

  start(): void {
    this.startedMs = this.context.nowMs
    this.hasStoredPeers = this.parts.book.lost.size > 0
  }

  /** At once, so that the publishes which wait here are sent on, and not refused. */
  onStoreFailed(): void {
    this.cannotStore = true
    this.giveWayIfDue()
  }

  /** Stops routing, so that the others route around this peer while it hands its logs over. */
  leave(): void {
    const { links, preparation } = this.parts
    // No view has named the newcomers that are still preparing, and they may be all that is left.
    const all = links.all()
    const heirs = all.filter((link) => link.isPreparing).slice(0, this.context.settings.bucketSize)
    const contacts = heirs.map((link) => link.contact)
    for (const link of heirs.length > 0 ? all : []) link.send({ type: 'view', contacts, answer: false })
    links.greetAll({ full: false, leaving: this.name === 'full' || this.demoted })
    this.name = 'leaving'
    preparation.end()
    this.viewChanged()
  }

  viewChanged(): void {
    this.viewChangedMs = this.context.nowMs
    this.parts.router.viewChanged()
  }

  /** In a large network its neighbours can name others at any time, and those are more likely to live. */
  forgetStrangers(): void {
    const { view, book, search } = this.parts
    if (this.name === 'full' && view.isNarrow && !search.isWide)
      book.forgetUntried((bucket) => view.isFar(bucket) && !view.hasRoomIn(bucket))
  }

  readonly reconsider = (): void => this.context.defer('advanceOverlay', this.advance)

  /** Whether this peer is full, or on its way there. */
  get routes(): boolean {
    if (this.name !== 'light') return this.name === 'full'
    return this.context.listens && !this.givesWay && (this.startsUnaided || this.parts.dialBack.verdict === 'dialable')
  }

  /** A peer that cannot store is full only if there is no other, so that publishers hear the cause. */
  private get givesWay(): boolean {
    const { view, book } = this.parts
    if (!this.cannotStore) return false
    if (view.size > 0 || (this.ready && book.suspects().length > 0)) return true
    return this.demoted && this.context.nowMs - this.viewChangedMs < this.yieldMs
  }

  /** Of listeners that find no full peer, the one with the lowest id goes first, and the others join it. */
  private get yieldMs(): number {
    const yields = this.parts.links
      .all()
      .some(({ peer, addresses }) => addresses.length > 0 && peer < this.context.peer)
    return yields ? PATIENCE_MS : 0
  }

  /** It is the first peer of its network, or the only one that is back, so nobody can dial it back. */
  private get startsUnaided(): boolean {
    const { dialBack, dialler, view } = this.parts
    const { lookAroundMs = 0 } = this.init
    if (this.demoted) return this.cannotStore && dialBack.verdict !== 'undialable'
    if (!dialler.hasBootstrap && lookAroundMs === 0) return true
    const waitMs = !dialler.hasBootstrap ? lookAroundMs : this.hasStoredPeers ? ALONE_AFTER_MS : Infinity
    if (this.ready || view.size > 0) return false
    return this.context.nowMs - this.startedMs >= waitMs + this.yieldMs
  }

  private readonly advance = (): void => {
    const { search, dialler, router, dialBack } = this.parts
    if (!this.seeks) search.clear()
    else if (search.advance()) this.awaitVouches()
    if (this.name === 'leaving') return
    this.giveWayIfDue()
    if (this.routes) dialler.fillView(this.name === 'light' && !this.ready && this.isFilling())
    else if (router.gateway === undefined) dialler.findGateway()

    if (this.context.listens && !this.routes) dialBack.askIfDue(this.witnesses())
    if (this.staysLight && !this.demoted && this.hasLogs()) this.demote()
    if (this.name === 'light' && this.routes && this.isViewComplete() && this.isPrepared()) this.turnFull()
    if (!this.ready && this.hasJoined()) {
      this.ready = true
      this.forgetStrangers()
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
    const { view, swap } = this.parts
    const isSmall = view.size < this.context.settings.maxReplicas
    if (isSmall || !this.ready) for (const link of view.links()) swap.count(link)
  }

  /** A bootstrap peer that is still joining can dial back too. Peers that bootstrap from each other need that. */
  private witnesses(): Link[] {
    const { view, links } = this.parts
    if (view.size > 0) return view.links()
    return links.all().filter((link) => link.outbound && link.incarnation !== undefined)
  }

  private get staysLight(): boolean {
    const { router, dialBack } = this.parts
    const { listens, addresses } = this.context
    if (this.name !== 'light') return false
    const isHidden = addresses.length === 0 && router.gateway !== undefined
    return !listens || dialBack.verdict === 'undialable' || isHidden || this.givesWay
  }

  /** Where most dials fail slowly, one follows another for longer than a caller would wait. */
  private isFilling(): boolean {
    const { view, dialler, swap } = this.parts
    const { nowMs } = this.context
    if (view.size > 0) this.fillingSinceMs ??= nowMs
    return (dialler.busy || swap.busy) && nowMs - (this.fillingSinceMs ?? nowMs) < MAX_FILLING_MS
  }

  private isViewComplete(): boolean {
    const { view, preparation, dialler, links } = this.parts
    if (this.isFilling()) return false
    if (view.size > 0 || this.startsUnaided || preparation.hasBegun) return true
    // The bootstrap peer knows no full peer either, so someone has to be the first.
    const { reachedBootstrapMs } = dialler
    return links.size > 0 && reachedBootstrapMs !== undefined && this.context.nowMs - reachedBootstrapMs > PATIENCE_MS
  }

  /** One that came with logs of its own does not wait, since it may have the only copy. */
  private isPrepared(): boolean {
    const { preparation } = this.parts
    return (!preparation.hasBegun && this.hasLogs()) || preparation.advance()
  }

  private hasJoined(): boolean {
    const { preparation, router, swap } = this.parts
    if (this.name === 'full') return !this.isFilling()
    return (this.staysLight || preparation.isCopying) && router.gateway !== undefined && !swap.busy
  }

  private turnFull(): void {
    const { view, links, dialler, dialCheck, preparation, swap, router } = this.parts
    if (view.size === 0 && this.hasStoredPeers && links.size === 0) {
      this.context.warn('alone', 'none of the peers that this one knew answers, so it goes on alone until one does')
    }
    if (view.size === 0 && dialler.hasBootstrap) dialCheck.hasten()
    this.name = 'full'
    preparation.end()
    this.demoted = false
    this.fillingSinceMs = undefined
    links.greetAll({ full: true, leaving: false })
    // The answers show that the neighbours have heard, and name the peers that joined at the same time.
    for (const link of view.neighbours()) swap.ask(link)
    router.viewChanged()
  }

  /** A peer that relays for others stays, since they would lose each other with it. */
  turnLight(): void {
    const { relays, dialBack } = this.parts
    if (this.name !== 'full' || relays.servesOthers) return
    dialBack.deny()
    this.demote()
  }

  private giveWayIfDue(): void {
    if (this.name === 'full' && this.givesWay && !this.parts.relays.servesOthers) this.demote()
  }

  private demote(): void {
    const { preparation, links } = this.parts
    this.name = 'light'
    this.demoted = true
    preparation.end()
    this.fillingSinceMs = undefined
    links.greetAll({ full: false, leaving: true })
    this.viewChanged()
  }

  private reportConnection(): void {
    const { view } = this.parts
    const online = view.size > 0 || (this.name === 'full' && this.parts.countPeers(1) === 0)
    if (!this.ready || online === this.online) return
    this.online = online
    this.context.emit({ type: online ? 'online' : 'offline' })
  }
}
