import type { BulkDomain } from '../api/internal.js'
import type { Consumer, Job } from '../api/work.js'
import { markHandled } from '../base/waiting.js'
import { Fifo } from './fifo.js'
import type { Offer } from './flights.js'
import { lowerQos, messageIn } from './message.js'
import { WRITE_BYTES } from './output.js'
import type { Qos } from './packets.js'

/** MQTT gives up on no message, and each connection that breaks with one in hand costs it an attempt. */
const MAX_ATTEMPTS = 1_000_000
const MAX_PENDING = 64

export interface ShareInit {
  domain: BulkDomain
  group: string
  filter: string
  qos: Qos
  /** There is a message for the client. */
  onOffer: () => void
  onGap: (reason: string) => void
  onFailure: (error: unknown) => void
}

/** A `$share/` subscription: a member of a group, which takes jobs only as fast as they are sent on. */
export class Share {
  qos: Qos
  /** Rejects if the group refuses it. */
  readonly joined: Promise<unknown>
  private readonly waiting = new Fifo<Offer>()
  private waitingBytes = 0
  private emptied: PromiseWithResolvers<undefined> | undefined
  private readonly closing = new AbortController()
  private consumer: Consumer | undefined

  constructor(private readonly init: ShareInit) {
    this.qos = init.qos
    this.joined = this.join()
    markHandled(this.joined)
  }

  next(): Offer | undefined {
    const offer = this.waiting.shift()
    if (this.waiting.length === 0) {
      this.waitingBytes = 0
      this.emptied?.resolve(undefined)
    }
    return offer
  }

  /** The jobs that the client has not acknowledged go back to the group. */
  close(): void {
    this.closing.abort()
    this.emptied?.resolve(undefined)
    if (this.consumer !== undefined) markHandled(this.consumer.close())
  }

  private async join(): Promise<void> {
    const { domain, filter, group, onGap, onFailure } = this.init
    const { signal } = this.closing
    const consumer = (this.consumer = await domain.consume(filter, {
      group,
      maxAttempts: MAX_ATTEMPTS,
      maxPending: MAX_PENDING,
      onGap: ({ reason }) => onGap(reason),
      signal,
    }))
    if (signal.aborted) return this.close()
    this.work(consumer).catch(onFailure)
  }

  private async work(consumer: Consumer): Promise<void> {
    for await (const job of consumer) {
      this.take(job)
      if (this.waitingBytes < WRITE_BYTES || this.closing.signal.aborted) continue
      await (this.emptied = Promise.withResolvers()).promise
    }
  }

  private take(job: Job): void {
    const { ack } = job
    const onDone = (): void => markHandled(ack())
    const message = messageIn(job)
    if (message === undefined) return onDone()
    this.waiting.push({ message, qos: lowerQos(message.qos, this.qos), isRetained: false, onDone })
    this.waitingBytes += message.weight
    // After the turn, so that the jobs which came together share a write.
    if (this.waiting.length === 1) setImmediate(this.init.onOffer)
  }
}
