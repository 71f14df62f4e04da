import { formatDuration } from '@siftcast/schema'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'
import type { Logs } from './logs.js'

const CHECK_MS = 20
/** The hand-over goes on while copies flow, but no longer than this after the last one, and this in all. */
const STALLED_MS = 3000
const MAX_MS = 60_000

/** A graceful stop: stop routing, let the new roots take the logs over, and say goodbye. */
export function handOver(context: Context, overlay: Overlay, logs: Logs, onDone: () => void): void {
  const wasFull = overlay.role === 'full' || overlay.demoted
  const startedMs = context.nowMs
  let progress = { atMs: startedMs, mark: '' }
  for (const keeper of logs.all()) keeper.resign()
  overlay.leave()

  const check = (): void => {
    const { nowMs, counters } = context
    const kept = logs.all().filter((keeper) => keeper.log.segments.length > 0 && !keeper.isStranded)
    const left = kept.length
    // On a slow link the last copies are sent long before they arrive, so their confirmations are progress too.
    const mark = [left, counters.copiesToHolder, kept.reduce((sum, keeper) => sum + keeper.copiesInFlight, 0)].join()
    if (mark !== progress.mark) progress = { atMs: nowMs, mark }
    const hasHeirs = overlay.view.size > 0 || overlay.links.all().some((link) => link.isPreparing)
    if (left > 0 && wasFull && hasHeirs) {
      const isStalled = nowMs - progress.atMs >= STALLED_MS
      if (!isStalled && nowMs - startedMs < MAX_MS) return context.after('checkHandOver', CHECK_MS, check)
      context.warn('handOver', unfinished(left, isStalled))
    }
    for (const link of overlay.links.all()) overlay.links.part(link, 'stopping')
    onDone()
  }
  context.defer('checkHandOver', check)
}

function unfinished(logs: number, isStalled: boolean): string {
  const cause = isStalled ? `stalled for ${formatDuration(STALLED_MS)}` : `took over ${formatDuration(MAX_MS)}`
  const remedy = 'let the other holders copy them before you stop another peer'
  return `the hand-over ${cause}, so the events in ${logs} of this peer's logs may be a holder short; ${remedy}`
}
