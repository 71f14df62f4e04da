import { lackOfHistory } from '../model/schema-record.js'
import type { Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'
import { Member, type MemberParts } from './member.js'

/** The application's members of groups. */
export class Members {
  private readonly members = new Map<number, Member>()

  constructor(private readonly parts: MemberParts) {}

  get(id: number): Member | undefined {
    const member = this.members.get(id)
    return member?.hasLeft === false ? member : undefined
  }

  add(init: Extract<Input, { type: 'consume' }>): void {
    const failure = this.lackOfHistory(init.domain)
    if (failure === undefined) this.members.set(init.member, new Member(this.parts, init))
    else this.parts.context.emit({ type: 'left', member: init.member, failure })
  }

  onSchema(domain: string): void {
    const failure = this.lackOfHistory(domain)
    for (const member of this.members.values()) {
      if (member.init.domain !== domain) continue
      if (failure === undefined) member.rebind()
      else member.end(failure)
    }
  }

  tick(): void {
    for (const [id, member] of this.members) {
      if (member.hasLeft) this.members.delete(id)
      else member.tick()
    }
  }

  stop(failure: Failure): void {
    for (const member of this.members.values()) member.end(failure)
  }

  private lackOfHistory(domain: string): Failure | undefined {
    return lackOfHistory(domain, this.parts.schemas.get(domain), this.parts.context.wallMs)
  }
}
