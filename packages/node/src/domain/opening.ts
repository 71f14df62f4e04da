import { formatDuration } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import { clearTimeout, setTimeout } from 'unlimited-timeout'
import { NotAcknowledgedError } from '../api/errors.js'

type Waiter = (error: Error | undefined) => void

/** A domain's first contact with the network. With `waitForNetwork: false`, the application has the domain before that. */
export class Opening {
  isPending = true
  private failure: Error | undefined
  private readonly waiters = new Set<Waiter>()

  constructor(opened: Promise<unknown>) {
    opened.then(
      () => this.settle(undefined),
      (error: unknown) => this.settle(error as Error),
    )
  }

  throwIfFailed(): void {
    if (this.failure !== undefined) throw this.failure
  }

  /** Only while it is pending. Waiters are called in order, and before any later call finds the domain open. */
  whenOpen(timeoutMs: number, waiter: Waiter): () => void {
    const forget = (): void => {
      clearTimeout(timer)
      this.waiters.delete(finish)
    }
    const finish: Waiter = (error) => {
      forget()
      waiter(error)
    }
    const timer = setTimeout(() => {
      const message = `the peer reached no network within ${formatDuration(timeoutMs)}, and sent nothing; try again once it is online`
      finish(new NotAcknowledgedError(message))
    }, timeoutMs)
    this.waiters.add(finish)
    return forget
  }

  async wait(timeoutMs: number, signal: AbortSignal | undefined): Promise<void> {
    this.throwIfFailed()
    if (!this.isPending) return
    signal?.throwIfAborted()
    const { promise, resolve, reject } = Promise.withResolvers<undefined>()
    const forget = this.whenOpen(timeoutMs, (error) => (error === undefined ? resolve(undefined) : reject(error)))
    await raceSignal(promise, signal).finally(forget)
  }

  /** As `wait`, and gives how many milliseconds that took. */
  async timeWait(timeoutMs: number, signal: AbortSignal | undefined): Promise<number> {
    const startMs = this.isPending ? performance.now() : undefined
    await this.wait(timeoutMs, signal)
    return startMs === undefined ? 0 : Math.floor(performance.now() - startMs)
  }

  private settle(failure: Error | undefined): void {
    this.isPending = false
    this.failure = failure
    for (const waiter of this.waiters) waiter(failure)
  }
}
