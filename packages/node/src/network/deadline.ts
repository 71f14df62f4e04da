import { setMaxListeners } from '@libp2p/interface'
import { resolvesWithin } from '../base/waiting.js'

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
