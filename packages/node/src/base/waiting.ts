import { setMaxListeners } from '@libp2p/interface'
import pTimeout from 'p-timeout'

/** The longest delay that `setTimeout` takes; it fires at once for a longer one. */
const MAX_TIMER_MS = 2 ** 31 - 1

/** Whether `promise` resolved in time. It rejects with the reason of `signal`, and leaves no timer behind. */
export function resolvesWithin(promise: Promise<unknown>, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
  const resolved = promise.then(() => true)
  return pTimeout(resolved, { milliseconds: Math.min(timeoutMs, MAX_TIMER_MS), fallback: () => false, signal })
}

/** Keeps a rejection that is reported elsewhere from also ending the process. */
export function markHandled(promise: Promise<unknown>): void {
  promise.catch(() => undefined)
}

/**
 * Gives `work` a signal that aborts when the time is up or `stopped` aborts. Unlike `AbortSignal.timeout`, it never
 * aborts what the work has already handed back.
 */
export async function withDeadline<Result>(
  timeoutMs: number,
  stopped: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController()
  setMaxListeners(Infinity, controller.signal, stopped)
  if (stopped.aborted) controller.abort()
  const result = work(controller.signal)
  if (!(await resolvesWithin(result, timeoutMs, stopped).catch(() => false))) controller.abort()
  return result
}

/** As `Promise.all`, but a failure is thrown only once nothing is running any more. */
export async function allFinished(work: readonly (Promise<unknown> | undefined)[]): Promise<void> {
  for (const result of await Promise.allSettled(work.filter((each) => each !== undefined))) {
    if (result.status === 'rejected') throw result.reason
  }
}

/** Runs a few operations at once, and the others in the order in which they came. */
export class Limiter {
  private readonly waiting: (() => void)[] = []

  constructor(private free: number) {}

  async run<Result>(operation: () => Promise<Result>): Promise<Result> {
    if (this.free-- <= 0) await new Promise<void>((resolve) => this.waiting.push(resolve))
    try {
      return await operation()
    } finally {
      this.free++
      this.waiting.shift()?.()
    }
  }
}
