import { printable } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { shortHash } from '../base/cryptography.js'
import { run, wait, type Steps } from '../base/steps.js'
import type { Feeds } from '../delivery/feeds.js'
import { GAPS } from '../delivery/gaps.js'
import { nameOfBatch, type Batch } from '../model/batch.js'
import { groupCell } from '../model/cell.js'
import { differenceOf, foundingOf, outranks, type Founding, type GroupCall } from '../model/group.js'
import type { Standing } from '../replica/absentees.js'
import type { MemberEnd, RootEnd } from '../routing/channels.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Attend, Report } from '../wire/channel-messages.js'
import type { Answer } from '../wire/messages.js'
import type { GroupKey, GroupLog, StoredGroup } from './group-log.js'
import { Group, MAX_MEMBERS } from './group.js'
import type { LedgerUsage } from './ledger.js'
import type { Write } from './saver.js'

/** In one cell, and at one peer. */
const MAX_GROUPS = { cell: 256, peer: 1024 }
/** How long a listing waits for the backlogs to be counted, and how often it looks. */
const COUNT_PATIENCE_MS = 5000
const COUNT_CHECK_MS = 20

export interface GroupRootParts {
  readonly context: Context
  readonly feeds: Feeds
  readonly usage: LedgerUsage & { groups: number }
}

/** Is given the reason, if the groups cannot be had. With none, it must be tried again elsewhere. */
export type Task = (obstacle: { reason?: string | undefined } | undefined) => void

/** This peer as the root of a cell of groups: it takes them up from the log, and founds, resets and removes them. */
export class GroupRoot {
  readonly groups = new Map<string, Group>()
  private readonly context: Context
  /** Undefined once the log has been read. */
  private tasks: Task[] | undefined = []
  private isReading = false
  private readMs = -Infinity
  private holdersAbsent = false
  /** By name, the foundings that have been replaced. They are removed along with their successor's next checkpoint. */
  private readonly replaced = new Map<string, string[]>()
  private readonly listings = new Set<{ untilMs: number; respond: Respond }>()
  private isClosed = false

  constructor(
    private readonly parts: GroupRootParts,
    readonly store: GroupLog,
    private readonly standing: () => Standing | undefined,
  ) {
    this.context = parts.context
    run(this.reading())
  }

  get isInUse(): boolean {
    return this.groups.size + (this.tasks?.length ?? 0) > 0
  }

  whenReady(task: Task): void {
    if (this.tasks === undefined) task(undefined)
    else this.tasks.push(task)
  }

  /** Gives a reason in place of an end, if the member cannot be in the group. */
  admit(
    call: Extract<GroupCall, { action: 'attend' }>,
    attend: Attend,
    first: Report,
    end: MemberEnd,
  ): RootEnd | string {
    const title = titleOf(call.group, this.store.log.cell.domain)
    const group = this.groups.get(call.group) ?? this.found(call, attend.known)
    if (typeof group === 'string') return `${title} ${group}`
    const difference = differenceOf(group.founding, call)
    if (difference !== undefined) return `${title} has other terms: ${difference}; use those, or remove the group`
    return group.hasRoomFor(attend.member)
      ? group.admit(attend, first, end)
      : `${title} has its limit of ${MAX_MEMBERS} members`
  }

  change(call: Exclude<GroupCall, { action: 'attend' }>, signed: Batch, respond: Respond): void {
    const { context, store } = this
    const group = this.groups.get(call.group)
    // The same call may come again, after an answer that was lost.
    const id = shortHash(context.cryptography, nameOfBatch(signed))
    if (store.isRemoved({ group: call.group, id })) return store.write([], respond)
    if (group === undefined) return respond({ type: 'unserved' })
    if (call.action === 'remove') {
      const ids = [id, ...this.replace(group, `${titleOf(group.name, group.domain)} was removed`)]
      return store.write(
        ids.map((each) => ({ group: group.name, id: each })),
        respond,
      )
    }
    if (group.founding.id === id) return group.saver.whenSaved(respond)
    this.replace(group)
    const founding = foundingOf(id, { ...group.founding, sinceMs: call.sinceMs }, context.wallMs)
    this.start(group.name, founding, undefined).saver.whenSaved(respond)
  }

  list(respond: Respond): void {
    this.listings.add({ untilMs: this.context.nowMs + COUNT_PATIENCE_MS, respond })
    this.context.defer('passAnswerOn', this.answerListings)
  }

  tick(): void {
    for (const group of this.groups.values()) group.tick()
    // A holder that is back may have brought groups, or their removal.
    if (this.store.log.absorbedMs >= this.readMs && !this.isReading) run(this.reading())
  }

  close(reason?: string): void {
    this.isClosed = true
    for (const group of this.groups.values()) this.stop(group, reason)
    for (const task of this.tasks?.splice(0) ?? []) task({ reason })
    for (const listing of this.listings) if (this.listings.delete(listing)) listing.respond(RETRY_BUSY)
  }

