import type { Filter } from '@siftcast/schema'
import type { Cell } from '../model/cell.js'
import type { Respond } from '../routing/requests.js'
import type { Branch } from '../tree/branch.js'
import type { Invocation } from '../wire/messages.js'

export interface ServerOwner {
  onRequest: (server: Server, invocation: Invocation, respond: Respond) => void
  onInForce: (server: Server) => void
  onRefused: (server: Server, limit: string) => void
}

export interface ServerInit {
  readonly server: number
  /** As the user gave it. */
  readonly filter: Filter
  readonly maxPending: number
}

/** One `serve` call of the application, as a branch of its domain's tree of servers. */
export class Server implements Branch {
  readonly congested = false
  /** The filter, bound to the schema. */
  want: Filter | undefined
  isInForce = false
  /** The requests that the application has yet to answer, late ones too. */
  pending = 0

  constructor(
    private readonly owner: ServerOwner,
    readonly cell: Cell,
    readonly init: ServerInit,
    readonly startedMs: number,
  ) {}

  take(invocation: Invocation, respond: Respond): void {
    this.owner.onRequest(this, invocation, respond)
  }

  onJoined(): void {
    if (!this.isInForce) this.owner.onInForce(this)
    this.isInForce = true
  }

  onSpan(): void {
    // This tree has no log.
  }

  onRefused(limit: string): void {
    if (!this.isInForce) this.owner.onRefused(this, limit)
  }
}
