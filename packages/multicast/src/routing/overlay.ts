import type { Digest } from '../base/cryptography.js'
import type { Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Context, CoreInit } from '../runtime/context.js'
import type { Contact, LinkMessage, RelayMessage } from '../wire/messages.js'
import { AddressBook } from './address-book.js'
import { Crowding } from './crowding.js'
import { DialBack } from './dial-back.js'
import { DialCheck } from './dial-check.js'
import { Dialler } from './dialler.js'
import type { Link } from './link.js'
import { Links } from './links.js'
import { Membership } from './membership.js'
import { Preparation } from './preparation.js'
import { Proximity } from './proximity.js'
import { Relays } from './relays.js'
import { Role } from './role.js'
import { Router, type Route } from './router.js'
import { Scout } from './scout.js'
import { Search } from './search.js'
import { Splits } from './splits.js'
import { ViewSwap } from './view-swap.js'
import { View } from './view.js'

export type { Route }

/** How long the children of a peer that has gone take to join another. */
const REJOIN_MS = 500

export interface OverlayListener {
  routesChanged: () => void
  linkEnded: (link: Link, isLost: boolean) => void
  split: (reason: string) => void
  hasLogs: () => boolean
  hasLargeLogs: () => boolean
}

/** This peer's place among the others. It wires the parts of routing together, and hands each its inputs. */
export class Overlay {
  readonly links: Links
  readonly view: View
  readonly book: AddressBook
  readonly dialler: Dialler
  readonly dialBack: DialBack
  readonly search: Search
  readonly splits: Splits
  readonly preparation: Preparation
  readonly relays: Relays
  readonly dialCheck: DialCheck
  readonly swap: ViewSwap
  readonly router: Router
  private readonly membership: Membership
  readonly crowding: Crowding
  private readonly proximity: Proximity
  private readonly scout: Scout
  private readonly standing: Role
  private settlesMs = 0

  constructor(
    private readonly context: Context,
    schemas: KnownSchemas,
    init: Pick<CoreInit, 'bootstrap' | 'lookAroundMs'>,
    listener: OverlayListener,
  ) {
    this.links = new Links(context, schemas, {
      greeted: (link, first) => {
        if (link.leaving) this.unsettle(0)
        this.membership.greeted(link, first)
        this.crowding.review()
        if (first) this.splits.inform(link)
        this.standing.reconsider()
      },
      ended: (link, ending) => {
        // Others may take a heartbeat longer to notice a silence.
        if (link.full && ending !== 'unneeded') this.unsettle(ending === 'lost' ? context.settings.heartbeatMs : 0)
        this.membership.ended(link, ending)
        listener.linkEnded(link, ending === 'lost')
        this.standing.reconsider()
      },
      hasLargeLogs: listener.hasLargeLogs,
    })
    this.view = new View(context)
    this.router = new Router(context, this, listener.routesChanged)
    this.standing = new Role(context, this, init, listener.hasLogs)
    this.preparation = new Preparation(this.view)
    this.book = new AddressBook(context)
    this.dialler = new Dialler(context, this.links, this.view, this.book, init.bootstrap)
    this.dialBack = new DialBack(context, (link) => this.dialler.addressesOf(link))
    this.dialCheck = new DialCheck(context, this.view, this.dialBack, () => this.standing.turnLight())
    this.search = new Search(context, this.view, this.book, this.dialler, this.router.reroute)
    this.relays = new Relays(context, this.links, this.view, this.dialler)
    this.splits = new Splits(context, this.links, listener.split)
    this.swap = new ViewSwap(context, schemas, this.view, this.book, this.router.reroute)
    this.membership = new Membership(context, this, this.swap)
    this.crowding = new Crowding(context, this.links, this.view, this.swap)
    this.scout = new Scout(context, this.view, this.dialler, this.crowding)
    this.proximity = new Proximity(context, this.view, (link) => {
      this.scout.onTimed(link)
      this.router.reroute()
    })
  }

  get role(): Role['name'] {
    return this.standing.name
  }

  get ready(): boolean {
    return this.standing.ready
  }

  get online(): boolean {
    return this.standing.online
  }

  get demoted(): boolean {
    return this.standing.demoted
  }

  get seeks(): boolean {
    return this.standing.seeks
  }

  route(key: Digest): Route {
    return this.router.route(key)
  }

  routeTo(cell: Cell): Route {
    return this.router.routeTo(cell)
  }

  /** It has joined, and has lost no full peer whose children in trees may still be looking for a new parent. */
  get isSettled(): boolean {
    return this.role !== 'full' || (this.ready && this.context.nowMs >= this.settlesMs)
  }

  /** The full peers that this one has a link to or, if it is light, that its gateway has. Undefined while it has none. */
  get fullNeighbours(): number | undefined {
    return this.role === 'full' ? this.view.size : this.router.gateway?.viewSize
  }

