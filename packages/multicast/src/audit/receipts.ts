import { createCache, HOME_CELLS, obtain } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { cellAt, HOME_INDEX, type Cell } from '../model/cell.js'
import type { Link } from '../routing/link.js'
import { RETRY_ROUTE, type Respond } from '../routing/requests.js'
import type { Answer, Publish } from '../wire/messages.js'
import type { Panel } from './panel.js'
import type { AuditParts } from './parts.js'
import { MAX_NAMED_BATCHES } from './statements.js'

const POLL_MS = 100
const ASK_AGAIN_MS = 500
/** The most that the time between two answers counts for, since either peer may have been frozen in it. */
const STEP_MS = 900
/** After this long with no answer, beside what the bytes take on the slowest link that will do, another way is tried. */
const SILENCE_MS = 3000
const SLOWEST_BYTES_PER_MS = 50
/** An acknowledged batch that no witness has after this long is sent again. */
const UNKNOWN_MS = 1000
/** A root that signs for a batch which all its neighbours lack, for this long, has not copied it. */
const ALONE_MS = 2500
/** One may be a crash or a partition. Two on one way are not, and when three ways have had two each, it is the root. */
const FALSE_ANSWERS_PER_WAY = 2
const MAX_FALSE_ANSWERS = 3 * FALSE_ANSWERS_PER_WAY
/** A cell whose witnesses disagree on a batch, or fall short, in so many tries will not have it held. */
const MAX_SHORTFALLS = 3
/** A refusal is not signed, so it is believed once it has come by three ways. */
const REFUSALS = 3
/** From the third cell on two receipts will do, since in a small network one peer can deny them in every cell. */
const STRICT_CELLS = 2

/** What a witness has said of a batch, and for how long it has kept saying so. */
interface Word {
  readonly holds: boolean
  readonly forMs: number
  readonly atMs: number
}

/** How the tries of one batch in one cell have ended. Other batches may get through all the while. */
interface Setbacks {
  falseAnswers: number
  shortfalls: number
  /** The first hop of the way that it has left for its false answers. */
  suspectedHop?: string | undefined
}

/** One batch on its way. */
interface Sending {
  readonly batch: Batch
  readonly respond: Respond
  readonly publish: Publish
  readonly way: number
  readonly firstHop: string | undefined
  held: { answer: Answer; atMs: number } | undefined
  /** What each witness has last said. */
  readonly words: Map<string, Word>
}

/**
 * Stands between the lanes to one home cell and its root, and passes an acknowledgement on only once the holders have
 * signed for the batch. Until then it has the lanes resend: by another way or, if the root will not have the batch
 * held, to the next home cell. Every subscriber reads all of those, and drops what it gets twice.
 */
export class Receipts {
  private target: Cell
  private moves = 0
  /** Oldest first. */
  private readonly sendings = new Set<Sending>()
  /** The witnesses that owe an answer. */
  private asked = new Set<string>()
  /** After a move, the first number that each run has sent to the new cell. */
  private firsts = createCache<number>(1024)
  private readonly refusals = new WeakMap<Batch, number>()
  /** Each doubles the silence allowed, since the way may only be slow. */
  private expiries = 0
  /** It is tried once until a batch gets through, since a forwarder may pass on inquiries and nothing else. */
  private hasTriedProvenWay = false
  private setbacks = new WeakMap<Batch, Setbacks>()
  private answeredMs = 0
  /** Counts the changes of way, so that the answers which come by one way change it only once. */
  private way = 0
  usedMs = 0

  constructor(
    private readonly parts: AuditParts,
    cell: Cell,
  ) {
    this.target = cell
  }

