import { obtain } from '@siftcast/schema'
import { Quota } from '../base/quota.js'
import type { Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
import type { ChannelMessage, Lease, Report } from '../wire/channel-messages.js'
import type { Link } from './link.js'
import type { Overlay } from './overlay.js'
import { gatewayLacks } from './requests.js'

const MAX_CHANNELS = 65_536
const MAX_CHANNELS_PER_PEER = 16_384

/** The root's side of a channel, as the member sees it. */
export interface RootEnd {
  report: (report: Report) => void
  hangUp: (memberLost: boolean) => void
}

/** The member's side, as the root sees it. */
export interface MemberEnd {
  lease: (lease: Lease) => void
  hangUp: () => void
}

/** Takes a new channel as the root of its cell. `from` is the last hop, unless that is this peer. */
export type Acceptor = (cell: Cell, member: MemberEnd, from: string | undefined) => RootEnd

/** A channel's part at one peer. */
interface Hop {
  isOpen: boolean
  readonly below: MemberEnd
  above: RootEnd | undefined
  /** The member itself is at the other end of the link below. */
  readonly isFirst: boolean
  readonly cleanUps: (() => void)[]
}

/**
 * A channel joins a member to its group's root along the route that a request would take. It keeps order both ways, and
 * when any link on it ends, both ends hear at once. Calls to either end come at the end of the input.
 */
export class Channels {
  readonly quota = new Quota(MAX_CHANNELS, MAX_CHANNELS_PER_PEER)
  /** Per link, by the number that the peer below gave each. */
  private readonly fromBelow = new Map<Link, Map<number, Hop>>()
  private readonly toAbove = new Map<number, { hop: Hop; link: Link }>()

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
    private readonly accept: Acceptor,
  ) {}

  /** For a member of this peer's own. Its first report must have `attend`. */
  open(cell: Cell, member: MemberEnd): RootEnd {
    const below: MemberEnd = {
      lease: (lease) => this.later(() => member.lease(lease)),
      hangUp: () => this.later(() => member.hangUp()),
    }
    const hop = this.connect(cell, below, false, undefined)
    return { report: (report) => hop.isOpen && hop.above?.report(report), hangUp: () => this.endFromBelow(hop, false) }
  }

  onMessage(link: Link, message: ChannelMessage): void {
    if (message.type === 'report') return this.onReport(link, message)
    if (message.type === 'hangUp' && message.toRoot)
      return this.endFromBelow(this.fromBelow.get(link)?.get(message.channel), message.memberLost)
    const { hop, link: above } = this.toAbove.get(message.channel) ?? {}
    if (hop === undefined || above !== link) return
    if (message.type === 'hangUp') this.endFromAbove(hop)
    else hop.below.lease(message)
  }

  onLinkEnded(link: Link, isLost: boolean): void {
    for (const hop of this.fromBelow.get(link)?.values() ?? []) this.endFromBelow(hop, isLost && hop.isFirst)
    for (const { hop, link: above } of this.toAbove.values()) if (above === link) this.endFromAbove(hop)
  }

  tick(): void {
    for (const { link } of this.toAbove.values()) link.keep()
  }

  private onReport(link: Link, { cell, channel, ...report }: Extract<ChannelMessage, { type: 'report' }>): void {
    const { attend } = report
    const known = this.fromBelow.get(link)?.get(channel)
    if (known !== undefined || attend === undefined) return known?.above?.report({ ...report, attend: undefined })
    const hangUp = (): void => link.send({ type: 'hangUp', cell, channel, toRoot: false, memberLost: false })
    if (this.overlay.role !== 'full' || !this.quota.allows(link.peer, 1)) return hangUp()
    const lease = (each: Lease): void =>
      link.isCongestedFor(cell) ? this.cut(hop) : link.send({ ...each, type: 'lease', cell, channel })
    const hop = this.connect(cell, { lease, hangUp }, !attend.passedOn, link.peer)
    if (!hop.isOpen) return
    const hops = obtain(this.fromBelow, link, () => new Map())
    hops.set(channel, hop)
    this.quota.add(link.peer, 1)
    hop.cleanUps.push(() => {
      this.quota.add(link.peer, -1)
      if (hops.delete(channel) && hops.size === 0) this.fromBelow.delete(link)
    })
    hop.above?.report({ ...report, attend: { ...attend, passedOn: true } })
  }

  private connect(cell: Cell, below: MemberEnd, isFirst: boolean, from: string | undefined): Hop {
    const hop: Hop = { isOpen: true, below, above: undefined, isFirst, cleanUps: [] }
    const route = this.overlay.routeTo(cell)
    if (route === 'root') hop.above = this.endAtRoot(cell, hop, from)
    else if (route !== 'none' && !route.isFirstRelease) hop.above = this.endOver(route, cell, hop)
    else {
      if (route !== 'none') below.lease({ refusal: gatewayLacks(route, cell) })
      this.endFromAbove(hop)
    }
    return hop
  }

  private endAtRoot(cell: Cell, hop: Hop, from: string | undefined): RootEnd {
    const root = this.accept(
      cell,
      {
        lease: (lease) => hop.isOpen && hop.below.lease(lease),
        hangUp: () => this.endFromAbove(hop),
      },
      from,
    )
    return {
      report: (report) => this.later(() => root.report(report)),
      hangUp: (memberLost) => this.later(() => root.hangUp(memberLost)),
    }
  }

  private endOver(link: Link, cell: Cell, hop: Hop): RootEnd {
    const channel = this.context.nextId()
    this.toAbove.set(channel, { hop, link })
    link.keep()
    hop.cleanUps.push(() => this.toAbove.delete(channel))
    return {
      report: (report) =>
        link.isCongestedFor(cell) ? this.cut(hop) : link.send({ ...report, type: 'report', cell, channel }),
      hangUp: (memberLost) => link.send({ type: 'hangUp', cell, channel, toRoot: true, memberLost }),
    }
  }

  /** The member opens another, and the two ends settle what was under way. */
  private cut(hop: Hop): void {
    if (!this.close(hop)) return
    hop.above?.hangUp(false)
    hop.below.hangUp()
  }

  private endFromBelow(hop: Hop | undefined, memberLost: boolean): void {
    if (hop !== undefined && this.close(hop)) hop.above?.hangUp(memberLost)
  }

  private endFromAbove(hop: Hop): void {
    if (this.close(hop)) hop.below.hangUp()
  }

  /** Says whether it was open. */
  private close(hop: Hop): boolean {
    const { isOpen } = hop
    hop.isOpen = false
    for (const cleanUp of hop.cleanUps.splice(0)) cleanUp()
    return isOpen
  }

  private later(task: () => void): void {
    this.context.defer('passAlongChannel', task)
  }
}
