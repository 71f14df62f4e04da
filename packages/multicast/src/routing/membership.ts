import type { Context } from '../runtime/context.js'
import type { AddressBook } from './address-book.js'
import type { Dialler } from './dialler.js'
import { preferDirect, type Link } from './link.js'
import type { Ending, Links } from './links.js'
import type { Search } from './search.js'
import type { ViewSwap } from './view-swap.js'
import type { View } from './view.js'

const MAX_LINKS_PER_PEER = 8

interface MembershipParts {
  readonly links: Links
  readonly view: View
  readonly book: AddressBook
  readonly dialler: Dialler
  readonly search: Search
  readonly role: 'light' | 'full' | 'leaving'
  readonly seeks: boolean
  viewChanged: () => void
}

/** Decides, as links come, greet and end, which of them are in the view, and which are turned away. */
export class Membership {
  constructor(
    private readonly context: Context,
    private readonly overlay: MembershipParts,
    private readonly swap: ViewSwap,
  ) {}

  opened(link: Link): void {
    const { links } = this.overlay
    if (link.outbound) this.swap.await(link)
    else if (links.size > this.context.settings.maxLinks) this.referOn(link)
    else if (links.to(link.peer).length > MAX_LINKS_PER_PEER) links.part(link, 'crowded')
  }

  greeted(link: Link, first: boolean): void {
    const { view, book, search } = this.overlay
    if (first) this.swap.settle(link)
    if (link.full) search.tryRelaysOf(link)
    else book.missed(link.peer, link.leaving)
    const known = view.linkTo(link.peer)
    const isSpare = !link.isDirect && known?.isDirect === true && known.incarnation === link.incarnation
    if (link.full && known !== link && !isSpare) this.admit(link)
    else if (!link.full && this.withdraw(link)) book.lose(link.contact, true)
    else if (first && link.outbound) this.swap.ask(link)
    else if (first && link.addresses.length === 0 && this.isCrowded()) this.referOn(link)
  }

  private admit(link: Link): void {
    const { view, book, search, role } = this.overlay
    const opensBucket = view.countIn(link.bucket) === 0
    const wasLost = book.found(link.peer)
    view.add(link)
    search.onAdmitted(link)
    if (link.outbound || opensBucket || wasLost) this.swap.ask(link)
    if (opensBucket && role === 'full') this.swap.introduce(link)
    this.overlay.viewChanged()
  }

  /** Takes a link out of the view. Returns whether its peer is thereby out of it. */
  private withdraw(link: Link): boolean {
    const { links, view, role } = this.overlay
    if (!view.remove(link)) return false
    const twin = preferDirect(links.to(link.peer).filter((other) => other.full))
    if (twin !== undefined) view.add(twin)
    else if (role === 'full') this.swap.refill(link.bucket)
    this.overlay.viewChanged()
    return twin === undefined
  }

  ended(link: Link, ending: Ending): void {
    const { book, dialler, search, seeks } = this.overlay
    this.swap.settle(link)
    if (this.withdraw(link)) {
      if (ending === 'unneeded') book.hear(link.contact, true)
      else book.lose(link.contact, ending !== 'lost')
      if (link.isSpare) book.putOff(link.peer)
      if (ending === 'lost' && seeks) search.add(link.contact, false)
    }
    if (ending === 'lost' || ending === 'stopping') dialler.lost(link.peer)
  }

  private isCrowded(): boolean {
    const lightPeers = this.overlay.links
      .all()
      .filter((link) => link.incarnation !== undefined && link.addresses.length === 0)
    return lightPeers.length > this.context.settings.maxLightPeers
  }

  private referOn(link: Link): void {
    this.swap.answer(link, [])
    this.overlay.links.part(link, 'crowded')
  }
}