  send(question: Publish, respond: Respond): void {
    const { context, requests, detours } = this.parts
    const { batch } = question
    if (this.unanswered() === undefined) this.answeredMs = context.nowMs
    this.usedMs = context.nowMs
    // With no generation it is sent to no shard, which a root could hide from subscribers.
    const publish = { ...question, after: this.predecessorOf(question), generation: undefined }
    const firstHop = detours.firstPeerTo(this.cell)
    const sending: Sending = { batch, respond, publish, way: this.way, firstHop, held: undefined, words: new Map() }
    this.sendings.add(sending)
    if (this.sendings.size === 1) this.panel.explore()
    requests.askVia(detours.to(this.cell), this.target, publish, (answer) => this.onAnswer(sending, answer))
    context.onceAfter('awaitReceipts', POLL_MS, this.poll)
  }

  /** Where the batches land. */
  private get cell(): Cell {
    return this.isTotallyOrdered ? cellAt(this.target.domain, HOME_INDEX, 0) : this.target
  }

  private get isTotallyOrdered(): boolean {
    return this.parts.schemas.get(this.target.domain)?.schema.order === 'total'
  }

  private get panel(): Panel {
    return this.parts.panelOf(this.cell)
  }

  /** Another way, by which the root has answered an inquiry. */
  private get provenWay(): Link | undefined {
    const hop = this.hasTriedProvenWay ? undefined : this.panel.hopToRoot
    return hop && hop.peer !== this.parts.detours.firstPeerTo(this.cell) ? hop : undefined
  }

  private unanswered(): Sending | undefined {
    for (const sending of this.sendings) if (sending.held === undefined) return sending
    return undefined
  }

  /** One that went to an earlier cell is not waited for. */
  private predecessorOf({ batch, after }: Publish): number | undefined {
    if (this.moves === 0) return after
    const first = obtain(this.firsts, batch.source, () => batch.header.first)
    return after !== undefined && after >= first ? after : undefined
  }

  private onAnswer(sending: Sending, answer: Answer): void {
    const { context } = this.parts
    const { way } = sending
    if (!this.sendings.has(sending)) return
    // The root lacks what an earlier way has swallowed, which says nothing of this one.
    if (answer.type === 'retry' && answer.cause === 'predecessor' && (this.unanswered()?.way ?? way) !== way)
      return this.finish(sending, answer)
    if (way === this.way && context.nowMs - this.answeredMs < SILENCE_MS) this.expiries = 0
    this.answeredMs = context.nowMs
    if (answer.type === 'held') {
      sending.held = { answer, atMs: context.nowMs }
      return context.defer('askForReceipts', this.review)
    }
    if (way === this.way) this.changeWay()
    const refusals = Number(answer.type === 'refused') + (this.refusals.get(sending.batch) ?? 0)
    this.refusals.set(sending.batch, refusals)
    const isBelieved = answer.type === 'retry' || (answer.type === 'refused' && refusals >= REFUSALS)
    this.finish(sending, isBelieved ? answer : RETRY_ROUTE)
  }

  private readonly poll = (): void => {
    const { context } = this.parts
    if (this.sendings.size === 0) return
    this.usedMs = context.nowMs
    const oldest = this.unanswered()
    const allowedMs =
      (SILENCE_MS + (oldest?.batch.size ?? 0) / SLOWEST_BYTES_PER_MS) * 2 ** (this.provenWay ? 0 : this.expiries)
    if (oldest !== undefined && context.nowMs - this.answeredMs > allowedMs) this.onSilence(oldest)
    // With too few to ask, no answer would make it look for more.
    const { panel } = this
    if (panel.witnesses.length < panel.receiptsNeeded) panel.explore()
    this.review()
    context.onceAfter('awaitReceipts', POLL_MS, this.poll)
  }

  /** The link or the root may only be slow, so one batch tries another way. All go again if only that way answers. */
  private onSilence(oldest: Sending): void {
    const { context, requests, detours } = this.parts
    this.expiries++
    this.answeredMs = context.nowMs
    this.changeWay(this.provenWay)
    const giveUp = (): void => {
      if (this.unanswered() !== oldest) return
      for (const sending of this.sendings) if (sending.held === undefined) this.finish(sending, RETRY_ROUTE)
    }
    requests.askVia(detours.to(this.cell), this.target, oldest.publish, (answer) => {
      const isFromRoot = answer.type !== 'retry' || answer.cause === 'predecessor'
      if (isFromRoot) context.after('awaitReceipts', ASK_AGAIN_MS, giveUp)
    })
  }

