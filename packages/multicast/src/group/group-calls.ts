import { formatDuration, printable } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { cellsOf, groupCell, GROUPS_INDEX, type Cell } from '../model/cell.js'
import type { GroupFigures } from '../model/group.js'
import { lackOfHistory, type KnownSchemas } from '../model/schema-record.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'
import type { Letters } from '../service/letters.js'
import type { Question } from '../wire/messages.js'

interface Call {
  readonly input: Extract<Input, { type: 'askGroups' }>
  readonly askedMs: number
  readonly groups: GroupFigures[]
  unanswered: number
}

/** The application's calls to list, reset or remove groups. */
export class GroupCalls {
  private readonly calls = new Set<Call>()

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly requests: Requests,
    private readonly letters: Letters,
  ) {}

  add(input: Call['input']): void {
    const { domain, change } = input
    const cells = change === undefined ? cellsOf(domain, GROUPS_INDEX) : [groupCell(domain, change.group)]
    const call: Call = { input, askedMs: this.context.nowMs, groups: [], unanswered: cells.length }
    this.calls.add(call)
    const lack = lackOfHistory(domain, this.schemas.get(domain), this.context.wallMs)
    if (lack !== undefined) return this.finish(call, lack)
    const question: Question = change
      ? { type: 'changeGroup', call: this.letters.signCall(domain, change) }
      : { type: 'listGroups' }
    for (const cell of cells) this.ask(call, cell, question, new Backoff())
  }

  tick(): void {
    const { nowMs, settings } = this.context
    const message = `a root of the groups did not answer within ${formatDuration(settings.acknowledgeTimeoutMs)}; check that the network is up`
    for (const call of this.calls)
      if (nowMs - call.askedMs >= settings.acknowledgeTimeoutMs) this.finish(call, { kind: 'unanswered', message })
  }

  stop(failure: Failure): void {
    for (const call of this.calls) this.finish(call, failure)
  }

  private ask(call: Call, cell: Cell, question: Question, backoff: Backoff): void {
    if (!this.calls.has(call)) return
    this.requests.ask(cell, question, (answer) => {
      if (answer.type === 'refused') return this.finish(call, { kind: 'refused', message: answer.reason })
      if (answer.type === 'unserved') {
        const message = printable(`${cell.domain} has no group ${JSON.stringify(call.input.change?.group)}`)
        return this.finish(call, { kind: 'noGroup', message })
      }
      if (answer.type !== 'groups' && answer.type !== 'held')
        return this.context.after('changeGroupAgain', backoff.next(), () => this.ask(call, cell, question, backoff))
      if (answer.type === 'groups') call.groups.push(...answer.groups)
      if (--call.unanswered === 0) this.finish(call)
    })
  }

  private finish(call: Call, failure?: Failure): void {
    const groups = call.groups.toSorted((a, b) => (a.name < b.name ? -1 : 1))
    if (this.calls.delete(call)) this.context.emit({ type: 'groups', call: call.input.call, groups, failure })
  }
}
