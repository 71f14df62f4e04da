import { obtain } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { Contact } from '../wire/messages.js'
import type { AddressBook } from './address-book.js'
import { PATIENCE_MS } from './dialler.js'
import type { Link } from './link.js'
import type { View } from './view.js'

const CONTACTS_PER_BUCKET = 16

/** Peers complete their views by asking their neighbours for theirs. */
export class ViewSwap {
  /** Links that owe us a hello or a view, and since when. */
  private readonly awaited = new Map<Link, number>()
  /** Links whose answer may show that there are more peers than this one counts. */
  private readonly counting = new Set<Link>()
  private nextSwapMs = -Infinity
  private turn = 0

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly view: View,
    private readonly book: AddressBook,
    private readonly onCounted: () => void,
  ) {}

  get busy(): boolean {
    return [...this.awaited.values()].some((sinceMs) => this.context.nowMs - sinceMs < PATIENCE_MS)
  }

  get isCounting(): boolean {
    return this.counting.size > 0
  }

  await(link: Link): void {
    this.awaited.set(link, this.context.nowMs)
  }

  settle(link: Link): void {
    this.awaited.delete(link)
    if (this.counting.delete(link)) this.onCounted()
  }

  /** Until the answer comes, the size of the network is in doubt. */
  count(link: Link): void {
    this.ask(link)
    this.counting.add(link)
  }

  /** A peer has left the bucket. */
  refill(bucket: number): void {
    const room = this.view.widthOf(bucket) - this.view.stayingIn(bucket)
    if (room <= 0) return
    const wasFull = room === 1
    const neighbours = this.view.neighbours()
    const nearer = neighbours.filter((link) => link.bucket >= bucket)
    for (const informant of wasFull && nearer.length === 0 ? neighbours.slice(0, 2) : nearer.slice(-2)) {
      // Nobody names the peers beyond a full bucket, so until an answer comes there may be any number of them.
      if (wasFull) this.count(informant)
      else this.ask(informant)
    }
  }

  ask(link: Link): void {
    const filledBuckets: number[] = []
    for (let bucket = 0, deepest = this.view.deepestBucket; bucket < deepest; bucket++) {
      if (!this.view.hasRoomIn(bucket)) filledBuckets.push(bucket)
    }
    this.await(link)
    link.send({ type: 'askView', filledBuckets })
  }

  /** Asks the next of `links` for all the peers that it has. */
  askWidely(links: Link[]): void {
    links[++this.turn % links.length]?.send({ type: 'askView', filledBuckets: [] })
  }

  /** Asks one of `links` in turn, when it is time. */
  askInTurn(links: Link[]): void {
    const { nowMs, settings } = this.context
    if (nowMs < this.nextSwapMs) return
    this.nextSwapMs = nowMs + settings.viewSwapMs
    // The nearest neighbours know most about the buckets that are hardest to fill, so they get every other turn.
    const among = ++this.turn % 2 === 0 ? links : links.slice(0, 3)
    const link = among[(this.turn >>> 1) % among.length]
    if (link !== undefined) this.ask(link)
  }

  answer(asker: Link, filledBuckets: number[]): void {
    const filled = new Set(filledBuckets)
    const buckets = new Map<number, Link[]>()
    for (let ours = 0, deepest = this.view.deepestBucket; ours <= deepest; ours++) {
      if (ours !== asker.bucket && filled.has(Math.min(ours, asker.bucket))) continue
      for (const link of this.view.linksIn(ours)) {
        const bucket = link.bucketFor(asker)
        if (link.peer !== asker.peer && !filled.has(bucket)) obtain(buckets, bucket, () => []).push(link)
      }
    }
    // A peer that has been a neighbour for a while may be scouting for near peers.
    const lengthOf = (link: Link): number =>
      asker.roundTripMs === undefined ? 0 : (link.roundTripMs ?? Number.MAX_VALUE)
    const named: Link[] = []
    for (const links of buckets.values()) {
      named.push(
        ...links
          .sort((a, b) => lengthOf(a) - lengthOf(b) || a.affinityFor(asker) - b.affinityFor(asker))
          .slice(0, CONTACTS_PER_BUCKET),
      )
    }
    const contacts = named.slice(0, WIRE_LIMITS.contactsPerView).map((link) => link.contact)
    asker.send({ type: 'view', contacts: [...contacts, ...this.missedBy(asker)], answer: true })
  }

  /** `link` is the first in its bucket, which is then likely to be empty for all nearer neighbours too. */
  introduce(link: Link): void {
    for (const neighbour of this.view.neighbours()) {
      if (neighbour.bucket > link.bucket) neighbour.send({ type: 'view', contacts: [link.contact], answer: false })
    }
  }

  /** A peer with too few links for its holders names those it lost, or a newcomer would see a smaller network. */
  private missedBy(asker: Link): Contact[] {
    const { settings } = this.context
    if (this.view.size >= settings.maxReplicas) return []
    if (![...this.schemas.values()].some(({ schema }) => schema.replicas > this.view.size + 1 - Number(asker.full)))
      return []
    return this.book
      .suspects()
      .filter(({ peer }) => this.book.lost.has(peer) && peer !== asker.peer)
      .slice(0, settings.maxReplicas)
      .map(({ peer, addresses }) => ({ peer, addresses }))
  }
}
