import { MAX_TIMER_MS } from '../../base/waiting.js'

/** `setTimeout` for a delay of any length. Gives the function that cancels it. */
export function after(delayMs: number, fire: () => void): () => void {
  let timer: NodeJS.Timeout
  const arm = (leftMs: number): void => {
    timer = leftMs > MAX_TIMER_MS ? setTimeout(arm, MAX_TIMER_MS, leftMs - MAX_TIMER_MS) : setTimeout(fire, leftMs)
  }
  arm(delayMs)
  return () => clearTimeout(timer)
}

/** Resolves after the delay, or as soon as the signal aborts. */
export function pause(delayMs: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve()
  return new Promise((resolve) => {
    const end = (): void => {
      cancel()
      signal.removeEventListener('abort', end)
      resolve()
    }
    const cancel = after(delayMs, end)
    signal.addEventListener('abort', end)
  })
}
