import type { Digest } from '../base/cryptography.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { Contact, LinkMessage } from '../wire/messages.js'
import { AddressBook } from './address-book.js'
import { DialBack } from './dial-back.js'
import { Dialler, PATIENCE_MS } from './dialler.js'
import type { Link } from './link.js'
import { Links, type Ending } from './links.js'
import { ViewSwap } from './view-swap.js'
import { View } from './view.js'

/** While a peer joins or is alone, it looks for company more often than its heartbeat. */
const SEARCH_INTERVAL_MS = 250
const MAX_LINKS_PER_PEER = 8

/** Where a key's messages go: over a link, to this peer as the root, or for now nowhere. */
export type Route = Link | 'root' | 'none'

export interface OverlayListener {
  routesChanged: () => void
  linkEnded: (link: Link) => void
}

/**
 * This peer's place among the others. A listening peer starts `light`, routing through one full peer, its gateway.
 * Once it has been dialled back and has filled its view it turns `full`, and once its neighbours know that, it is ready.
 */
export class Overlay {
  role: 'light' | 'full' | 'leaving' = 'light'
  ready = false
  online = true
  readonly links: Links
  readonly view: View
  readonly book: AddressBook
  readonly dialler: Dialler
  readonly dialBack: DialBack
  private readonly swap: ViewSwap
  private gateway: Link | undefined

  constructor(
    private readonly context: Context,
    schemas: KnownSchemas,
    bootstrap: string[],
    private readonly listener: OverlayListener,
  ) {
    this.links = new Links(context, schemas, {
      greeted: (link, first) => this.greeted(link, first),
      ended: (link, ending) => this.ended(link, ending),
    })
    this.view = new View(context)
    this.book = new AddressBook(context)
    this.dialler = new Dialler(context, this.links, this.view, this.book, bootstrap)
    this.dialBack = new DialBack(context)
    this.swap = new ViewSwap(context, schemas, this.view, this.book)
  }

  route(key: Digest): Route {
    return this.role === 'full' ? (this.view.nextHop(key) ?? 'root') : (this.gateway ?? 'none')
  }

  /** The full peers that this one has a link to or, if it is light, that its gateway has. Undefined while it has none. */
  get fullNeighbours(): number | undefined {
    return this.role === 'full' ? this.view.size : this.gateway?.viewSize
  }

  /** How many other full peers there are, up to `limit`. A peer that was just cut off still counts those it lost. */
  countPeers(limit: number): number {
    return this.view.size >= limit ? limit : Math.min(limit, this.view.size + this.book.suspects().length)
  }

  onLinkUp(id: number, peer: string, dial: number | undefined, relay: string | undefined): void {
    if (dial !== undefined) this.dialler.succeeded(dial, peer)
    const link = this.links.add(id, peer, dial !== undefined, relay)
    if (link.outbound) this.swap.await(link)
    else if (this.links.size > this.context.settings.maxLinks) this.referOn(link)
    else if (this.links.to(peer).length > MAX_LINKS_PER_PEER) this.links.part(link, 'crowded')
    if (link.outbound) this.reconsider()
  }

  onDialFailed(dial: number, cause: 'refused' | 'unreachable' | 'self'): void {
    this.dialler.failed(dial, cause)
    // One suspect fewer may let a root acknowledge.
    if (cause === 'refused') this.context.defer('reroute', this.listener.routesChanged)
    this.reconsider()
  }

  onAddresses(addresses: string[]): void {
    this.context.addresses = addresses
    this.links.greetAll()
    this.dialBack.addressesChanged()
    this.reconsider()
  }

  hear(contacts: Contact[], alive: boolean): void {
    for (const contact of contacts) if (this.view.linkTo(contact.peer) === undefined) this.book.hear(contact, alive)
    this.reconsider()
  }

