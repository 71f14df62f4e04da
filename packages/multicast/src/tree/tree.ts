import type { Filter } from '@siftcast/schema'
import type { Digest } from '../base/cryptography.js'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Batch } from '../model/batch.js'
import { isAllHomes, logCountOf, type Cell } from '../model/cell.js'
import { eventsIn, type Link } from '../routing/link.js'
import type { Context } from '../runtime/context.js'
import type { Entry, Head, PerLog, Span } from '../wire/messages.js'
import type { Branch } from './branch.js'
import { Sieve } from './sieve.js'
import { Uplink, type Source } from './source.js'

/** Per branch. Steps pile up only while the parent does not answer, and past this the last stands for later ones. */
const MAX_WAITING_STEPS = 16

interface Member {
  readonly branch: Branch
  /** By their text. */
  readonly wants: Map<string, Filter>
  /** Its last step in force. Until there is one, it is sent nothing. */
  step: number | undefined
  /** Per log, how much of the open segment it has had an account of, or undefined if it must be told the heads. */
  readonly positions: (number | undefined)[]
  /** The events that it has been given since `takeCopies`. */
  copies: number
}

interface WaitingStep {
  member: Member
  step: number
  /** Our own step that covers it, once that is sent. */
  coveredBy: number | undefined
}

/** This peer's node in one cell's multicast tree. */
export class Tree {
  readonly key: Digest
  /** Where the events come from: this peer's own log, a parent or a tap, or for now nowhere. */
  private source: 'log' | Source | undefined
  /** Per log. */
  private readonly heads: Head[][]
  private readonly members = new Map<Branch, Member>()
  private readonly sieve = new Sieve<Member>()
  private waiting: WaitingStep[] = []

  constructor(
    private readonly context: Context,
    readonly cell: Cell,
  ) {
    this.key = context.keyOf(cell)
    this.heads = Array.from({ length: logCountOf(cell) }, () => [])
  }

  get size(): number {
    return this.members.size
  }

  get branches(): Branch[] {
    return [...this.members.keys()]
  }

  get isRoot(): boolean {
    return this.source !== undefined && this.parent === undefined
  }

  get parent(): Link | undefined {
    return this.source instanceof Uplink ? this.source.parent : undefined
  }

  /** All wants so far are in force up to the root. */
  get joined(): boolean {
    return this.waiting.length === 0 && this.isInForce(this.upstream?.lastStep)
  }

  get isAttached(): boolean {
    return this.upstream?.attached === true
  }

  private get upstream(): Source | undefined {
    return this.source === 'log' ? undefined : this.source
  }

  /** The only member, if nothing need be sifted for it: it is local and sifts itself, or the home trees did it. */
  private get soleTaker(): Member | undefined {
    const member = this.members.size === 1 ? this.members.values().next().value : undefined
    const isSifted = isAllHomes(this.cell) && this.isRoot
    return member?.branch.remote && !isSifted ? undefined : member
  }

  /** The branches that want any of the batch, or may. */
  takersOf(batch: Batch): Branch[] {
    return Array.from(this.sieve.sift(batch).keys(), ({ branch }) => branch)
  }

  /** The events that each branch has been given since the last call. */
  takeCopies(): Map<Branch, number> {
    const copies = new Map<Branch, number>()
    for (const member of this.members.values()) {
      copies.set(member.branch, member.copies)
      member.copies = 0
    }
    return copies
  }

  /** Applies one step of a branch's wants. Its `onJoined` follows once they are in force up to the root. */
  update(branch: Branch, step: number, added: Filter[], removed: Filter[]): void {
    let member = this.members.get(branch)
    if (member === undefined) {
      member = { branch, wants: new Map(), step: undefined, positions: this.heads.map(() => undefined), copies: 0 }
      this.members.set(branch, member)
    }
    for (const filter of removed) this.removeWant(member, filter)
    for (const filter of added) this.addWant(member, filter)
    // A later step stands for the earlier ones, which keeps this list short while there is no parent to ask.
    const earlier = this.waiting.filter((waiting) => waiting.member === member)
    const last = earlier.at(-1)
    if (last !== undefined && (last.coveredBy === undefined || earlier.length >= MAX_WAITING_STEPS)) {
      Object.assign(last, { step, coveredBy: undefined })
    } else {
      this.waiting.push({ member, step, coveredBy: undefined })
    }
    this.flushSoon()
  }

