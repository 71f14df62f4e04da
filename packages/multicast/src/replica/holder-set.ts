import type { Digest } from '../base/cryptography.js'
import type { Log } from '../log/log.js'
import type { Segment } from '../log/segment.js'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'
import { Mirror, type MirrorParts } from './mirror.js'

/** A new root asks at least this many of its closest peers what they have: the old root and its holder are among them. */
const PEERS_ASKED = 2
const NEWEST_SEGMENTS = 4
const DECLINED_MS = 10_000

/** A root's sessions: with the peers that it has chosen as holders, and with those that have a copy to give up. */
export class HolderSet {
  /** How many holders beside the root an acknowledgement needs. */
  private required = 0
  private readonly context: Context
  private chosen: Mirror[] = []
  private readonly mirrors = new Map<Link, Mirror>()
  private readonly declines = new WeakMap<Link, { atMs: number; limit: string | undefined }>()

  constructor(
    private readonly parts: MirrorParts,
    private readonly overlay: Overlay,
    private readonly log: Log,
  ) {
    const context = (this.context = parts.context)
    for (const link of this.candidates().slice(0, PEERS_ASKED)) this.open(link)
    // A former root that is handing over may have the only copy.
    const key = context.keyOf(log.cell)
    for (const link of overlay.links.all()) {
      if (link.leaving && link.canKeep(log.cell) && compareDistance(key, link.position, context.position) < 0)
        this.open(link)
    }
    this.choose()
  }

  get size(): number {
    return this.chosen.length
  }

  get peers(): string[] {
    return this.chosen.map((mirror) => mirror.link.peer)
  }

  /** Every peer that was asked has said what it has. */
  get answered(): boolean {
    return this.all().every((mirror) => mirror.answered)
  }

  get expectsMore(): boolean {
    return this.all().some((mirror) => mirror.expectsMore)
  }

  /** No holder is missing that might have more. */
  get complete(): boolean {
    return this.chosen.length >= this.required
  }

  /** The bound that leaves too few peers to hold the log, if one does. */
  get limit(): string | undefined {
    if (this.complete) return undefined
    const others = this.overlay.view.links().filter((link) => !this.mirrors.has(link))
    return others.map((link) => this.declines.get(link)?.limit).find((limit) => limit !== undefined)
  }

  /** A peer of the first release that would have to be a holder, if this is a key cell. */
  get firstReleasePeer(): string | undefined {
    if (this.chosen.length >= Math.max(this.required, this.log.minReplicas - 1)) return undefined
    return this.overlay.view.links().find((link) => !link.canKeep(this.log.cell))?.peer
  }

  get epochs(): string[] {
    return this.all().flatMap((mirror) => mirror.epochs)
  }

  all(): Mirror[] {
    return [...this.mirrors.values()]
  }

  find(link: Link, session: number): Mirror | undefined {
    const mirror = this.mirrors.get(link)
    return mirror?.session === session ? mirror : undefined
  }

  choose(): void {
    for (const mirror of this.mirrors.values()) if (!mirror.link.open) this.forget(mirror)
    this.required = this.overlay.countPeers(this.log.replicas - 1)
    this.chosen = this.candidates()
      .slice(0, this.required)
      .map((link) => this.mirrors.get(link) ?? this.open(link))
    for (const mirror of this.chosen) mirror.feeds = true
  }

  onOffer(link: Link): void {
    if (!this.mirrors.has(link)) this.open(link)
  }

  /** Feeds a newcomer, if it will be among the holders. Says whether it still lacks much. */
  prepare(link: Link): boolean {
    if (!this.wouldHold(link.position) || this.hasDeclined(link)) return false
    const mirror = this.mirrors.get(link) ?? this.open(link)
    mirror.feeds = true
    return !mirror.answered || mirror.hasBacklog
  }

  /** Whether a reader should wait for a position that the disk has lost. */
  mayMend(epoch: string, position: number): boolean {
    return this.log.failure === undefined && (this.mayGive(epoch, position) || this.missesHolder())
  }

  get mayMendAny(): boolean {
    return this.log.segments.some(({ epoch, holes }) => holes.some(({ from }) => this.mayMend(epoch, from)))
  }

  /** A peer that is here may fill a hole in the newest segments. */
  get mendsNewest(): boolean {
    const mends = ({ epoch, holes }: Segment): boolean => holes.some(({ to }) => this.mayGive(epoch, to - 1))
    return this.log.segments.slice(-NEWEST_SEGMENTS).some(mends)
  }

  isInBacklog(segment: Segment): boolean {
    return this.all().some((mirror) => mirror.isInBacklog(segment.epoch))
  }

