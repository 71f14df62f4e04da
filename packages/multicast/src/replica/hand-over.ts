import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'
import type { Logs } from './logs.js'

const CHECK_MS = 20
/** The hand-over goes on while copies flow, but no longer than this after the last one, and this in all. */
const STALLED_MS = 3000
const MAX_MS = 60_000

/** A graceful stop: stop routing, let the new roots take the logs over, and say goodbye. */
export function handOver(context: Context, overlay: Overlay, logs: Logs, onDone: () => void): void {
  const wasFull = overlay.role === 'full'
  const startedMs = context.nowMs
  let progress = { atMs: startedMs, mark: -1 }
  for (const keeper of logs.all()) keeper.resign()
  overlay.leave()

  const check = (): void => {
    const { nowMs, counters } = context
    const left = logs.all().filter((keeper) => keeper.log.segments.length > 0).length
    const mark = counters.copiesToHolder - left
    if (mark !== progress.mark) progress = { atMs: nowMs, mark }
    const hasHope = wasFull && overlay.view.size > 0 && nowMs - progress.atMs < STALLED_MS && nowMs - startedMs < MAX_MS
    if (left > 0 && hasHope) return context.after('checkHandOver', CHECK_MS, check)
    for (const link of overlay.links.all()) overlay.links.part(link, 'stopping')
    onDone()
  }
  context.defer('checkHandOver', check)
}
