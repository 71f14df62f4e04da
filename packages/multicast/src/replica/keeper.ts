import type { Cache } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Bounds } from '../log/bounds.js'
import { Log, type LogParts } from '../log/log.js'
import { GROUPS_INDEX, type Cell } from '../model/cell.js'
import { mayHavePublished } from '../model/schema-record.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests } from '../routing/requests.js'
import type { Trees } from '../tree/trees.js'
import type { HolderMessage, Span } from '../wire/messages.js'
import { HolderSet } from './holder-set.js'
import { Mirror, type MirrorParts } from './mirror.js'
import { Root } from './root.js'

export interface KeeperParts extends LogParts, MirrorParts {
  overlay: Overlay
  requests: Requests
  trees: Trees
  bounds: Bounds
  liveWrites: Cache<number>
  onGrown: (log: Log) => void
  onReleased: (keeper: Keeper) => void
}

/**
 * This peer's duty to one log: as its root, as a holder for a root, or as an orphan. An orphan finds the root and
 * offers its copy, so a log reaches a new root however the views differ, and is dropped only once others have it.
 */
export class Keeper {
  readonly log: Log
  root: Root | undefined
  /** When it last had work, so that an empty log can be dropped. */
  usedMs: number
  /** A key cell whose root would be of the first release. Its copy has nowhere to go. */
  isStranded = false
  /** Sessions with roots. There are two only while the views disagree. */
  private readonly mirrors = new Map<Link, Mirror>()
  private seeking = false
  private dropped = false
  private readonly backoff = new Backoff()

  constructor(
    private readonly parts: KeeperParts,
    cell: Cell,
    /** The peer whose quota the log counts against. */
    readonly sponsor: string,
  ) {
    this.log = new Log(parts, cell, () => {
      this.advance()
      parts.onGrown(this.log)
    })
    this.usedMs = parts.context.nowMs
  }

  /** It holds nothing and serves no one. */
  get vacant(): boolean {
    return this.log.segments.length === 0 && this.mirrors.size === 0 && (this.root?.idle ?? true)
  }

  /** Copies to roots that they have yet to confirm. */
  get copiesInFlight(): number {
    return [...this.mirrors.values()].reduce((sum, mirror) => sum + mirror.copiesInFlight, 0)
  }

  private get sessions(): Mirror[] {
    return [...this.mirrors.values(), ...(this.root?.holders.all() ?? [])]
  }

  /** Takes up, or gives up, being the root, as the routes now say. */
  reroute(): void {
    const { context, overlay } = this.parts
    for (const mirror of this.mirrors.values()) if (!mirror.link.open) this.endSession(mirror)
    if (overlay.routeTo(this.log.cell) !== 'root') this.resign()
    else if (this.root === undefined)
      this.root = new Root(this.parts, this.log, new HolderSet(this.parts, overlay, this.log))
    else this.root.holders.choose()
    context.defer('advanceLog', this.advance)
  }

  resign(): void {
    this.root?.resign()
    this.root = undefined
  }

  tick(): void {
    this.root?.tick()
    for (const mirror of this.sessions) mirror.mender.advance()
    this.advance()
  }

  drop(): void {
    this.dropped = true
    this.resign()
    for (const mirror of this.mirrors.values()) this.decline(mirror)
  }

  onMessage(link: Link, message: HolderMessage): void {
    this.usedMs = this.parts.context.nowMs
    this.parts.context.defer('advanceLog', this.advance)
    if (message.type === 'offer') return this.root?.holders.onOffer(link)
    if (message.type === 'hold') return this.onHold(link, message)
    const toRoot = 'toRoot' in message ? message.toRoot : message.type !== 'release'
    const mirror = toRoot ? this.root?.holders.find(link, message.session) : this.mirrors.get(link)
    if (mirror?.session !== message.session) return
    switch (message.type) {
      case 'holding':
        if (mirror.answered) return
        return this.affords(link, message.heads.length) ? mirror.learn(message) : this.dismiss(mirror, this.headsLimit)
      case 'copy':
        if (
          this.root?.appender.open?.epoch === message.span.epoch &&
          message.span.to > (this.log.segment(message.span.epoch)?.length ?? 0)
        ) {
          throw new ProtocolError('a peer added to the segment of another root')
        }
        if (!this.affords(link, 1)) return this.dismiss(mirror, this.headsLimit)
        if (this.parts.journal.overloaded) return this.dismiss(mirror)
        for (const each of this.sessions) each.onGrown(message.span.epoch)
        return mirror.onCopy({ ...message, span: this.withoutStrangers(message.span) })
      case 'copied':
        return mirror.onCopied(message.epoch, message.length)
      case 'mend':
        return mirror.mender.onMend(message)
      case 'mended':
        return mirror.mender.onMended(this.withoutStrangers(message.span), message.trim)
      case 'decline':
        return this.root?.holders.onDecline(mirror, message.limit)
      case 'release':
        this.endSession(mirror)
        if (message.safe && mirror.hasAll && this.mirrors.size === 0 && this.root === undefined)
          this.parts.onReleased(this)
        return
    }
  }

