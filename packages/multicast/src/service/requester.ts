import { formatBytes, formatDuration } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import type { Batch } from '../model/batch.js'
import { serversCell } from '../model/cell.js'
import type { NewEvent } from '../model/event.js'
import { mayHavePublished, mayPublish, strangerTo, type KnownSchemas } from '../model/schema-record.js'
import { sizeOfBatchQuestion, type Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure, SignedEvent } from '../runtime/effects.js'
import type { Answer } from '../wire/messages.js'
import { eventIn, idOf, type Letters } from './letters.js'

interface Call {
  readonly number: number
  readonly batch: Batch
  readonly timeoutMs: number
  readonly deadlineMs: number
  readonly backoff: Backoff
  /** Why it is waiting to be sent again, if it is. */
  delayedBy: 'busy' | 'route' | undefined
}

type Outcome = { event: SignedEvent } | { failure: Failure }

const failure = (kind: Failure['kind'], message: string): Outcome => ({ failure: { kind, message } })

/** This peer's requests. One is sent again only on the word that no server has taken it. */
export class Requester {
  private readonly calls = new Map<number, Call>()
  private bytes = 0
  /** One timer serves all deadlines, since timers cannot be cancelled. */
  private checkMs = Infinity

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly requests: Requests,
    private readonly letters: Letters,
  ) {}

  request(number: number, domain: string, event: NewEvent, timeoutMs: number): void {
    const { context } = this
    const record = this.schemas.get(domain)
    const batch = this.letters.sign('request', { domain, schemaVersion: record?.schema.version ?? 0 }, event)
    const deadlineMs = context.nowMs + timeoutMs
    const call: Call = { number, batch, timeoutMs, deadlineMs, backoff: new Backoff(), delayedBy: undefined }
    this.calls.set(number, call)
    this.bytes += sizeOfBatchQuestion(batch)
    const { maxRequestBytesPerPeer } = context.settings
    if (!mayPublish(domain, record, context.signer))
      return this.finish(call, failure('refused', strangerTo(domain, context.signer)))
    if (this.bytes > maxRequestBytesPerPeer) {
      const message = `the unanswered requests are at their limit of ${formatBytes(maxRequestBytesPerPeer)}; await some before making more`
      return this.finish(call, failure('queueFull', message))
    }
    this.checkAt(deadlineMs)
    this.send(call)
  }

  abandon(number: number): void {
    const call = this.calls.get(number)
    if (call !== undefined) this.finish(call, failure('stopped', 'the request was given up'))
  }

  stop(stopped: Failure): void {
    for (const call of this.calls.values()) this.finish(call, { failure: stopped })
  }

  private send(call: Call): void {
    const { batch } = call
    const timeoutMs = Math.ceil(call.deadlineMs - this.context.nowMs)
    if (!this.calls.has(call.number) || timeoutMs <= 0) return
    call.delayedBy = undefined
    const invocation = { type: 'invoke', batch, timeoutMs, descending: false } as const
    this.requests.ask(serversCell(batch.header.domain), invocation, (answer) => {
      if (answer.type !== 'retry') return this.finish(call, this.outcomeOf(call, answer))
      call.delayedBy = answer.cause === 'busy' ? 'busy' : 'route'
      this.context.after('requestAgain', call.backoff.next(), () => this.send(call))
    })
  }

  private outcomeOf({ batch: request }: Call, answer: Answer): Outcome {
    const { domain } = request.header
    if (answer.type === 'unserved') return noResponder(domain)
    if (answer.type === 'refused') return failure('refused', answer.reason)
    if (answer.type !== 'replied' || !this.isReplyTo(request, answer.batch))
      return failure('timeout', 'the request or its reply was lost on the way; a server may have acted on it')
    const { header } = answer.batch
    if (!mayHavePublished(this.schemas.get(domain), header)) {
      this.context.counters.unauthorised++
      return failure('refused', `the reply was dropped: ${strangerTo(domain, header.publisher)}`)
    }
    const event = eventIn(answer.batch)
    if (event !== undefined && header.failed !== true) return { event }
    const { message } = event?.data ?? {}
    return failure('remote', `the server failed: ${typeof message === 'string' ? message : 'its reply is no event'}`)
  }

  private isReplyTo(request: Batch, { header }: Batch): boolean {
    return header.domain === request.header.domain && header.inReplyTo === idOf(request)
  }

  private checkAt(deadlineMs: number): void {
    if (deadlineMs >= this.checkMs) return
    this.checkMs = deadlineMs
    this.context.timers.add('expireRequests', deadlineMs, () => this.checkMs === deadlineMs && this.expire())
  }

  private expire(): void {
    let nextMs = (this.checkMs = Infinity)
    for (const call of this.calls.values()) {
      if (call.deadlineMs <= this.context.nowMs) this.finish(call, lateOutcomeOf(call))
      else nextMs = Math.min(nextMs, call.deadlineMs)
    }
    this.checkAt(nextMs)
  }

  private finish({ number, batch }: Call, outcome: Outcome): void {
    if (!this.calls.delete(number)) return
    this.bytes -= sizeOfBatchQuestion(batch)
    this.context.emit({ type: 'replied', call: number, ...outcome })
  }
}

function noResponder(domain: string): Outcome {
  return failure(
    'noResponder',
    `no server of ${domain} in reach has a filter that matches; start one, or check the request`,
  )
}

function lateOutcomeOf({ batch, timeoutMs, delayedBy }: Call): Outcome {
  if (delayedBy === 'route') return noResponder(batch.header.domain)
  const cause = delayedBy === 'busy' ? 'the servers, or the ways to them, were busy' : 'a server may still act on it'
  return failure('timeout', `the request had no reply within ${formatDuration(timeoutMs)}; ${cause}`)
}