  /** Whether the end of a segment will be held only once a backlog has been copied. */
  awaitsBacklog({ epoch }: Segment): boolean {
    const fed = this.all().filter(({ feeds, link }) => feeds && !link.isPreparing)
    const prompt = fed.filter((mirror) => !mirror.isInBacklog(epoch))
    return prompt.length < Math.min(this.required, fed.length)
  }

  onDecline(mirror: Mirror, limit?: string): void {
    this.declines.set(mirror.link, { atMs: this.context.nowMs, limit })
    this.forget(mirror)
    this.choose()
  }

  /** How much of a segment is on as many peers as an acknowledgement needs. */
  heldLength(segment: Segment): number {
    // A neighbour may have told of more peers since the holders were chosen.
    const required = Math.max(this.required, this.overlay.countPeers(this.log.replicas - 1))
    if (required === 0) return segment.safeLength
    // By peer, since one that dialled as it was being dialled has two links for a moment.
    const byPeer = new Map<string, number>()
    for (const mirror of this.mirrors.values()) {
      const { peer, isPreparing } = mirror.link
      if (isPreparing) continue
      byPeer.set(peer, Math.max(mirror.lengthOf(segment.epoch), byPeer.get(peer) ?? 0))
    }
    const lengths = [...byPeer.values()]
    return Math.min(segment.safeLength, lengths.sort((a, b) => b - a)[required - 1] ?? 0)
  }

  /** Feeds the holders, and lets the other peers go once the holders have all that they have. */
  sync(): void {
    for (const mirror of this.mirrors.values()) mirror.push()
    // A former holder is fed until the new ones have caught up, so that acknowledgements need not wait for them.
    const awaitsHolder = !this.complete && this.firstReleasePeer === undefined
    if (this.mirrors.size === this.chosen.length || awaitsHolder || !this.chosen.every((mirror) => mirror.sentAll))
      return
    for (const mirror of this.mirrors.values()) {
      if (this.chosen.includes(mirror) || !mirror.answered || mirror.link.isPreparing) continue
      mirror.feeds = false
      if (this.canSpare(mirror)) {
        // A holder may be chosen by a link that it has given up already, and must not drop its copy.
        this.release(mirror, !this.peers.includes(mirror.link.peer))
      }
    }
  }

  releaseAll(): void {
    for (const mirror of this.mirrors.values()) this.release(mirror, false)
  }

  private mayGive(epoch: string, position: number): boolean {
    for (const { mender } of this.all()) mender.advance()
    return this.all().some(({ mender }) => mender.mayGive(epoch, position))
  }

  private wouldHold(theirs: Digest): boolean {
    const { context, log } = this
    const key = context.keyOf(log.cell)
    const closer = [context, ...this.candidates()].filter(({ position }) => compareDistance(key, position, theirs) < 0)
    return closer.length < log.replicas
  }

  /** A peer that would hold the log was lost so lately that it may be back in time. */
  private missesHolder(): boolean {
    const { nowMs, settings, cryptography } = this.context
    return [...this.overlay.book.lost.values()].some(
      ({ peer, missingSinceMs = nowMs }) =>
        nowMs - missingSinceMs < settings.recoveryWindowMs && this.wouldHold(cryptography.positionOf(peer)),
    )
  }

  private canSpare(mirror: Mirror): boolean {
    if (mirror.expectsMore || !this.log.segments.every((segment) => this.isHeldWithout(mirror, segment))) return false
    return !mirror.mender.mayGiveAny
  }

  private isHeldWithout(mirror: Mirror, { epoch, safeLength }: Segment): boolean {
    const length = mirror.lengthOf(epoch)
    return safeLength >= length && this.chosen.every((holder) => holder.lengthOf(epoch) >= length)
  }

  private candidates(): Link[] {
    return this.overlay.view
      .byDistance(this.context.keyOf(this.log.cell))
      .filter((link) => !this.hasDeclined(link) && link.canKeep(this.log.cell))
  }

  private hasDeclined(link: Link): boolean {
    return this.context.nowMs - (this.declines.get(link)?.atMs ?? -Infinity) <= DECLINED_MS
  }

  private open(link: Link): Mirror {
    const mirror = new Mirror(this.parts, this.log, link, this.context.nextId(), false)
    this.mirrors.set(link, mirror)
    mirror.open('hold')
    return mirror
  }

  private release(mirror: Mirror, safe: boolean): void {
    mirror.link.send({ type: 'release', cell: this.log.cell, session: mirror.session, safe })
    this.forget(mirror)
  }

  private forget(mirror: Mirror): void {
    mirror.close()
    this.mirrors.delete(mirror.link)
  }
}