  private readonly review = (): void => {
    const { panel } = this
    const { witnesses } = panel
    const needed = Math.min(panel.receiptsNeeded, this.moves >= STRICT_CELLS ? 2 : Infinity)
    const signersOf = ({ words }: Sending): string[] => witnesses.filter((peer) => words.get(peer)?.holds === true)
    for (const sending of this.sendings)
      if (sending.held !== undefined && signersOf(sending).length >= needed) this.accept(sending, sending.held.answer)
    for (const sending of this.sendings)
      if (sending.held !== undefined) this.judge(sending, witnesses, signersOf(sending))
    witnesses.forEach((peer, rank) => this.askForReceipts(peer, rank >= panel.replicas))
  }

  private accept(sending: Sending, answer: Answer): void {
    const { suspicions } = this.parts
    const { cell } = this
    const suspectedHop = this.setbacks.get(sending.batch)?.suspectedHop
    const [unaudited] = this.panel.firstReleaseHolders
    if (unaudited !== undefined) suspicions.noteFirstRelease(cell.domain, unaudited)
    if (suspectedHop !== undefined && !suspicions.isNetworkSplit && suspicions.isNews(`way/${cell.id}`)) {
      const finding = `events of ${cell.domain} were acknowledged that no holder had, and were sent again by another way`
      suspicions.name(finding, `${suspectedHop}, or a peer between it and the root`)
    }
    this.hasTriedProvenWay = false
    this.finish(sending, answer)
  }

  /** The batch lacks receipts. Most often they are on their way, or the holders are changing. */
  private judge(sending: Sending, witnesses: string[], signers: string[]): void {
    const { held, words } = sending
    const { nowMs, settings } = this.parts.context
    const { panel } = this
    const [root] = witnesses
    if (held === undefined || root === undefined) return
    const waitedMs = nowMs - held.atMs
    const keepsSaying = (peer: string, holds: boolean, ms: number): boolean => {
      const word = words.get(peer)
      return word?.holds === holds && word.forMs >= ms && nowMs - word.atMs <= 2 * STEP_MS
    }
    const isUnknown = signers.length === 0 && root === panel.root && keepsSaying(root, false, UNKNOWN_MS)
    if (isUnknown) return this.onFalseAnswer(sending, root)
    // By then a link that has died is known to be dead at both ends, and the root has turned to another holder.
    const disputeMs = settings.linkTimeoutMs + 2 * settings.heartbeatMs
    const deniesFor = (peer: string, ms: number): boolean => keepsSaying(peer, false, ms) && panel.isLinked(peer, root)
    const others = witnesses.slice(1)
    const denier = others.slice(0, panel.replicas - 1).find((peer) => deniesFor(peer, disputeMs))
    const isAlone = others.length > 1 && panel.isWhole && others.every((peer) => deniesFor(peer, ALONE_MS))
    const rootInsists = keepsSaying(root, true, ALONE_MS)
    if (rootInsists && isAlone) {
      const areAllKnown = others.every((peer) => panel.isRankKnown(peer))
      this.move('no other holder has them', areAllKnown ? `the root ${root}` : undefined)
    } else if (rootInsists && denier !== undefined) {
      if (panel.isRankKnown(denier))
        this.move(`their holder ${denier} lacks them`, `${denier}, or else the root ${root}`)
      else this.move('a peer that may hold them is silent', undefined)
    } else if (waitedMs > 2 * disputeMs || keepsSaying(root, false, ALONE_MS)) {
      // A root may lack what others sign for because it is new, or because they and a forwarder lie. No one is named.
      if (this.count('shortfalls') >= MAX_SHORTFALLS) return this.move('too few have signed', undefined)
      this.changeWay(this.provenWay)
      this.resendAll(`the holders of ${this.cell.domain} have not all signed for the events (audit)`)
    }
  }