  onMessage(link: Link, message: LinkMessage): void {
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
        return this.reconsider()
    }
  }

  tick(): void {
    const kept = this.routes ? this.view.neighbours() : this.gateway === undefined ? [] : [this.gateway]
    for (const link of kept) link.keep()
    if (this.ready) this.swap.askInTurn(kept)
    if (this.view.size > 0) this.book.forgetOld()
    this.links.beat()
    this.reconsider()
  }

  /** Stops routing, so that the others route around this peer while it hands its logs over. */
  leave(): void {
    this.links.greetAll({ full: false, leaving: this.role === 'full' })
    this.role = 'leaving'
    this.chooseGateway()
    this.context.defer('reroute', this.listener.routesChanged)
  }

  readonly reconsider = (): void => this.context.defer('advanceOverlay', this.advance)

  /** Whether this peer is full, or on its way there. */
  private get routes(): boolean {
    const proven = this.dialler.isFirstPeer || this.dialBack.verdict === 'dialable'
    return this.context.listens && this.role !== 'leaving' && proven
  }

  private readonly advance = (): void => {
    if (this.role === 'leaving') return
    if (this.routes) this.dialler.fillView()
    else if (this.gateway === undefined) this.dialler.findGateway()

    if (this.context.listens && !this.routes) {
      // A bootstrap peer that is still joining can dial back too. Peers that bootstrap from each other need that.
      const witness = this.gateway ?? this.links.all().find((link) => link.outbound && link.incarnation !== undefined)
      if (witness !== undefined) this.dialBack.askIfDue(witness)
    }
    if (this.role === 'light' && this.routes && this.isViewComplete()) this.turnFull()
    if (!this.ready && this.hasJoined()) {
      this.ready = true
      this.context.emit({ type: 'ready' })
    }
    this.reportConnection()
    if (!this.ready || !this.online) this.context.onceAfter('searchForPeers', SEARCH_INTERVAL_MS, this.reconsider)
  }

  private isViewComplete(): boolean {
    if (this.dialler.busy || this.swap.busy) return false
    if (this.view.size > 0 || this.dialler.isFirstPeer) return true
    // The bootstrap peer knows no full peer either, so someone has to be the first.
    const { reachedBootstrapMs } = this.dialler
    return (
      this.links.size > 0 && reachedBootstrapMs !== undefined && this.context.nowMs - reachedBootstrapMs > PATIENCE_MS
    )
  }

  private hasJoined(): boolean {
    if (this.role === 'full') return !this.dialler.busy && !this.swap.busy
    const staysLight =
      !this.context.listens || this.dialBack.verdict === 'undialable' || this.context.addresses.length === 0
    return staysLight && this.gateway !== undefined && !this.swap.busy
  }

  private turnFull(): void {
    this.role = 'full'
    this.gateway = undefined
    this.links.greetAll({ full: true, leaving: false })
    // The answers show that the neighbours have heard, and name the peers that joined at the same time.
    for (const link of this.view.neighbours()) this.swap.ask(link)
    this.context.defer('reroute', this.listener.routesChanged)
  }

  private reportConnection(): void {
    const online = this.view.size > 0 || (this.role === 'full' && this.countPeers(1) === 0)
    if (!this.ready || online === this.online) return
    this.online = online
    this.context.emit({ type: online ? 'online' : 'offline' })
  }

  private greeted(link: Link, first: boolean): void {
    if (first) this.swap.settle(link)
    if (link.full && this.view.linkTo(link.peer) !== link) this.admit(link)
    else if (!link.full && this.withdraw(link)) this.book.lose(link.contact, true)
    else if (first && link.outbound) this.swap.ask(link)
    else if (first && link.addresses.length === 0 && this.isCrowded()) this.referOn(link)
    this.reconsider()
  }

  private admit(link: Link): void {
    const opensBucket = this.view.countIn(link.bucket) === 0
    const wasLost = this.book.found(link.peer)
    this.view.add(link)
    if (link.outbound || opensBucket || wasLost) this.swap.ask(link)
    if (opensBucket && this.role === 'full') this.swap.introduce(link)
    this.chooseGateway()
    this.context.defer('reroute', this.listener.routesChanged)
  }

  /** Takes a link out of the view. Returns whether its peer is thereby out of it. */
  private withdraw(link: Link): boolean {
    if (!this.view.remove(link)) return false
    const twin = this.links.to(link.peer).find((other) => other.full)
    if (twin !== undefined) this.view.add(twin)
    else if (this.role === 'full' && this.view.countIn(link.bucket) < this.context.settings.bucketSize) {
      const informants = this.view.neighbours().filter((neighbour) => neighbour.bucket >= link.bucket)
      for (const neighbour of informants.slice(-2)) this.swap.ask(neighbour)
    }
    this.chooseGateway()
    this.context.defer('reroute', this.listener.routesChanged)
    return twin === undefined
  }

  private ended(link: Link, ending: Ending): void {
    this.swap.settle(link)
    if (this.withdraw(link)) {
      if (ending === 'unneeded') this.book.hear(link.contact, true)
      else this.book.lose(link.contact, ending !== 'lost')
    }
    if (ending === 'lost' || ending === 'stopping') this.dialler.lost(link.peer)
    this.listener.linkEnded(link)
    this.reconsider()
  }

  private chooseGateway(): void {
    if (this.role === 'full' || (this.gateway && this.view.linkTo(this.gateway.peer) === this.gateway)) return
    this.gateway = this.view.neighbours()[0]
  }

  private isCrowded(): boolean {
    const lightPeers = this.links.all().filter((link) => link.incarnation !== undefined && link.addresses.length === 0)
    return lightPeers.length > this.context.settings.maxLightPeers
  }

  private referOn(link: Link): void {
    this.swap.answer(link, [])
    this.links.part(link, 'crowded')
  }
}
