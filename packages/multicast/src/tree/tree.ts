import type { Context } from '../core/context.js'
import type { Digest } from '../core/cryptography.js'
import { ProtocolError } from '../core/errors.js'
import type { Cell } from '../domain/cell.js'
import type { Link } from '../routing/link.js'
import type { Entry, Head, Span, Want } from '../wire/messages.js'
import { wantId, type Branch } from './branch.js'
import { Sieve } from './sieve.js'
import { MAX_LACKING_GROUPS, Uplink } from './uplink.js'

/** Per branch. More only come while the parent does not answer. */
const MAX_WAITING_STEPS = 16

interface Member {
  readonly branch: Branch
  readonly wants: Map<string, Want>
  /** Its last step in force. Until there is one, it is sent nothing. */
  step: number | undefined
  /** How much of the open segment it has been given an account of, or undefined once it was passed over. */
  position: number | undefined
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
  /** The way to the root: this peer is the root, has a parent, or has no place for now. */
  private source: 'root' | Uplink | undefined
  private heads: Head[] = []
  private readonly members = new Map<Branch, Member>()
  private readonly sieve = new Sieve<Member>()
  private waiting: WaitingStep[] = []

  constructor(
    private readonly context: Context,
    readonly cell: Cell,
  ) {
    this.key = context.keyOf(cell)
  }

  get size(): number {
    return this.members.size
  }

  get isRoot(): boolean {
    return this.source === 'root'
  }

  get parent(): Link | undefined {
    return this.uplink?.parent
  }

  /** All wants so far are in force up to the root. */
  get joined(): boolean {
    return (
      this.source === 'root' || (this.source !== undefined && this.source.acknowledgedStep === this.source.lastStep)
    )
  }

  private get uplink(): Uplink | undefined {
    return this.source === 'root' ? undefined : this.source
  }

  private get openHead(): Head | undefined {
    return this.heads.find((head) => head.open)
  }

  wantsOf(branch: Branch): Want[] {
    return [...(this.members.get(branch)?.wants.values() ?? [])]
  }

  /** Applies one step of a branch's wants. Its `onJoined` follows once they are in force up to the root. */
  update(branch: Branch, step: number, added: Want[], removed: Want[]): void {
    let member = this.members.get(branch)
    if (member === undefined) {
      this.members.set(branch, (member = { branch, wants: new Map(), step: undefined, position: undefined }))
    }
    for (const want of removed) this.removeWant(member, wantId(want))
    for (const want of added) this.addWant(member, want)
    // A later step stands for the earlier ones, which keeps this list short while there is no parent to ask.
    const earlier = this.waiting.filter((waiting) => waiting.member === member)
    const last = earlier.at(-1)
    if (last !== undefined && (last.coveredBy === undefined || earlier.length >= MAX_WAITING_STEPS)) {
      Object.assign(last, { step, coveredBy: undefined })
    } else {
      this.waiting.push({ member, step, coveredBy: undefined })
    }
    this.context.defer(this.flush)
  }

  remove(branch: Branch): void {
    const member = this.members.get(branch)
    if (member === undefined) return
    for (const id of member.wants.keys()) this.removeWant(member, id)
    this.members.delete(branch)
    this.waiting = this.waiting.filter((waiting) => waiting.member !== member)
    this.context.defer(this.flush)
  }

  attach(parent: Link): void {
    this.detach()
    const uplink = new Uplink(this.context, this.cell, parent)
    for (const member of this.members.values()) for (const want of member.wants.values()) uplink.add(want)
    this.source = uplink
    this.context.defer(this.flush)
  }

  becomeRoot(heads: Head[]): void {
    this.detach()
    this.source = 'root'
    this.setHeads(heads)
    this.context.defer(this.flush)
  }

  detach(): void {
    this.parent?.send({ type: 'leave', cell: this.cell })
    this.source = undefined
    for (const waiting of this.waiting) waiting.coveredBy = undefined
  }

  onJoined(step: number, heads: Head[]): void {
    const { uplink } = this
    if (uplink === undefined || step < uplink.firstStep) return
    if (step > uplink.lastStep || step < uplink.acknowledgedStep)
      throw new ProtocolError('a parent named an unknown step')
    uplink.acknowledgedStep = step
    this.setHeads(heads)
    this.acknowledge()
  }

