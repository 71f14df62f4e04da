import type { AbortOptions } from '../api/domain.js'
import { ASYNC_DISPOSE } from '../base/async-dispose.js'
import { markHandled } from '../base/waiting.js'

/** What a group's member and a server have in common: the core accepts each, and each finishes its work as it closes. */
export abstract class WorkHandle {
  readonly #accepted = Promise.withResolvers<undefined>()

  constructor() {
    markHandled(this.#accepted.promise)
  }

  abstract close(options?: AbortOptions): Promise<void>

  started(): Promise<void> {
    return this.#accepted.promise
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close()
  }

  /** For a peer that stops. */
  async interrupt(error: Error, signal: AbortSignal): Promise<void> {
    this.failStart(error)
    await this.close({ signal })
  }

  protected start(): void {
    this.#accepted.resolve(undefined)
  }

  /** This does nothing once it has started. */
  protected failStart(error: Error): void {
    this.#accepted.reject(error)
  }
}
