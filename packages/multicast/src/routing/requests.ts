import { ProtocolError } from '../base/errors.js'
import { Quota } from '../base/quota.js'
import { purposeIn, type Batch } from '../model/batch.js'
import { cellAt, GROUPS_INDEX, HOME_INDEX, isLaterCell, PIECES_INDEX, shardOf, type Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import { shardingOf, WHOLE } from '../model/sharding.js'
import type { Context } from '../runtime/context.js'
import { carriesEvents, isBulky, pageOf, type Answer, type Question } from '../wire/messages.js'
import type { Link } from './link.js'
import type { Overlay } from './overlay.js'

/** A lost link fails its requests at once, so this only catches a peer that swallows one. */
export const REQUEST_TIMEOUT_MS = 20_000
const REQUEST_OVERHEAD_BYTES = 512
/** A pull is small, but commits us to a page. */
const PULL_BYTES = 16 * 1024

const ASKED_BY_ROOTS = new Set<Question['type']>([
  'feedKeys',
  'feedAgain',
  'shardReport',
  'seal',
  'relieve',
  'rollCall',
])
const UNKNOWN_TO_FIRST_RELEASE = new Set<Question['type']>(['scan', 'count', 'shardReport', 'relieve'])

export const RETRY_ROUTE: Answer = { type: 'retry', cause: 'route' }
export const RETRY_BUSY: Answer = { type: 'retry', cause: 'busy' }
/** A `retry` would say that no server has taken the request. */
export const LOST: Answer = { type: 'lost' }

/** Called exactly once. */
export type Respond = (answer: Answer) => void
/** Answers as the root. `asker` is the last hop, or undefined for this peer itself. */
export type Answerer = (cell: Cell, question: Question, respond: Respond, asker: Link | undefined) => void

interface Pending {
  link: Link
  cell: Cell
  /** When it was sent, or an earlier request on its link was last answered. */
  waitingSinceMs: number
  /** Only an application's request has one. */
  deadlineMs: number | undefined
  respond: Respond
}

/**
 * Questions travel hop by hop to a cell's root, and answers come back the same way. Each hop remembers what it passed
 * on, so when a link ends the askers hear of it at once, and no timer has to guess between slow and lost.
 */
export class Requests {
  readonly quota: Quota
  /** Apart, so that requests which wait for slow servers hold up no publish. */
  readonly invocationQuota: Quota
  /** An audit sends some of this peer's own questions its own way. It says whether it has taken this one. */
  escort: ((cell: Cell, question: Question, respond: Respond) => boolean) | undefined
  private readonly pending = new Map<number, Pending>()
  /** Per link, the earliest request that was answered since the last tick. */
  private readonly answered = new Map<Link, number>()

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly overlay: Overlay,
    private readonly answerAsRoot: Answerer,
  ) {
    this.quota = new Quota(context.settings.maxRequestBytes, context.settings.maxRequestBytesPerPeer)
    this.invocationQuota = new Quota(context.settings.maxRequestBytes, context.settings.maxRequestBytesPerPeer)
  }

  get size(): number {
    return this.pending.size
  }

  /** `onAnswer` is never called before this returns. */
  ask(cell: Cell, question: Question, onAnswer: Respond): void {
    if (this.escort?.(cell, question, this.deferred(onAnswer)) !== true)
      this.askVia(undefined, cell, question, onAnswer)
  }

  /** As `ask`, with no escort, and by way of `firstHop` if that is given. */
  askVia(firstHop: Link | undefined, cell: Cell, question: Question, onAnswer: Respond): void {
    if (firstHop === undefined) this.route(cell, question, this.deferred(onAnswer), undefined)
    else this.askOver(firstHop, cell, question, this.deferred(onAnswer))
  }

  onRequest(asker: Link, id: number, cell: Cell, question: Question): void {
    const quota = question.type === 'invoke' ? this.invocationQuota : this.quota
    const isDescending = question.type === 'invoke' && question.descending
    const reply = (answer: Answer): void => {
      asker.shareSchema(cell.domain)
      const known = asker.isFirstRelease ? forFirstRelease(answer) : answer
      asker.send({ type: 'reply', id, answer: asker.congested ? inPlaceOf(known, asker, cell) : known })
    }
    const size = sizeOf(question)
    if (this.overlay.role !== 'full' && !isDescending) return reply(RETRY_ROUTE)
    // Only roots ask these, and a light peer's writes must pass a home root's checks.
    if (!asker.full && ASKED_BY_ROOTS.has(question.type)) return reply(RETRY_ROUTE)
    if (!quota.allows(asker.peer, size)) return reply(RETRY_BUSY)
    quota.add(asker.peer, size)
    const respond: Respond = (answer) => {
      quota.add(asker.peer, -size)
      reply(answer)
    }
    if (isDescending) this.answerAsRoot(cell, question, respond, asker)
    else this.route(cell, question, respond, asker)
  }

  askOver(link: Link, cell: Cell, question: Question, respond: Respond): void {
    if (!link.open) return respond(RETRY_ROUTE)
    if (carriesEvents(question) && link.isCongestedFor(cell)) return respond(RETRY_BUSY)
    const { nowMs } = this.context
    const id = this.context.nextId()
    const deadlineMs = question.type === 'invoke' ? nowMs + question.timeoutMs : undefined
    this.pending.set(id, { link, cell, waitingSinceMs: nowMs, deadlineMs, respond })
    link.uses++
    link.send({ type: 'request', id, cell, question: link.readable(question) })
  }

  onReply(link: Link, id: number, answer: Answer): void {
    const pending = this.pending.get(id)
    if (pending?.link !== link) return
    for (const { batch } of pageOf(answer) ?? []) {
      if (batch.header.domain !== pending.cell.domain) throw new ProtocolError('a batch is from another domain')
      if (batch.purpose !== purposeIn(pending.cell)) throw new ProtocolError('a batch was signed for another purpose')
      this.context.counters.copiesReceived += batch.length
    }
    this.pending.delete(id)
    pending.link.uses--
    this.answered.set(link, Math.min(id, this.answered.get(link) ?? id))
    pending.respond(answer)
  }

  onLinkEnded(link: Link): void {
    this.fail((pending) => pending.link === link)
  }

  tick(): void {
    const { nowMs } = this.context
    // On a slow link a request waits behind the earlier ones. Sent again, it would only queue up behind itself.
    for (const [id, pending] of this.pending) {
      if (id > (this.answered.get(pending.link) ?? Infinity)) pending.waitingSinceMs = nowMs
    }
    this.answered.clear()
    this.fail(({ waitingSinceMs, deadlineMs }) => nowMs > (deadlineMs ?? waitingSinceMs + REQUEST_TIMEOUT_MS))
    for (const { link } of this.pending.values()) link.keep()
  }

  private deferred(onAnswer: Respond): Respond {
    return (answer) => this.context.defer('passAnswerOn', () => onAnswer(answer))
  }

  /** A total order has one log. Any hop sends a batch there, since its publisher may know nothing of that. */
  private destinationOf(cell: Cell, { type }: Question): Cell {
    const isOrdered = type === 'publish' && this.schemas.get(cell.domain)?.schema.order === 'total'
    return isOrdered && cell.index === HOME_INDEX ? cellAt(cell.domain, HOME_INDEX, 0) : cell
  }

  private route(asked: Cell, question: Question, respond: Respond, asker: Link | undefined): void {
    // These find their own way, which does not lead to the root.
    if (question.type === 'audit' || (question.type === 'rollCall' && shardOf(asked) === 0))
      return this.answerAsRoot(asked, question, respond, asker)
    const cell = this.destinationOf(asked, question)
    const route = this.overlay.routeTo(cell)
    if (route === 'none') return respond(RETRY_ROUTE)
    if (route === 'root' || (cell.tapped && route.isFirstRelease))
      return this.answerAsRoot(cell, question, respond, asker)
    if (route.isFirstRelease && question.type === 'publish' && shardOf(cell) > 0)
      return respond({ type: 'sharded', sharding: WHOLE })
    if (route.isFirstRelease && isLaterCell(cell))
      return respond({ type: 'refused', reason: gatewayLacks(route, cell) })
    if (question.type === 'publish' && question.minReplicas !== undefined && route.isFirstRelease) {
      const reason = `the way to the holders of ${cell.domain} leads to ${route.peer}, whose release does not know minReplicas; upgrade it`
      return respond({ type: 'retry', cause: 'route', reason })
    }
    if (route.isFirstRelease && UNKNOWN_TO_FIRST_RELEASE.has(question.type))
      return respond({
        type: 'refused',
        reason: `the way leads to ${route.peer}, whose release cannot ${question.type}`,
      })
    const obstacle = route.isFirstRelease ? obstacleToKeys(route, cell, question) : undefined
    if (obstacle !== undefined) return respond(obstacle)
    this.askOver(route, cell, question, respond)
  }

  private fail(isLost: (pending: Pending) => boolean): void {
    for (const [id, pending] of this.pending) {
      if (!isLost(pending)) continue
      this.pending.delete(id)
      pending.link.uses--
      pending.respond(pending.deadlineMs === undefined ? RETRY_ROUTE : LOST)
    }
  }
}