  private onHold(link: Link, hold: Extract<HolderMessage, { type: 'hold' }>): void {
    let mirror = this.mirrors.get(link)
    if (mirror?.session !== hold.session || mirror.answered) {
      mirror?.close()
      mirror = new Mirror(this.parts, this.log, link, hold.session, true)
      this.mirrors.set(link, mirror)
    }
    if (!this.affords(link, 1 + hold.heads.length)) return this.decline(mirror, this.headsLimit)
    mirror.learn(hold)
    if (hold.more === true) return
    if (!link.isFirstRelease || this.log.segments.length <= WIRE_LIMITS.headsPerMessage) this.backoff.reset()
    mirror.open('holding')
  }

  private get headsLimit(): string {
    const { peer, settings } = this.parts.context
    return `${peer} is at its limit of ${settings.maxSessionHeads} segments in holder sessions (maxSessionHeads); use fewer domains, or add full peers`
  }

  private affords(link: Link, heads: number): boolean {
    return this.parts.sessionHeads.allows(link.peer, heads)
  }

  /** Drops unlisted publishers' batches, so that no full peer can fill an owned domain's history through a copy. */
  private withoutStrangers(span: Span): Span {
    const { domain } = this.log.cell
    const record = this.parts.schemas.get(domain)
    // A checkpoint is signed by its root, whom no schema lists.
    if (record === undefined || this.log.cell.index === GROUPS_INDEX) return span
    return { ...span, entries: span.entries.filter(({ batch }) => mayHavePublished(record, batch.header)) }
  }

  private readonly advance = (): void => {
    if (this.dropped) return
    this.root?.advance()
    for (const mirror of this.mirrors.values()) {
      // With a failed disk, it still gives what it has, but takes no more.
      if (this.log.failure !== undefined && mirror.awaitsDisk) this.decline(mirror)
      else mirror.push()
    }
    if (this.isOrphan()) this.seekRoot()
  }

  private isOrphan(): boolean {
    const { overlay } = this.parts
    const unclaimed = !this.dropped && this.root === undefined && this.mirrors.size === 0
    return unclaimed && this.log.segments.length > 0 && (overlay.role !== 'light' || overlay.demoted)
  }

  private seekRoot(): void {
    if (this.seeking) return
    this.seeking = true
    const { context, overlay, requests } = this.parts
    const { cell } = this.log
    requests.ask(cell, { type: 'locate' }, (answer) => {
      this.isStranded = answer.type === 'retry' && answer.cause === 'firstRelease'
      if (answer.type === 'located' && this.isOrphan()) {
        const link = overlay.view.linkTo(answer.root.peer)
        if (link === undefined) overlay.dialler.reach(answer.root)
        else link.send({ type: 'offer', cell })
      }
      context.after('locateRootAgain', this.backoff.next(), () => {
        this.seeking = false
        if (this.isOrphan()) this.seekRoot()
      })
    })
  }

  /** Ends a session of either side, which asks more than this peer can take for now. */
  private dismiss(mirror: Mirror, limit?: string): void {
    if (this.mirrors.get(mirror.link) === mirror) return this.decline(mirror, limit)
    mirror.link.send({ type: 'release', cell: this.log.cell, session: mirror.session, safe: false })
    this.root?.holders.onDecline(mirror, limit)
  }

  private decline(mirror: Mirror, limit?: string): void {
    mirror.link.send({ type: 'decline', cell: this.log.cell, session: mirror.session, limit })
    this.endSession(mirror)
  }

  private endSession(mirror: Mirror): void {
    mirror.close()
    this.mirrors.delete(mirror.link)
  }
}