  /** How many other full peers there are, up to `limit`. A peer that was just cut off still counts those it lost. */
  countPeers(limit: number): number {
    if (this.view.size >= limit || this.swap.isCounting || this.search.isRelaying) return limit
    return Math.min(limit, this.view.size + this.book.suspects().length)
  }

  start(): void {
    this.standing.start()
  }

  leave(): void {
    this.standing.leave()
  }

  onStoreFailed(): void {
    this.standing.onStoreFailed()
  }

  viewChanged(): void {
    this.standing.viewChanged()
  }

  onLinkUp(id: number, peer: string, dial: number | undefined, relay: string | undefined): void {
    if (dial !== undefined) this.dialler.succeeded(dial, peer)
    const link = this.links.add(id, peer, dial !== undefined, relay)
    this.membership.opened(link)
    if (link.outbound) this.standing.reconsider()
    else if (!link.isDirect) this.dialCheck.hasten()
  }

  onDialFailed(dial: number, cause: 'refused' | 'unreachable' | 'self'): void {
    const miss = this.dialler.failed(dial, cause)
    if (miss !== undefined && this.seeks) this.search.add(miss.contact, miss.needed)
    this.standing.reconsider()
    // One suspect fewer may let a root acknowledge, once the neighbours have been asked for it.
    if (cause === 'refused') this.router.reroute()
  }

  onAddresses(addresses: string[]): void {
    this.context.addresses = addresses
    this.links.greetAll()
    this.dialBack.addressesChanged()
    if (this.role === 'full') this.dialCheck.hasten()
    this.standing.reconsider()
  }

  hear(contacts: Contact[], alive: boolean): void {
    for (const contact of contacts) if (this.links.to(contact.peer).length === 0) this.book.hear(contact, alive)
    this.standing.reconsider()
  }

  meet(contacts: Contact[]): void {
    for (const contact of contacts) if (this.links.to(contact.peer).length === 0) this.book.meet(contact)
    this.standing.reconsider()
  }

  onMessage(link: Link, message: LinkMessage | RelayMessage): void {
    switch (message.type) {
      case 'hello':
        return this.links.onHello(link, message)
      case 'heartbeat':
        return this.links.onHeartbeat(link, message)
      case 'goodbye':
        return this.links.end(link, message.cause)
      case 'askView':
        return this.swap.answer(link, message.filledBuckets)
      case 'view':
        if (message.answer) this.swap.settle(link)
        if (message.answer) link.viewSize = message.contacts.length
        if (message.answer) this.scout.onView(link, message.contacts)
        // A light stranger does not get to choose whom we dial.
        return this.hear(link.full || link.outbound ? message.contacts : [], true)
      case 'ping':
        return this.proximity.onPing(link, message.nonce, message.answer)
      case 'crowded':
        this.crowding.onAsked(link)
        return this.standing.reconsider()
      case 'askDialBack':
        return this.dialBack.onAsk(link)
      case 'dialBack':
        this.dialBack.onAnswer(link, message.reached)
        this.dialCheck.onAnswer(link, message.reached)
        return this.standing.reconsider()
      case 'prepared':
        this.preparation.onAnswer(link, message.hasMore)
        return this.standing.reconsider()
      case 'seek':
        return this.role === 'full' ? this.relays.onSeek(link, message) : undefined
      case 'call':
        return link.full && this.role === 'full' ? this.relays.onCall(link, message.caller) : undefined
      case 'vouch':
        if (link.full) this.search.onVouch(link, message)
        return this.standing.reconsider()
      case 'split':
        return link.full ? this.splits.onMessage(message, this.role === 'full') : undefined
    }
  }

  tick(): void {
    const { gateway } = this.router
    const kept = this.standing.routes || this.demoted ? this.view.neighbours() : gateway === undefined ? [] : [gateway]
    for (const link of kept) link.keepInView()
    if (this.ready) this.swap.askInTurn(kept)
    if (this.search.isWide) this.widen()
    if (this.view.size > 0) this.book.forgetOld()
    this.standing.forgetStrangers()
    if (this.role === 'full') this.dialCheck.tick()
    this.preparation.tick()
    this.relays.tick()
    this.splits.tick(this.role === 'full' ? this.search.unreachable : [])
    this.crowding.review()
    if (this.role === 'full') this.proximity.tick()
    if (this.role === 'full') this.scout.tick()
    this.links.beat()
    this.standing.reconsider()
  }

  private widen(): void {
    const links = this.view.links()
    for (const link of links) link.keep()
    this.swap.askWidely(links)
    this.dialler.widen()
  }

  private unsettle(extraMs: number): void {
    this.settlesMs = Math.max(this.settlesMs, this.context.nowMs + REJOIN_MS + extraMs)
  }
}
