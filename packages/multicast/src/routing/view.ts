import type { Digest } from '../base/cryptography.js'
import type { Context } from '../runtime/context.js'
import { bucketOf, compareDistance } from './distance.js'
import type { Link } from './link.js'

/**
 * The linked full peers, by bucket. The first `bucketSize` of each bucket, direct ones first, are the neighbours,
 * which routes go through. Greedy routing ends at the closest peer as long as no bucket that could be filled is empty.
 */
export class View {
  private readonly buckets: Link[][] = []
  private readonly byPeer = new Map<string, Link>()

  constructor(private readonly context: Context) {}

  get size(): number {
    return this.byPeer.size
  }

  /** An estimate of the number of full peers, from how close the closest are. */
  get networkSize(): number {
    const partial = this.buckets.findIndex((bucket) => bucket.length < this.context.settings.bucketSize)
    const from = partial === -1 ? this.deepestBucket : partial
    return Math.max(this.size + 1, 2 ** from * (1 + this.buckets.slice(from).flat().length))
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
    const bucket = this.bucket(link.bucket)
    bucket.push(link)
    bucket.sort((a, b) => Number(b.isDirect) - Number(a.isDirect) || a.affinity - b.affinity)
  }

  remove(link: Link): boolean {
    if (this.byPeer.get(link.peer) !== link) return false
    this.byPeer.delete(link.peer)
    const bucket = this.bucket(link.bucket)
    bucket.splice(bucket.indexOf(link), 1)
    return true
  }

  linkTo(peer: string): Link | undefined {
    return this.byPeer.get(peer)
  }

  links(): Link[] {
    return [...this.byPeer.values()]
  }

  /** Those in the buckets that pass `test`. */
  linksIn(test: (bucket: number) => boolean): Link[] {
    return this.buckets.filter((_, bucket) => test(bucket)).flat()
  }

  countIn(bucket: number): number {
    return this.buckets[bucket]?.length ?? 0
  }

  /** The deepest bucket always has, since each peer in it may have no other link to this side. */
  hasRoomIn(bucket: number): boolean {
    return this.countIn(bucket) < this.context.settings.bucketSize || bucket >= this.deepestBucket
  }

  /** From the nearest bucket outward. */
  neighbours(): Link[] {
    return this.buckets.flatMap((bucket) => bucket.slice(0, this.context.settings.bucketSize)).reverse()
  }

  /** The neighbour closest to `key`, if one is closer than this peer. */
  nextHop(key: Digest): Link | undefined {
    const { position, settings } = this.context
    let best: Link | undefined
    // A peer in an earlier bucket differs from the key at a bit where this peer agrees with it.
    for (let index = bucketOf(position, key); index < this.buckets.length && best === undefined; index++) {
      for (const link of this.bucket(index).slice(0, settings.bucketSize)) {
        if (compareDistance(key, link.position, best?.position ?? position) < 0) best = link
      }
    }
    return best
  }

  /** All linked full peers, the closest to `key` first. */
  byDistance(key: Digest): Link[] {
    return this.links().sort((a, b) => compareDistance(key, a.position, b.position))
  }

  private bucket(index: number): Link[] {
    return this.buckets[index] ?? []
  }
}