  private setbacksOf(batch: Batch): Setbacks {
    return obtain(this.setbacks, batch, () => ({ falseAnswers: 0, shortfalls: 0 }))
  }

  /** A setback has all batches sent again, so it counts for each, or they would use up their tries in turn. Gives the most. */
  private count(kind: 'falseAnswers' | 'shortfalls'): number {
    let most = 0
    for (const { batch } of this.sendings) most = Math.max(most, ++this.setbacksOf(batch)[kind])
    return most
  }

  private onFalseAnswer({ batch, firstHop }: Sending, root: string): void {
    const falseAnswers = this.count('falseAnswers')
    if (falseAnswers >= MAX_FALSE_ANSWERS) return this.move('no holder has them', `the root ${root}`)
    if (falseAnswers % FALSE_ANSWERS_PER_WAY === 0) {
      this.setbacksOf(batch).suspectedHop ??= firstHop
      this.changeWay(this.provenWay)
    }
    this.resendAll(`no holder of ${this.cell.domain} has the events that were acknowledged (audit)`)
  }

  private move(fault: string, seeming: string | undefined): void {
    const { context, suspicions } = this.parts
    const suspect = suspicions.isNetworkSplit ? undefined : seeming
    const { domain, number, id } = this.cell
    const finding = `events of ${domain} were acknowledged, and ${fault}`
    const sequel = this.isTotallyOrdered ? 'a total order has no other cell' : 'they go to another cell'
    if (suspect !== undefined && suspicions.isNews(`root/${id}`)) suspicions.name(`${finding}; ${sequel}`, suspect)
    if (!this.isTotallyOrdered) {
      for (const { batch } of this.sendings) context.counters.recovered += batch.length
      this.target = cellAt(domain, HOME_INDEX, (number + 1) % HOME_CELLS)
      this.firsts = createCache(1024)
      this.asked = new Set()
      this.moves++
    }
    this.setbacks = new WeakMap()
    this.hasTriedProvenWay = false
    this.resendAll(`${finding}${suspect === undefined ? '' : `; the suspect is ${suspect}`} (audit)`)
  }

  /** At first the holders are asked once. While their words fall short, all witnesses are asked again and again. */
  private askForReceipts(witness: string, isSpare: boolean): void {
    const { context } = this.parts
    const { asked } = this
    if (asked.has(witness)) return
    const isDue = ({ held, words }: Sending): boolean => {
      const lastMs = words.get(witness)?.atMs ?? (isSpare ? held?.atMs : -Infinity)
      return held !== undefined && context.nowMs - (lastMs ?? 0) >= ASK_AGAIN_MS
    }
    const due = [...this.sendings].filter(isDue).slice(0, MAX_NAMED_BATCHES)
    if (due.length === 0) return
    asked.add(witness)
    const batches = due.map(({ batch: { source, header, length } }) => ({ source, first: header.first, length }))
    this.panel.ask(witness, { batches }, (statement) => {
      asked.delete(witness)
      const atMs = context.nowMs
      due.forEach(({ words }, at) => {
        const holds = statement?.receipts[at] === 1
        const before = words.get(witness)
        const forMs = before?.holds === holds ? before.forMs + Math.min(STEP_MS, atMs - before.atMs) : 0
        if (statement === undefined) words.delete(witness)
        else words.set(witness, { holds, forMs, atMs })
      })
      if (due.some(({ words }) => words.get(witness)?.holds !== true)) this.panel.explore()
      context.defer('askForReceipts', this.review)
    })
  }

  private changeWay(hop?: Link): void {
    this.way++
    this.hasTriedProvenWay ||= hop !== undefined
    this.parts.detours.change(this.cell, hop)
  }

  private resendAll(reason: string): void {
    for (const sending of this.sendings) this.finish(sending, { type: 'retry', cause: 'route', reason })
  }

  private finish(sending: Sending, answer: Answer): void {
    if (this.sendings.delete(sending)) sending.respond(answer)
  }
}
