import type { Digest } from '../base/cryptography.js'
import type { Context } from '../runtime/context.js'
import { bucketOf, compareDistance } from './distance.js'
import type { Link } from './link.js'

/** The links that a peer dials into all its far buckets together, and into one of them at least. */
const FAR_LINKS = 24
export const MIN_WIDTH = 3
/** The links that lie beyond a far bucket at least, in full buckets. */
const NEAR_BUCKETS = 1.5

/**
 * The linked full peers, by bucket. The first `bucketSize` of each bucket are the neighbours,
 * which routes go through. Greedy routing ends at the closest peer as long as no bucket that could be filled is empty.
 */
export class View {
  private readonly buckets: Link[][] = []
  private readonly byPeer = new Map<string, Link>()
  /** How many of the first buckets have so many links beyond them that none of theirs holds this peer's logs. */
  farBuckets = 0

  constructor(private readonly context: Context) {}

  get size(): number {
    return this.byPeer.size
  }

  /** An estimate of the number of full peers, from the near buckets that hold all there are. */
  get networkSize(): number {
    const partial = this.buckets.findIndex(
      ({ length }, at) => !this.isFar(at) && length < this.context.settings.bucketSize,
    )
    const from = partial === -1 ? this.deepestBucket : partial
    return Math.max(this.size + 1, 2 ** from * (1 + this.buckets.slice(from).flat().length))
  }

  /** No bucket is full or kept narrow, so it has a link to every full peer that it can reach. */
  get hasAllPeers(): boolean {
    return !this.isNarrow && this.buckets.every(({ length }) => length < this.context.settings.bucketSize)
  }

  /** The last bucket with a peer in it, or -1. */
  get deepestBucket(): number {
    return this.buckets.findLastIndex((bucket) => bucket.length > 0)
  }

  add(link: Link): void {
    const previous = this.byPeer.get(link.peer)
    if (previous !== undefined) this.remove(previous)
    this.byPeer.set(link.peer, link)
    while (this.buckets.length <= link.bucket) this.buckets.push([])
    this.bucket(link.bucket).push(link)
    this.rank(link.bucket)
    this.farBuckets = this.countFar()
  }

  /** Puts a bucket in order: direct links first, then the shortest, then by affinity. */
  rank(index: number): void {
    const bucket = this.bucket(index)
    // Where all are near, one that is not yet timed is likely to be so too.
    const untimedMs = bucket.some((link) => link.roundTripMs) ? Number.MAX_VALUE : 0
    const lengthOf = (link: Link): number => (this.isFar(index) ? (link.roundTripMs ?? untimedMs) : 0)
    bucket.sort(
      (a, b) => Number(b.isDirect) - Number(a.isDirect) || lengthOf(a) - lengthOf(b) || a.affinity - b.affinity,
    )
  }

  remove(link: Link): boolean {
    if (this.byPeer.get(link.peer) !== link) return false
    this.byPeer.delete(link.peer)
    const bucket = this.bucket(link.bucket)
    bucket.splice(bucket.indexOf(link), 1)
    this.farBuckets = this.countFar()
    return true
  }

  linkTo(peer: string): Link | undefined {
    return this.byPeer.get(peer)
  }

  links(): Link[] {
    return [...this.byPeer.values()]
  }

  /** The neighbours first. */
  linksIn(bucket: number): readonly Link[] {
    return this.bucket(bucket)
  }

  isFar(bucket: number): boolean {
    return bucket < this.farBuckets
  }

  /** How many buckets will be far once each has as many more links as are `coming`. */
  countFar(coming?: ReadonlyMap<number, number>): number {
    let bucket = Math.max(this.buckets.length, ...(coming?.keys() ?? []))
    for (let beyond = 0; bucket > 0; bucket--) {
      beyond += this.countIn(bucket) + (coming?.get(bucket) ?? 0)
      if (beyond >= NEAR_BUCKETS * this.context.settings.bucketSize) break
    }
    return bucket
  }

  /** Whether the network is so large that far buckets are narrower than near ones. */
  get isNarrow(): boolean {
    return this.widthOf(0) < this.context.settings.bucketSize
  }

  /** How many links it dials into a bucket. The larger the network, the fewer for each far one. */
  widthOf(bucket: number, farBuckets = this.farBuckets): number {
    const { bucketSize } = this.context.settings
    if (bucket >= farBuckets) return bucketSize
    return Math.min(bucketSize, Math.max(MIN_WIDTH, Math.floor(FAR_LINKS / farBuckets)))
  }

  countIn(bucket: number): number {
    return this.buckets[bucket]?.length ?? 0
  }

  /** Those that are not about to be closed. */
  stayingIn(bucket: number): number {
    let count = 0
    for (const link of this.bucket(bucket)) if (!link.isSpare) count++
    return count
  }

  /** The deepest bucket always has, since each peer in it may have no other link to this side. */
  hasRoomIn(bucket: number): boolean {
    return this.stayingIn(bucket) < this.widthOf(bucket) || bucket >= this.deepestBucket
  }

  /** From the nearest bucket outward. */
  neighbours(): Link[] {
    return this.buckets.flatMap((bucket) => bucket.slice(0, this.context.settings.bucketSize)).reverse()
  }

  /** The neighbour closest to `key`, if one is closer than this peer. */
  closestTo(key: Digest): Link | undefined {
    const { position } = this.context
    let best: Link | undefined
    // A peer in an earlier bucket differs from the key at a bit where this peer agrees with it.
    for (let index = bucketOf(position, key); index < this.buckets.length && best === undefined; index++) {
      for (const link of this.routesIn(index)) {
        if (compareDistance(key, link.position, best?.position ?? position) < 0) best = link
      }
    }
    return best
  }

  /** All linked full peers, the closest to `key` first. */
  byDistance(key: Digest): Link[] {
    return this.links().sort((a, b) => compareDistance(key, a.position, b.position))
  }

  /** The neighbours that a route may take. */
  routesIn(bucket: number): Link[] {
    const neighbours = this.bucket(bucket).slice(0, this.context.settings.bucketSize)
    const staying = neighbours.filter((link) => !link.isSpare)
    return staying.length > 0 ? staying : neighbours
  }

  private bucket(index: number): Link[] {
    return this.buckets[index] ?? []
  }
}
