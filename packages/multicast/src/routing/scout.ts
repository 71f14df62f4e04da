import type { Context } from '../runtime/context.js'
import type { Contact } from '../wire/messages.js'
import type { Crowding } from './crowding.js'
import type { Dialler } from './dialler.js'
import { bucketOf } from './distance.js'
import type { Link } from './link.js'
import type { View } from './view.js'

/** With fewer, a peer is linked to so much of the network that it has near peers in each bucket already. */
const MIN_FAR_BUCKETS = 3
/** It tries one peer for each heartbeat, until each far bucket has had so many. */
const EAGER_TRIES = 6
/** After that it only keeps up with the peers that come and go. */
const HEARTBEATS_PER_TRY = 60
const INFORMANTS = 3
const MAX_TRIED = 256

/**
 * Looks for nearer peers for the far buckets, as Pastry does: among the nearest neighbours of its own nearest.
 * Once a new link is timed, the longest that this peer has dialled into the bucket goes.
 */
export class Scout {
  private turn = 0
  private asked: { informant: Link; bucket: number } | undefined
  /** Whether each is still to be timed. */
  private tried: Map<string, boolean> | undefined

  constructor(
    private readonly context: Context,
    private readonly view: View,
    private readonly dialler: Dialler,
    private readonly crowding: Crowding,
  ) {}

  tick(): void {
    const { view } = this
    if (view.farBuckets < MIN_FAR_BUCKETS || !view.links().some((link) => link.roundTripMs)) return
    const isEager = ++this.turn <= EAGER_TRIES * view.farBuckets
    if (!isEager && this.turn % HEARTBEATS_PER_TRY !== 0) return
    const step = isEager ? this.turn : this.turn / HEARTBEATS_PER_TRY
    const bucket = step % view.farBuckets
    if (view.linksIn(bucket)[view.widthOf(bucket) - 1]?.roundTripMs === 0) return
    // Only peers in the bucket or beyond it have many links into it.
    const informants = view
      .links()
      .filter((link) => link.bucket >= bucket && link.roundTripMs !== undefined)
      .sort((a, b) => (a.roundTripMs ?? 0) - (b.roundTripMs ?? 0))
      .slice(0, INFORMANTS)
    const informant = informants[Math.floor(step / view.farBuckets) % informants.length]
    if (informant === undefined) return
    this.asked = { informant, bucket }
    const buckets = Array.from({ length: view.deepestBucket + 1 }, (_, each) => each)
    informant.send({ type: 'askView', filledBuckets: buckets.filter((each) => each !== bucket) })
  }

  /** The `contacts` of each bucket come nearest first. */
  onView(link: Link, contacts: Contact[]): void {
    const { asked, view } = this
    if (asked?.informant !== link) return
    this.asked = undefined
    const { position, cryptography } = this.context
    const isNew = (peer: string): boolean => view.linkTo(peer) === undefined && this.tried?.has(peer) !== true
    const contact = contacts.find(
      ({ peer }) => isNew(peer) && bucketOf(position, cryptography.positionOf(peer)) === asked.bucket,
    )
    if (contact === undefined) return
    if (this.tried === undefined || this.tried.size >= MAX_TRIED) this.tried = new Map()
    this.tried.set(contact.peer, true)
    this.dialler.dialDirectly(contact)
  }

  onTimed({ peer, bucket }: Link): void {
    if (this.tried?.get(peer) !== true) return
    this.tried.set(peer, false)
    const dialled = this.view.linksIn(bucket).filter((link) => link.outbound && link.roundTripMs !== undefined)
    this.crowding.dismissLast(dialled.filter((link) => !link.isSpare).slice(this.view.widthOf(bucket)))
  }
}