  /** Spans that were under way before this attachment was acknowledged account for other filters. */
  onSpanFromParent(span: Span, progress: boolean): void {
    if (this.uplink?.attached === true) this.spread(span, progress)
  }

  /** Tells the branches where the log stands, unless the spans so far have. */
  setHeads(heads: Head[]): void {
    if (sameHeads(this.heads, heads)) return
    for (const member of this.members.values()) this.bringUpToDate(member)
    this.heads = heads.map((head) => ({ ...head }))
    for (const member of this.members.values()) this.tell(member)
  }

  /** Gives each branch its share of the next span of the open segment. */
  spread({ epoch, from, to, entries }: Span, progress: boolean): void {
    const head = this.openHead
    if (head?.epoch !== epoch || head.length !== from) throw new ProtocolError('a span is out of order')
    head.length = to

    const shares = new Map<Member, Entry[]>()
    for (const entry of entries) {
      for (const [member, batch] of this.sieve.sift(entry.batch)) {
        const share = shares.get(member)
        if (share === undefined) shares.set(member, [{ ...entry, batch }])
        else share.push({ ...entry, batch })
      }
    }
    for (const member of progress ? this.members.values() : shares.keys()) {
      if (member.position === undefined) continue
      if (member.branch.congested) {
        member.position = undefined
        continue
      }
      const span = { epoch, from: member.position, to, entries: shares.get(member) ?? [] }
      member.position = to
      member.branch.onSpan(span, progress)
    }
  }

  /** The branch is no longer congested. */
  resume(branch: Branch): void {
    const member = this.members.get(branch)
    if (member !== undefined && member.position === undefined && this.openHead !== undefined) this.tell(member)
  }

  /**
   * The covering rule. A want that an earlier filter covers sends nothing up, but that filter may still be on its
   * way, so every step waits for the acknowledgement of our latest one.
   */
  isInForce(coveredBy: number | undefined): boolean {
    if (this.source === 'root') return true
    return this.source !== undefined && coveredBy !== undefined && coveredBy <= this.source.acknowledgedStep
  }

  private readonly flush = (): void => {
    const { uplink } = this
    if (uplink !== undefined) {
      uplink.flush()
      for (const waiting of this.waiting) waiting.coveredBy ??= uplink.lastStep
    }
    this.acknowledge()
  }

  private acknowledge(): void {
    const due = this.waiting.filter((waiting) => this.isInForce(waiting.coveredBy))
    if (due.length === 0) return
    this.waiting = this.waiting.filter((waiting) => !this.isInForce(waiting.coveredBy))
    for (const { member, step } of due) member.step = step
    for (const member of new Set(due.map((waiting) => waiting.member))) {
      this.bringUpToDate(member)
      this.tell(member)
    }
  }

  /** Accounts for the entries that the member did not want, or it would take them for missing. */
  private bringUpToDate(member: Member): void {
    const head = this.openHead
    if (head === undefined || member.position === undefined || member.position === head.length) return
    const span = { epoch: head.epoch, from: member.position, to: head.length, entries: [] }
    member.position = head.length
    member.branch.onSpan(span, false)
  }

  private tell(member: Member): void {
    if (member.step === undefined) return
    member.position = this.openHead?.length
    member.branch.onJoined(
      member.step,
      this.heads.map((head) => ({ ...head })),
    )
  }

  private addWant(member: Member, asked: Want): void {
    const id = wantId(asked)
    if (member.wants.has(id)) return
    const fits =
      asked.lacking === '' || this.sieve.hasGroup(asked.lacking) || this.sieve.groupCount < MAX_LACKING_GROUPS
    const want = fits ? asked : { filter: asked.filter, lacking: '' }
    member.wants.set(id, want)
    this.sieve.add(want, member)
    this.uplink?.add(want)
  }

  private removeWant(member: Member, id: string): void {
    const want = member.wants.get(id)
    if (want === undefined) return
    member.wants.delete(id)
    this.sieve.remove(want, member)
    this.uplink?.remove(want)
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
