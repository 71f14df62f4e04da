import type { Digest } from '../base/cryptography.js'
import type { Context } from '../runtime/context.js'
import { bucketOf, compareDistance } from './distance.js'
import type { Link } from './link.js'
import type { View } from './view.js'

/** A shorter round trip counts as none, so that routes on one machine or one site go by the key alone. */
const NEAR_MS = 10
/** A link's first round trip is the least of so many, one for each heartbeat, since queues only ever add to it. */
const FIRST_PINGS = 3
/** After that, a far link is timed once in so many heartbeats, in case its peer was only busy. */
const HEARTBEATS_PER_PING = 60
/** A round trip is revised only if it falls to this share, and never rises. So no jitter can move a route to and fro. */
const REVISED_AT = 0.7
/** Round trips that differ by less may well lead to the same region. */
const REGION_MS = 30
/** What one more bit in common with the key is worth, as a share of the bucket's longest round trip. */
const BIT_SHARE = 1 / 8

interface Timing {
  pings: number
  leastMs: number
  /** The ping that is under way. Its nonce keeps a peer from answering early, to seem near. */
  sent?: { nonce: number; atMs: number } | undefined
}

/** Times the links of the view. A small network has no use for that, since each peer is linked to every root. */
export class Proximity {
  private readonly timings = new Map<Link, Timing>()
  private heartbeats = 0

  constructor(
    private readonly context: Context,
    private readonly view: View,
    private readonly onTimed: (link: Link) => void,
  ) {}

  onPing(link: Link, nonce: number, answer: boolean): void {
    if (!answer) return link.send({ type: 'ping', nonce, answer: true })
    const timing = this.timings.get(link)
    if (timing?.sent?.nonce !== nonce) return
    timing.leastMs = Math.min(timing.leastMs, this.context.nowMs - timing.sent.atMs)
    timing.sent = undefined
  }

  /** Results come into force here, and not one by one, so that a tree moves once for all of them. */
  tick(): void {
    for (const [link, timing] of this.timings) {
      if (!link.open) this.timings.delete(link)
      else if (timing.sent !== undefined) continue
      else if (timing.pings < FIRST_PINGS && timing.leastMs >= NEAR_MS) this.ping(link, timing)
      else this.conclude(link, timing)
    }
    if (!this.view.isFar(0)) return
    const isReviewed = ++this.heartbeats % HEARTBEATS_PER_PING === 0
    for (const link of this.view.links()) {
      if (link.isFirstRelease || this.timings.has(link)) continue
      if (link.roundTripMs === undefined) this.ping(link, { pings: 0, leastMs: Infinity })
      else if (link.roundTripMs > 0 && isReviewed) this.ping(link, { pings: FIRST_PINGS, leastMs: Infinity })
    }
  }

  private ping(link: Link, timing: Timing): void {
    timing.pings++
    const nonce = parseInt(this.context.draw().slice(0, 8), 16)
    timing.sent = { nonce, atMs: this.context.nowMs }
    this.timings.set(link, timing)
    link.send({ type: 'ping', nonce, answer: false })
  }

  private conclude(link: Link, { leastMs }: Timing): void {
    this.timings.delete(link)
    if (leastMs > REVISED_AT * (link.roundTripMs ?? Infinity)) return
    link.roundTripMs = leastMs < NEAR_MS ? 0 : Math.round(leastMs)
    this.view.rank(link.bucket)
    this.onTimed(link)
  }
}

/**
 * The best next hop among one bucket's `links`, all of which lead toward `key`. It weighs the way to each against the
 * way that is left. Where all are near, that is the `closest` to the key.
 */
export function nearestToward(key: Digest, closest: Link, links: readonly Link[]): Link {
  const longestMs = Math.max(...links.map((link) => link.roundTripMs ?? 0))
  if (longestMs === 0 || closest.isFirstRelease) return closest
  const costOf = ({ roundTripMs = Infinity, position }: Link): number =>
    roundTripMs - BIT_SHARE * longestMs * bucketOf(key, position)
  let best = closest
  for (const link of links) {
    if ((costOf(link) - costOf(best) || compareDistance(key, link.position, best.position)) < 0) best = link
  }
  return best
}

/** How far apart the peers of two links are at least, in regions. It is 0 until both are timed. */
export function regionsBetween({ roundTripMs: one }: Link, { roundTripMs: other }: Link): number {
  return one === undefined || other === undefined ? 0 : Math.floor(Math.abs(one - other) / REGION_MS)
}
