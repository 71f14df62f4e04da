import type { Overview } from '../dashboard/overview.js'
import { html, show } from './elements.js'
import { count, counted, measure, size } from './quantities.js'

export function showHealth(overview: Overview): void {
  const { totals, counters, recoveryWindowMs, queuedBytes, copiesPerSecond, maxCopiesPerSecond } = overview
  const share = copiesPerSecond / maxCopiesPerSecond
  const item = (name: string, value: string, isAmiss = false): HTMLElement =>
    html('div', {}, html('dt', {}, name), html('dd', { class: isAmiss ? 'error' : '' }, value))
  show(
    'health',
    item('Lag', counted(totals.lag, 'entry', 'entries')),
    item('Gaps', count(counters.gaps), counters.gaps > 0),
    item('Recovery window', `${measure(recoveryWindowMs / 1000)} s`),
    item('Load', `${count(Math.round(100 * share))}% of capacity`, share > 1),
    item('Repairs', count(counters.repairs)),
    item('Held in logs', size(totals.logBytes)),
    item('Unacknowledged', size(queuedBytes)),
  )
}
