/** The longest delay that `setTimeout` takes; it fires at once for a longer one. */
export const MAX_TIMER_MS = 2 ** 31 - 1

/** Settles as `promise` does, unless the signal aborts first. The work behind the promise goes on. */
export function abortable<Result>(promise: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (signal === undefined) return promise
  const { promise: aborted, reject } = Promise.withResolvers<never>()
  const onAbort = (): void => reject(signal.reason)
  if (signal.aborted) onAbort()
  else signal.addEventListener('abort', onAbort)
  return Promise.race([promise, aborted]).finally(() => signal.removeEventListener('abort', onAbort))
}

/** Whether `promise` resolved in time. It leaves no timer behind. */
export async function resolvesWithin(promise: Promise<unknown>, timeoutMs: number): Promise<boolean> {
  const { promise: expired, resolve } = Promise.withResolvers<boolean>()
  const timer = setTimeout(resolve, Math.min(timeoutMs, MAX_TIMER_MS), false)
  try {
    return await Promise.race([promise.then(() => true), expired])
  } finally {
    clearTimeout(timer)
  }
}

/** Keeps a rejection that is reported elsewhere from also ending the process. */
export function markHandled(promise: Promise<unknown>): void {
  promise.catch(() => undefined)
}
