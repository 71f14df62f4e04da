import { ProtocolError } from '../base/errors.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import { REVISION, type Contact, type Heartbeat, type Hello } from '../wire/messages.js'
import { Link } from './link.js'

/** A subscriber of the first release that is away for less than this misses no split. */
const FIRST_RELEASE_MEMORY_MS = 600_000

/** Why a link ended. Only `lost` leaves it open whether the peer is still there. */
export type Ending = 'lost' | 'stopping' | 'unneeded' | 'crowded' | 'violation'

export interface LinkListener {
  /** The peer said hello, for the `first` time or with news. */
  greeted: (link: Link, first: boolean) => void
  ended: (link: Link, ending: Ending) => void
  hasLargeLogs: () => boolean
}

/** All open links: their greetings, their heartbeats and their end. */
export class Links {
  private readonly byId = new Map<number, Link>()
  private readonly byPeer = new Map<string, Link[]>()
  private readonly incarnation: string
  private role = { full: false, leaving: false }
  private relays: Contact[] = []
  private firstReleaseSeenMs = -Infinity

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly listener: LinkListener,
  ) {
    this.incarnation = context.draw()
  }

  get size(): number {
    return this.byId.size
  }

  /** Some peer of the network has lately had a link to the first release. Heartbeats pass that on. */
  get knowsFirstRelease(): boolean {
    return this.context.nowMs - this.firstReleaseSeenMs < FIRST_RELEASE_MEMORY_MS
  }

  get(id: number): Link | undefined {
    return this.byId.get(id)
  }

  to(peer: string): readonly Link[] {
    return this.byPeer.get(peer) ?? []
  }

  all(): Link[] {
    return [...this.byId.values()]
  }

  add(id: number, peer: string, outbound: boolean, relay: string | undefined): Link {
    const link = new Link(this.context, this.schemas, id, peer, outbound, relay)
    this.byId.set(id, link)
    this.byPeer.set(peer, this.to(peer).concat(link))
    link.send(this.hello())
    return link
  }

  /** Tells every peer of a new role, or of new addresses. */
  greetAll(role = this.role): void {
    this.role = role
    for (const link of this.byId.values()) link.send(this.hello())
  }

  nameRelays(relays: Contact[]): void {
    const isNews = (relay: Contact): boolean => !this.relays.some(({ peer }) => peer === relay.peer)
    if (relays.length === this.relays.length && !relays.some(isNews)) return
    this.relays = relays
    this.greetAll()
  }

  onHello(link: Link, hello: Hello): void {
    const { incarnation, addresses, full, leaving, revision, relays, hasLargeLogs = false, capacity = 0 } = hello
    const first = link.incarnation === undefined
    if (!first && link.incarnation !== incarnation) throw new ProtocolError('a peer changed its incarnation')
    Object.assign(link, { incarnation, addresses, full, leaving, revision, relays, hasLargeLogs, capacity })
    if (link.isFirstRelease) this.firstReleaseSeenMs = this.context.nowMs
    this.listener.greeted(link, first)
    if (link.open) this.closeDuplicates(link)
  }

  onHeartbeat(link: Link, { needed, load = 0, firstReleaseAgoMs = Infinity }: Heartbeat): void {
    const { nowMs, settings } = this.context
    link.load = load
    link.heartbeatHeardMs = nowMs
    if (needed) link.neededByPeerMs = nowMs
    // Each hop ages the news, or its time on the way would keep it young for ever.
    const agoMs = link.isFirstRelease ? 0 : firstReleaseAgoMs + settings.linkTimeoutMs
    this.firstReleaseSeenMs = Math.max(this.firstReleaseSeenMs, nowMs - agoMs)
  }

  /** Says goodbye, and closes. */
  part(link: Link, cause: 'stopping' | 'unneeded' | 'crowded'): void {
    link.send({ type: 'goodbye', cause })
    this.end(link, cause === 'crowded' ? 'unneeded' : cause)
  }

  end(link: Link, ending: Ending, violation?: string): void {
    if (!link.open) return
    link.open = false
    this.byId.delete(link.id)
    const others = this.to(link.peer).filter((other) => other !== link)
    if (others.length > 0) this.byPeer.set(link.peer, others)
    else this.byPeer.delete(link.peer)
    this.context.emit({ type: 'close', link: link.id, violation })
    this.listener.ended(link, ending)
  }

  /** This peer did not run for a while, so the silence of the others says nothing yet. */
  excuseSilence(): void {
    for (const link of this.byId.values()) link.heardMs = link.neededByPeerMs = this.context.nowMs
  }

  needs(link: Link): boolean {
    return this.context.nowMs - link.neededMs < this.context.settings.linkTimeoutMs
  }

  beat(): void {
    const { nowMs, settings } = this.context
    const load = this.role.full ? this.context.load.stated : undefined
    const news = {
      ...(load !== undefined && { load }),
      ...(this.knowsFirstRelease && { firstReleaseAgoMs: Math.ceil(nowMs - this.firstReleaseSeenMs) }),
    }
    for (const link of this.all()) {
      const needed = this.needs(link)
      if (nowMs - link.heardMs > settings.linkTimeoutMs) this.end(link, 'lost')
      else if (!needed && link.heartbeatHeardMs - link.neededByPeerMs > settings.linkTimeoutMs)
        this.part(link, 'unneeded')
      else link.send({ type: 'heartbeat', needed, ...news })
    }
  }

  private hello(): Hello {
    const { incarnation, context, role, relays } = this
    const stated = role.full && { capacity: context.load.capacity }
    const logs = this.listener.hasLargeLogs() && { hasLargeLogs: true }
    return {
      type: 'hello',
      incarnation,
      addresses: context.addresses,
      revision: REVISION,
      relays,
      ...role,
      ...logs,
      ...stated,
    }
  }

  /**
   * A link to an earlier incarnation is dead. Of two links to the same one, only the peer with the lower id closes
   * one, or each might close the link that the other keeps. A relayed link stays beside a direct one until it is unneeded,
   * since the direct one may be dead already.
   */
  private closeDuplicates(link: Link): void {
    if (!link.full) return
    for (const other of this.to(link.peer)) {
      if (other === link || !other.full) continue
      if (other.incarnation !== link.incarnation) this.end(other, 'unneeded')
      else if (this.context.peer < link.peer && other.isDirect === link.isDirect) this.part(other, 'unneeded')
    }
  }
}