  remove(branch: Branch): void {
    const member = this.members.get(branch)
    if (member === undefined) return
    for (const filter of member.wants.values()) this.removeWant(member, filter)
    this.members.delete(branch)
    this.waiting = this.waiting.filter((waiting) => waiting.member !== member)
    this.flushSoon()
  }

  attach(source: Source): void {
    this.detach()
    for (const member of this.members.values()) for (const filter of member.wants.values()) source.wants.add(filter)
    this.source = source
    this.flushSoon()
  }

  /** This peer has the cell's log. */
  becomeRoot(heads: Head[]): void {
    this.detach()
    this.source = 'log'
    this.setHeads([heads])
    this.flushSoon()
  }

  detach(): void {
    const { upstream } = this
    this.source = undefined
    upstream?.wants.close()
    upstream?.leave()
    for (const waiting of this.waiting) waiting.coveredBy = undefined
  }

  refuse(limit: string): void {
    for (const branch of this.branches) branch.onRefused?.(limit)
  }

  onJoined(step: number, heads: PerLog<Head[]>): void {
    const { upstream } = this
    if (upstream === undefined || step < upstream.firstStep) return
    if (step > upstream.lastStep || step < upstream.acknowledgedStep)
      throw new ProtocolError('a parent named an unknown step')
    upstream.acknowledgedStep = step
    this.setHeads(heads)
    this.acknowledge()
    this.flushSoon()
  }

  /** Spans that were under way before this attachment was acknowledged account for other filters. */
  onSpanFromParent(log: number, span: Span, progress: boolean): void {
    if (!this.isAttached) return
    if (this.cell.tapped && span.from === 0 && this.openHead(log) === undefined) this.openSegment(log, span.epoch)
    this.spread(log, span, progress)
  }

  onProgressFromParent(spans: PerLog<Span>): void {
    if (!this.isAttached) return
    spans.forEach((span, log) => span && this.onSpanFromParent(log, span, false))
    this.reportProgress()
  }

  /** Tells the branches where the logs stand, unless the spans so far have. */
  setHeads(news: PerLog<Head[]>): void {
    const untold = new Set<Member>()
    this.heads.forEach((before, log) => {
      const heads = news[log]
      if (heads === undefined || sameHeads(before, heads)) return
      // Eight logs that each open a segment would cost a tapped tree eight messages a link. The first span tells as much.
      const isImplied = this.cell.tapped && onlyOpensSegment(before, heads)
      for (const member of this.members.values()) {
        if (isImplied && member.branch.remote) continue
        this.closeAccount(member, log)
        untold.add(member)
      }
      this.heads[log] = heads.map((head) => ({ ...head }))
    })
    for (const member of untold) this.tell(member)
  }

  /** Gives each branch its share of the next span of a log's open segment. */
  spread(log: number, { epoch, from, to, entries }: Span, progress: boolean): void {
    const head = this.openHead(log)
    if (head?.epoch !== epoch || head.length !== from) throw new ProtocolError('a span is out of order')
    head.length = to

    const shares = new Map<Member, Entry[]>()
    const sole = this.soleTaker
    if (sole !== undefined && entries.length > 0) shares.set(sole, entries)
    for (const entry of sole === undefined ? entries : []) {
      for (const [member, batch] of this.sieve.sift(entry.batch)) {
        const share = shares.get(member)
        if (share === undefined) shares.set(member, [{ ...entry, batch }])
        else share.push({ ...entry, batch })
      }
    }
    for (const member of progress ? this.members.values() : shares.keys()) {
      const position = member.positions[log]
      if (position === undefined) continue
      member.positions[log] = member.branch.congested ? undefined : to
      if (member.branch.congested) continue
      const span = { epoch, from: position, to, entries: shares.get(member) ?? [] }
      member.copies += eventsIn(span)
      member.branch.onSpan(log, span, progress)
    }
  }

  reportProgress(): void {
    for (const member of this.members.values()) {
      if (member.step === undefined || member.branch.congested) continue
      member.branch.onProgress?.(this.heads.map((_, log) => this.unwantedSpan(member, log)))
    }
  }

  tick(): void {
    this.parent?.keep()
    this.upstream?.tick?.()
  }

