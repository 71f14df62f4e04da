import type { Overview } from '../dashboard/overview.js'
import { find, html, show } from './elements.js'
import { hasOlder, pagesOf } from './paging.js'
import { peerStateOf } from './peer-state.js'
import { count, counted } from './quantities.js'
import { MODES, type Query, type State, type Watch } from './state.js'
import { startWatching } from './watching.js'

const domainInput = find('domain', HTMLInputElement)
const filterInput = find('filter', HTMLInputElement)
const modeInput = find('mode', HTMLSelectElement)
const sinceInput = find('since', HTMLInputElement)

type Shown = Pick<State, 'overview' | 'fault' | 'attempt' | 'watch' | 'pause'>

function showSinceField(): void {
  find('since-field', HTMLElement).hidden = modeInput.value !== 'since'
}

export function enableForm(): void {
  showSinceField()
  modeInput.addEventListener('change', showSinceField)
  find('watch-form', HTMLFormElement).addEventListener('submit', (event) => {
    event.preventDefault()
    const mode = MODES.find((each) => each === modeInput.value) ?? 'recent'
    startWatching({ domain: domainInput.value.trim(), filter: filterInput.value, mode, since: sinceInput.value.trim() })
  })
}

export function fillForm({ domain, filter, mode, since }: Query): void {
  domainInput.value = domain
  filterInput.value = filter
  modeInput.value = mode
  sinceInput.value = since
  showSinceField()
}

/** Offers the domains that the peer knows, and fills in the first until the user edits the field. */
export function suggestDomains({ domains }: Overview): void {
  show('domain-names', ...domains.map(({ name }) => html('option', { value: name })))
  if (domainInput.defaultValue === '' && document.activeElement !== domainInput)
    domainInput.defaultValue = domains[0]?.name ?? ''
}

/** It is called live only while events could come. */
function phaseOf({ phase, isUnknown }: Watch, shown: Shown): string {
  if (phase !== 'live') return phase
  if (shown.fault !== undefined) return 'waiting for the peer'
  if (peerStateOf(shown).label === 'Offline') return 'waiting for the network'
  return isUnknown ? 'unknown domain' : 'live'
}

function summaryOf(shown: Shown): string {
  const { attempt, watch, pause } = shown
  if (attempt?.phase === 'starting') return 'subscribing'
  if (watch === undefined) return ''
  const isView = watch.query.mode === 'view'
  const parts = [phaseOf(watch, shown), counted(watch.total, isView ? 'value' : 'event')]
  if (pause !== undefined) parts.push(isView ? 'paused' : `paused, ${count(watch.total - pause.total)} new`)
  return parts.join(' · ')
}

export function showControls(shown: Shown): void {
  const { attempt, watch, pause } = shown
  const pages = pagesOf(shown)
  // A button that became `disabled` would lose the keyboard's focus.
  const enable = (id: string, isEnabled: boolean): void =>
    find(id, HTMLButtonElement).setAttribute('aria-disabled', String(!isEnabled))
  enable('stop', attempt?.phase === 'starting' || (watch !== undefined && watch.phase !== 'stopped'))
  enable('newer', pause !== undefined && pause.offset > 0)
  enable('older', pages !== undefined && !pages.isLoading && hasOlder(pages))
  find('results', HTMLElement).hidden = watch === undefined
  show('pause', pause === undefined ? 'Pause' : 'Resume')
  show('watch-state', summaryOf(shown))
  const code = attempt?.fault?.code
  filterInput.setAttribute('aria-invalid', String(code === 'ERR_FILTER'))
  domainInput.setAttribute('aria-invalid', String(code === 'ERR_SCHEMA'))
  sinceInput.setAttribute('aria-invalid', String(code === 'ERR_USAGE'))
}
