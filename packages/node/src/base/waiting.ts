import pTimeout from 'p-timeout'

/** The longest delay that `setTimeout` takes; it fires at once for a longer one. */
export const MAX_TIMER_MS = 2 ** 31 - 1

/** Whether `promise` resolved in time. It rejects with the reason of `signal`, and leaves no timer behind. */
export function resolvesWithin(promise: Promise<unknown>, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
  const resolved = promise.then(() => true)
  return pTimeout(resolved, { milliseconds: Math.min(timeoutMs, MAX_TIMER_MS), fallback: () => false, signal })
}

/** Keeps a rejection that is reported elsewhere from also ending the process. */
export function markHandled(promise: Promise<unknown>): void {
  promise.catch(() => undefined)
}
