import type { Log } from '../log/log.js'
import type { Cell } from '../model/cell.js'
import type { KnownPeer } from '../routing/address-book.js'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'

/** A fetch that would have a gap waits until the absent peers have been silent, or this one awake, for so long. */
const PATIENCE_MS = 7000
/** Time for a view to fill again, and for a holder to find its new root. */
const REGROUPING_MS = 1500
/** A peer that never comes back must not put a gap into every fetch for good. */
const REPORT_MS = 24 * 60 * 60_000

/** Whether a root that is cut off has all that was acknowledged, may lack some of it, or waits for the others. */
export type Standing = 'whole' | 'lacking' | 'waiting'

/** The full peers that fell silent, and what they can have acknowledged without this one. */
export class Absentees {
  /** When each was last heard. One that was lost before a restart is not here. */
  private readonly heardMs = new Map<string, number>()
  private ranMs: number | undefined
  private startedMs = 0
  /** The last time that this peer did not run for so long that the others gave it up. */
  private sleep = { fromMs: Infinity, toMs: -Infinity }
  /** When a silent peer last came back, and when it had been heard before. */
  private reunion = { atMs: -Infinity, heardMs: -Infinity }

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
  ) {}

  tick(): void {
    this.noteRunning()
    this.noteReturns()
  }

  onLinkEnded(link: Link): void {
    this.noteRunning()
    if (this.overlay.book.lost.has(link.peer) && link.full) this.heardMs.set(link.peer, this.inTouchMs(link.heardMs))
  }

  /** For a log's root. Undefined if no silent peer is why it lacks its holders, or some of the log. */
  standingOf(log: Log): Standing | undefined {
    const { nowMs, settings } = this.context
    const { view, book } = this.overlay
    if (this.isRegrouping(log.cell)) return 'waiting'
    if (view.size >= Math.max(1, log.replicas - 1)) return this.standingInCompany(log)
    const silent = [...book.lost.values()].filter(
      ({ gone, missingSinceMs = nowMs }) => !gone && nowMs - missingSinceMs < REPORT_MS,
    )
    if (silent.length === 0) return undefined
    const count = new Set([...silent, ...book.suspects()]).size
    const silencesMs = silent.map((known) => nowMs - this.lastSignOf(known))
    // Until they give this peer up, too few of them to be all the holders acknowledge nothing without it.
    const hasBeenGivenUp = Math.max(...silencesMs) >= settings.recoveryWindowMs
    if (count < (hasBeenGivenUp ? log.minReplicas : log.replicas) && !log.isShort) return 'whole'
    // Within the recovery window, a peer that was cut off from several waits to be whole again.
    const longGone = silencesMs.filter((silenceMs) => !this.mayStillHeal(silenceMs)).length
    // A firewall that refuses makes a live peer look gone.
    const wereSeveral = count - longGone > 1 || this.lostWithin(settings.recoveryWindowMs).length > 1
    if (wereSeveral && longGone < silent.length) return 'waiting'
    // So does one that has restarted into company, though it cannot tell how long the others have been away.
    if (view.size > 0 && nowMs - this.startedMs < settings.recoveryWindowMs) return 'waiting'
    return Math.min(...silencesMs, nowMs - this.startedMs, nowMs - this.sleep.toMs) < PATIENCE_MS
      ? 'waiting'
      : 'lacking'
  }

  /** When this peer last may have become the root of a log that was lost, unless that is so long ago that its shards have reported. */
  doubtSinceMs(cell: Cell): number | undefined {
    this.noteRunning()
    this.noteReturns()
    const lossesMs = [...this.overlay.book.lost.values()].flatMap(({ peer, missingSinceMs }) =>
      missingSinceMs !== undefined && this.isCloser(peer, cell) ? missingSinceMs : [],
    )
    const sinceMs = Math.max(this.startedMs, this.reunion.atMs, ...lossesMs)
    return this.mayStillHeal(this.context.nowMs - sinceMs) ? sinceMs : undefined
  }

  /** A root that has new holders may still be the root only because all the old ones fell silent together. */
  private standingInCompany({ cell, replicas }: Log): Standing | undefined {
    this.noteReturns()
    const { context, reunion } = this
    const { nowMs, settings } = context
    const closerMs = [...this.heardMs].filter(([peer]) => this.isCloser(peer, cell)).map(([, heardMs]) => heardMs)
    const tookAllHolders = (cutMs: number): boolean =>
      closerMs.filter((heardMs) => Math.abs(heardMs - cutMs) < settings.linkTimeoutMs).length >= replicas
    // When a cut heals, the first peer to be back may not be one that has the log.
    if (nowMs - reunion.atMs < PATIENCE_MS && tookAllHolders(reunion.heardMs)) return 'waiting'
    const silenceMs = nowMs - Math.max(...closerMs.filter(tookAllHolders))
    if (silenceMs >= REPORT_MS) return undefined
    return this.mayStillHeal(silenceMs) || nowMs - this.sleep.toMs < PATIENCE_MS ? 'waiting' : 'lacking'
  }

  /** After several closer peers went at once, the holder that is left may be one that this peer has no link to yet. */
  private isRegrouping(cell: Cell): boolean {
    return this.lostWithin(REGROUPING_MS).filter((peer) => this.isCloser(peer, cell)).length > 1
  }

  /** One that refused a dial has no time here, and is back in doubt only because a neighbour has named it since. */
  private lastSignOf({ peer, missingSinceMs = this.context.nowMs }: KnownPeer): number {
    return this.heardMs.get(peer) ?? (missingSinceMs > this.startedMs ? missingSinceMs : -Infinity)
  }

  private lostWithin(durationMs: number): string[] {
    return [...this.overlay.book.lost.values()]
      .filter(({ missingSinceMs = -Infinity }) => this.context.nowMs - missingSinceMs < durationMs)
      .map(({ peer }) => peer)
  }

  private isCloser(peer: string, cell: Cell): boolean {
    const { context } = this
    return compareDistance(context.keyOf(cell), context.cryptography.positionOf(peer), context.position) < 0
  }

  /** A cut that ends within the window is followed by a few more seconds of silence, until the next dial. */
  private mayStillHeal(silenceMs: number): boolean {
    return silenceMs < this.context.settings.recoveryWindowMs + PATIENCE_MS
  }

  private noteReturns(): void {
    const { book, view } = this.overlay
    for (const [peer, heardMs] of this.heardMs) {
      if (book.lost.get(peer)?.gone === false) continue
      this.heardMs.delete(peer)
      if (view.linkTo(peer) !== undefined) this.reunion = { atMs: this.context.nowMs, heardMs }
    }
  }

  /** What is heard just after a sleep may have waited in a buffer since it began. */
  private inTouchMs(heardMs: number): number {
    const { fromMs, toMs } = this.sleep
    return heardMs < toMs + this.context.settings.linkTimeoutMs ? Math.min(heardMs, fromMs) : heardMs
  }

  private noteRunning(): void {
    const { nowMs, settings } = this.context
    if (this.ranMs === undefined) this.startedMs = nowMs
    else if (nowMs - this.ranMs > settings.linkTimeoutMs)
      this.sleep = { fromMs: this.inTouchMs(this.ranMs), toMs: nowMs }
    this.ranMs = nowMs
  }
}