  private readonly answerListings = (): void => {
    const { context, listings } = this
    for (const { source } of this.groups.values()) source.count()
    const groups = Array.from(this.groups.values(), (group) => group.figures())
    const isCounted = !groups.some(({ isCounting }) => isCounting)
    for (const listing of listings)
      if ((isCounted || context.nowMs >= listing.untilMs) && listings.delete(listing))
        listing.respond({ type: 'groups', groups })
    if (listings.size > 0) context.onceAfter('awaitBacklogs', COUNT_CHECK_MS, this.answerListings)
  }

  private *reading(): Steps {
    const { context, store } = this
    const isKnown = ({ group, id }: GroupKey): boolean =>
      this.groups.get(group)?.founding.id === id || this.replaced.get(group)?.includes(id) === true
    this.isReading = true
    for (const backoff = new Backoff(); !this.isClosed && !store.root.hasResigned;) {
      const answer = yield* wait<Answer>((done) =>
        store.root.survey({}, this.standing, (each) => context.defer('passAnswerOn', () => done(each))),
      )
      this.readMs = context.nowMs
      const stored = answer.type === 'surveyed' && store.isReadable ? yield* store.read(isKnown) : undefined
      if (answer.type === 'surveyed' && stored !== undefined) return this.takeUp(stored, answer.holdersAbsent)
      if (answer.type === 'refused') for (const task of this.tasks?.splice(0) ?? []) task(answer)
      yield* wait((done) => context.after('loadGroupsAgain', backoff.next(), done))
    }
  }

  private takeUp(stored: StoredGroup[], holdersAbsent: boolean): void {
    const { store, groups, tasks = [] } = this
    const { cell } = store.log
    if (this.isClosed) return
    Object.assign(this, { holdersAbsent, isReading: false, tasks: undefined })
    for (const group of groups.values())
      if (store.isRemoved({ group: group.name, id: group.founding.id })) this.stop(group)
    for (const { group: name, id, checkpoint } of stored) {
      const rival = groups.get(name)
      const isOver = store.isRemoved({ group: name, id }) || this.replaced.get(name)?.includes(id) === true
      if (isOver || rival?.founding.id === id || groupCell(cell.domain, name).id !== cell.id) continue
      if (rival !== undefined && !outranks(checkpoint.founding, rival.founding)) this.noteReplaced(name, id)
      else if (rival !== undefined || this.lackOfRoom() === undefined) {
        if (rival !== undefined) this.replace(rival)
        this.start(name, checkpoint.founding, checkpoint)
      }
    }
    for (const task of tasks) task(undefined)
  }

  /** A member that knew the group has outlived all its holders, and founds it again as it first was. */
  private found(call: Extract<GroupCall, { action: 'attend' }>, known: Founding | undefined): Group | string {
    const { context, store } = this
    const name = call.group
    const wasReplaced = known !== undefined && this.replaced.get(name)?.includes(known.id) === true
    if (wasReplaced || (known !== undefined && store.isRemoved({ group: name, id: known.id }))) return 'was removed'
    const lack = this.lackOfRoom()
    if (lack !== undefined) return lack
    const group = this.start(name, known ?? foundingOf(context.draw(), call, context.wallMs), known && {})
    if (known === undefined && this.holdersAbsent && this.standing() === 'lacking') group.onGap(GAPS.groupAbsent)
    return group
  }

  private lackOfRoom(): string | undefined {
    if (this.groups.size < MAX_GROUPS.cell && this.parts.usage.groups < MAX_GROUPS.peer) return undefined
    return `finds no room at ${this.context.peer}, which keeps ${MAX_GROUPS.cell} groups in a cell and ${MAX_GROUPS.peer} in all; remove some`
  }

  private start(name: string, founding: Founding, saved: ConstructorParameters<typeof Group>[4]): Group {
    const group = new Group({ ...this.parts, write: this.write }, this.store.log.cell.domain, name, founding, saved)
    this.groups.set(name, group)
    this.parts.usage.groups++
    return group
  }

  private stop(group: Group, refusal?: string): void {
    group.close(refusal)
    this.groups.delete(group.name)
    this.parts.usage.groups--
  }

  /** Gives the ids of all foundings of that name that are yet to be removed. */
  private replace(group: Group, refusal?: string): string[] {
    this.stop(group, refusal)
    return this.noteReplaced(group.name, group.founding.id)
  }

  private noteReplaced(name: string, id: string): string[] {
    for (const [group, ids] of this.replaced)
      if (ids.every((each) => this.store.isRemoved({ group, id: each }))) this.replaced.delete(group)
    const ids = [...(this.replaced.get(name) ?? []), id]
    this.replaced.set(name, ids)
    return ids
  }

  private readonly write: Write = ({ name: group, founding: { id } }, checkpoint, respond) => {
    const removals = (this.replaced.get(group) ?? []).map((each) => ({ group, id: each }))
    this.store.write([{ group, id, checkpoint }, ...removals], respond)
  }
}

function titleOf(group: string, domain: string): string {
  return printable(`the group ${JSON.stringify(group)} of ${domain}`)
}