/** What a congested link is sent for an answer. */
function inPlaceOf(answer: Answer, link: Link, cell: Cell): Answer {
  if (answer.type === 'replied') return link.isCongestedFor(cell) ? LOST : answer
  return isBulky(answer) ? RETRY_BUSY : answer
}

/** It reads no shards, so what it fetches from a cell that has had some is not whole. */
function forFirstRelease(answer: Answer): Answer {
  return answer.type === 'surveyed' && shardingOf(answer.heads).widest > 0 ? { ...answer, holdersAbsent: true } : answer
}

function featureOf(cell: Cell): string {
  const { index } = cell
  if (shardOf(cell) > 0) return 'shards'
  return index === GROUPS_INDEX ? 'groups' : index === PIECES_INDEX ? 'attachments' : 'requests'
}

export function gatewayLacks({ peer }: Link, cell: Cell): string {
  return `this peer is linked through ${peer}, whose release does not know ${featureOf(cell)}; upgrade it`
}

/** The answer in place of a peer of the first release, if the question needs key cells. */
function obstacleToKeys(route: Link, cell: Cell, question: Question): Answer | undefined {
  const isForKeys = ['feedKeys', 'feedAgain', 'lookUp'].includes(question.type) || !route.canKeep(cell)
  if (isForKeys) return firstReleaseInTheWay(route.peer, cell)
  const removes = question.type === 'publish' && question.batch.removes
  return removes ? { type: 'refused', reason: firstReleaseInTheWay(route.peer, cell).reason } : undefined
}