  /** The branch is no longer congested. */
  resume(branch: Branch): void {
    const member = this.members.get(branch)
    if (member?.positions.includes(undefined)) this.tell(member)
  }

  /**
   * The covering rule. A want that an earlier filter covers sends nothing up, but that filter may still be on its
   * way, so every step waits for the acknowledgement of our latest one.
   */
  private isInForce(coveredBy: number | undefined): boolean {
    if (this.source === 'log') return true
    return this.source !== undefined && coveredBy !== undefined && coveredBy <= this.source.acknowledgedStep
  }

  readonly flushSoon = (): void => this.context.defer('sendWants', this.flush)

  private readonly flush = (): void => {
    const { upstream } = this
    if (upstream?.flush(this.flushSoon)) for (const waiting of this.waiting) waiting.coveredBy ??= upstream.lastStep
    this.acknowledge()
  }

  private acknowledge(): void {
    const due = this.waiting.filter((waiting) => this.isInForce(waiting.coveredBy))
    if (due.length === 0) return
    this.waiting = this.waiting.filter((waiting) => !this.isInForce(waiting.coveredBy))
    for (const { member, step } of due) member.step = step
    for (const member of new Set(due.map((waiting) => waiting.member))) {
      this.accountForOldWants(member)
      this.tell(member)
    }
  }

  /** What the member was not sent under its old wants must not pass for unwanted under the new. */
  private accountForOldWants(member: Member): void {
    // Only in a tapped tree can a `joined` leave the heads out.
    if (!this.cell.tapped) return this.closeAccount(member, 0)
    this.heads.forEach((_, log) => {
      const span = this.unwantedSpan(member, log)
      if (span !== undefined) member.branch.onSpan(log, span, false)
    })
  }

  private openHead(log: number): Head | undefined {
    return this.heads[log]?.find((head) => head.open)
  }

  private openSegment(log: number, epoch: string): void {
    const before = this.heads[log] ?? []
    if (epoch <= (before.at(-1)?.epoch ?? '') || before.length >= WIRE_LIMITS.headsPerMessage) return
    const heads = [...before, { epoch, length: 0, open: true }]
    this.setHeads(this.heads.map((_, each) => (each === log ? heads : undefined)))
  }

  /** Accounts for the entries that the member did not want, or it would take them for missing. */
  private unwantedSpan(member: Member, log: number): Span | undefined {
    const head = this.openHead(log)
    const from = member.positions[log]
    if (head === undefined || from === undefined || from === head.length) return undefined
    member.positions[log] = head.length
    return { epoch: head.epoch, from, to: head.length, entries: [] }
  }

  /** Brings the member up to date in a log, which it must then be told the heads of. */
  private closeAccount(member: Member, log: number): void {
    const span = this.unwantedSpan(member, log)
    member.positions[log] = undefined
    if (span !== undefined) member.branch.onSpan(log, span, false)
  }

  private tell({ branch, step, positions }: Member): void {
    if (step === undefined) return
    const news = this.heads.map((heads, log) => {
      if (positions[log] !== undefined) return undefined
      positions[log] = this.openHead(log)?.length ?? 0
      return heads.map((head) => ({ ...head }))
    })
    branch.onJoined(step, news)
  }

  private addWant(member: Member, filter: Filter): void {
    if (member.wants.has(filter.text)) return
    member.wants.set(filter.text, filter)
    this.sieve.add(filter, member, member.branch.remote)
    this.upstream?.wants.add(filter)
  }

  private removeWant(member: Member, filter: Filter): void {
    if (!member.wants.delete(filter.text)) return
    this.sieve.remove(filter, member)
    this.upstream?.wants.remove(filter)
  }
}

function sameHeads(a: Head[], b: Head[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ epoch, length, open }, index) => {
      const other = b[index]
      return other?.epoch === epoch && other.length === length && other.open === open
    })
  )
}

/** All that is new is an empty segment at the end, in a log that had none open. */
function onlyOpensSegment(before: Head[], after: Head[]): boolean {
  const last = after.at(-1)
  return (
    last?.open === true &&
    last.length === 0 &&
    last.follows === undefined &&
    last.sharding === undefined &&
    !before.some(({ open }) => open) &&
    sameHeads(before, after.slice(0, -1))
  )
}
