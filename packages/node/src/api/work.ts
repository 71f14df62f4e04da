import type { JsonObject } from '@siftcast/schema'
import type { Disposal } from './disposal.js'
import type { AbortOptions, Gap, SiftcastEvent } from './event.js'

export interface RequestOptions extends AbortOptions {
  /** Bytes that no filter reads. */
  payload?: Uint8Array | undefined
  /** How long to wait for the reply, an hour at most. @default 10000 */
  timeoutMs?: number | undefined
}

export interface ServeOptions extends AbortOptions {
  /** The most requests that the handler has at a time. Others go to another server, or wait. @default 1024 */
  maxPending?: number | undefined
}

export interface Reply {
  /** Aborts once nobody waits for the reply any more. */
  readonly signal: AbortSignal
  /** Set it to send bytes with the reply. */
  payload: Uint8Array | undefined
}

/** Gives the reply's data, as an object or its JSON text. Nothing stands for `{}`. */
export type RequestHandler<Data = JsonObject> = (event: SiftcastEvent<Data>, reply: Reply) => unknown

export interface Server extends Disposal {
  /** Resolves once it has closed, and rejects if the network has ended it. */
  readonly closed: Promise<void>
  /** Takes no more requests, and resolves once those in hand are answered or overdue. The signal gives them up. */
  close(options?: AbortOptions): Promise<void>
}

export interface ConsumeOptions extends AbortOptions {
  /** Members that give the same name share the jobs. */
  group: string
  /** Where a new group starts, as for `fetch`. Without it, from now. */
  since?: Date | number | string | undefined
  /** How long a job may be in the application's hands. @default the group's, or 30000 */
  ackTimeoutMs?: number | undefined
  /** @default the group's, or 5 */
  maxAttempts?: number | undefined
  /** The domain for jobs that have had all their attempts. If the group has none, they are reported in a warning. */
  deadLetter?: string | undefined
  /** The most jobs that this member has at a time. @default 1024 */
  maxPending?: number | undefined
  /** Called when jobs may have been missed. Without it, the loop throws a `GapError`. */
  onGap?: ((gap: Gap) => void) | undefined
}

export interface RetryOptions {
  /** @default 0 */
  delayMs?: number | undefined
}

/** Its calls resolve at once. The group hears of them within moments, and at the latest when the member closes. */
export interface Job<Data = JsonObject> extends SiftcastEvent<Data> {
  /** From 1. */
  readonly attempt: number
  /** It is done. */
  readonly ack: () => Promise<void>
  /** This attempt has failed, and any member may make the next. */
  readonly retry: (options?: RetryOptions) => Promise<void>
  /** Starts its `ackTimeoutMs` anew. */
  readonly extend: () => Promise<void>
}

/** One member of a group. Leaving its loop closes it, and so does `await using`. */
export interface Consumer<Data = JsonObject> extends AsyncIterable<Job<Data>>, Disposal {
  /** Gives back the jobs that are not acknowledged, and resolves once the group's holders have the rest. */
  close(options?: AbortOptions): Promise<void>
}

export interface GroupInfo {
  readonly name: string
  /** Its first 512 characters. */
  readonly filter: string
  readonly members: number
  /** The jobs that wait for a member, or for their next attempt. */
  readonly backlog: number
  /** The backlog is still being counted, and may be larger. */
  readonly isCounting: boolean
  /** The jobs that members have. */
  readonly inHand: number
  /** The attempts that have failed and led to another, since the group began or was reset. */
  readonly retries: number
}

export interface ResetGroupOptions extends AbortOptions {
  /** As for `fetch`. */
  since: Date | number | string
}