/** For a key cell only a removal fails, so the reason speaks of that. */
export function firstReleaseInTheWay(peer: string, cell: Cell): Answer & { reason: string } {
  const { domain } = cell
  if (isLaterCell(cell))
    return {
      type: 'refused',
      reason: `the ${featureOf(cell)} of ${domain} lack a holder, and the release of ${peer} does not know them; upgrade it`,
    }
  const reason = `the latest values of ${domain} would be kept by or through ${peer}, whose release does not know removals; upgrade it`
  return { type: 'retry', cause: 'firstRelease', reason }
}

export function sizeOfBatchQuestion({ footprint }: Batch): number {
  return REQUEST_OVERHEAD_BYTES + footprint
}

function sizeOf(question: Question): number {
  switch (question.type) {
    case 'publish':
    case 'invoke':
      return sizeOfBatchQuestion(question.batch)
    case 'changeGroup':
      return sizeOfBatchQuestion(question.call)
    case 'listGroups':
      return PULL_BYTES
    case 'pull':
    case 'scan':
      return PULL_BYTES + question.filter.text.length
    case 'feedKeys':
      return question.writes.reduce((sum, { batch }) => sum + batch.footprint, REQUEST_OVERHEAD_BYTES)
    case 'audit':
      return PULL_BYTES + question.inquiry.length
    case 'lookUp':
      return PULL_BYTES + question.key.length
    case 'announce':
      return REQUEST_OVERHEAD_BYTES + (question.record?.size ?? 0)
    case 'survey':
      return REQUEST_OVERHEAD_BYTES + (question.keyIndex?.length ?? 0)
    case 'count':
    case 'feedAgain':
    case 'locate':
    case 'shardReport':
    case 'seal':
    case 'relieve':
    case 'rollCall':
      return REQUEST_OVERHEAD_BYTES
  }
}
