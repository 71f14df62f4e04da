import type { Feeds } from '../delivery/feeds.js'
import type { Batch } from '../model/batch.js'
import { groupCell, GROUPS_INDEX, type Cell } from '../model/cell.js'
import { groupCallIn, type GroupCall, type GroupFigures } from '../model/group.js'
import { lackOfHistory, mayPublish, ownerOf, strangerTo } from '../model/schema-record.js'
import type { Logs } from '../replica/logs.js'
import type { MemberEnd, RootEnd } from '../routing/channels.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Schemas } from '../schemas/schemas.js'
import { refusalOfLetter, type Letters } from '../service/letters.js'
import type { Question } from '../wire/messages.js'
import { GroupLog } from './group-log.js'
import { GroupRoot, type GroupRootParts } from './group-root.js'

type GroupQuestion = Extract<Question, { type: 'listGroups' | 'changeGroup' }>

/** The groups that this peer is the root of, and the checks on all who call on them. */
export class Groups {
  private readonly roots = new Map<string, GroupRoot>()
  private readonly parts: GroupRootParts

  constructor(
    private readonly context: Context,
    private readonly schemas: Schemas,
    private readonly logs: Logs,
    private readonly letters: Letters,
    feeds: Feeds,
  ) {
    this.parts = { context, feeds, usage: { bytes: 0, groups: 0 } }
  }

  get ledgerBytes(): number {
    return this.parts.usage.bytes
  }

  figures(): (GroupFigures & { domain: string })[] {
    return [...this.roots.values()].flatMap(({ groups }) =>
      Array.from(groups.values(), (group) => ({ domain: group.domain, ...group.figures() })),
    )
  }

  /** A member says nothing more until it is welcome. */
  readonly accept = (cell: Cell, member: MemberEnd, sponsor: string | undefined): RootEnd => {
    let admitted: RootEnd | undefined
    let isOpen = true
    const turnAway = (refusal: string | undefined): void => {
      if (refusal !== undefined) member.lease({ refusal })
      member.hangUp()
    }
    return {
      report: (report) => {
        const { attend } = report
        if (attend === undefined) return admitted?.report(report)
        this.withCall(cell, attend.call, sponsor, turnAway, (root, call) => {
          const outcome = isOpen && call.action === 'attend' ? root.admit(call, attend, report, member) : undefined
          if (typeof outcome === 'object') admitted = outcome
          else turnAway(outcome)
        })
      },
      hangUp: (memberLost) => {
        isOpen = false
        admitted?.hangUp(memberLost)
      },
    }
  }

  answer(cell: Cell, question: GroupQuestion, respond: Respond, sponsor: string | undefined): void {
    const fail = (reason: string | undefined): void =>
      respond(reason === undefined ? RETRY_BUSY : { type: 'refused', reason })
    if (question.type === 'listGroups') return this.withRoot(cell, sponsor, fail, (root) => root.list(respond))
    this.withCall(cell, question.call, sponsor, fail, (root, call) =>
      call.action === 'attend' ? fail('the call is no change of a group') : root.change(call, question.call, respond),
    )
  }

  onSchema(domain: string): void {
    const record = this.schemas.known.get(domain)
    const lack = lackOfHistory(domain, record, this.context.wallMs)
    for (const root of this.roots.values()) {
      if (root.store.log.cell.domain !== domain) continue
      if (lack !== undefined) this.close(root, lack.message)
      for (const group of root.groups.values()) {
        group.refuse(({ signer }) => (mayPublish(domain, record, signer) ? undefined : strangerTo(domain, signer)))
        group.source.rebind()
      }
    }
  }

  onSplit(reason: string): void {
    for (const { groups } of this.roots.values()) for (const group of groups.values()) group.onGap(reason)
  }

  /** Members must look for the new root at once, since it waits for them only so long. */
  reroute(): void {
    for (const root of this.roots.values()) if (root.store.root.hasResigned) this.close(root)
  }

  tick(): void {
    this.reroute()
    for (const { log, root } of this.logs.all())
      if (log.cell.index === GROUPS_INDEX && root !== undefined && log.segments.length > 0)
        this.rootOf(log.cell, undefined)
    for (const root of this.roots.values()) {
      // This keeps a log that has no entry yet from being dropped.
      if (root.isInUse) this.logs.keeperOf(root.store.log.cell, undefined)
      root.tick()
    }
  }

  stop(): void {
    for (const root of this.roots.values()) this.close(root)
  }

  private close(root: GroupRoot, reason?: string): void {
    this.roots.delete(root.store.log.cell.id)
    root.close(reason)
  }

  /** Gives a reason in its place, if there will be none. */
  private rootOf(cell: Cell, sponsor: string | undefined): GroupRoot | string | undefined {
    const { context, logs, roots } = this
    const lack = lackOfHistory(cell.domain, this.schemas.known.get(cell.domain), context.wallMs)
    if (lack !== undefined) return lack.message
    const keeper = logs.keeperOf(cell, sponsor)
    if (keeper === undefined) return logs.logLimit
    const { log, root } = keeper
    const known = roots.get(cell.id)
    if (known !== undefined && known.store.root === root) return known
    if (known !== undefined) this.close(known)
    if (root === undefined) return undefined
    const groupRoot = new GroupRoot(this.parts, new GroupLog(context, this.letters, log, root), () =>
      logs.standingOf(log),
    )
    roots.set(cell.id, groupRoot)
    return groupRoot
  }

  private withRoot(
    cell: Cell,
    sponsor: string | undefined,
    fail: (reason: string | undefined) => void,
    act: (root: GroupRoot) => void,
  ): void {
    const root = this.rootOf(cell, sponsor)
    if (typeof root === 'object')
      root.whenReady((obstacle) => (obstacle === undefined ? act(root) : fail(obstacle.reason)))
    else fail(root)
  }

  private withCall(
    cell: Cell,
    signed: Batch,
    sponsor: string | undefined,
    fail: (reason: string | undefined) => void,
    act: (root: GroupRoot, call: GroupCall) => void,
  ): void {
    const { domain } = cell
    const call = groupCallIn(signed.events[0]?.data)
    if (call === undefined || groupCell(domain, call.group).id !== cell.id)
      return fail('the call on the group is malformed')
    // An owner may just have added the caller, or removed it.
    if (ownerOf(domain) !== undefined && !this.schemas.watch(domain).current) return fail(undefined)
    this.withRoot(cell, sponsor, fail, (root) => {
      const refusal = refusalOfLetter(this.context, this.schemas.known, signed)
      if (refusal === undefined) act(root, call)
      else fail(refusal)
    })
  }
}
