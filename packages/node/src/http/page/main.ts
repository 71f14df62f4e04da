import type { Overview } from '../dashboard.js'
import { Rates } from './rates.js'
import { showAddresses, showHealth, showIdentity, showLinks, showState, showSubscriptions } from './summary.js'
import { showTrees } from './trees.js'
import { enableWatching, suggestDomains } from './watch.js'

const REFRESH_MS = 1000
const ANSWER_TIMEOUT_MS = 5000

const rates = new Rates()

async function fetchOverview(): Promise<Overview | undefined> {
  try {
    // The page's own URL may hold a password, which `fetch` refuses.
    const url = new URL('dashboard/overview', location.origin + location.pathname)
    const response = await fetch(url, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) })
    return response.ok ? ((await response.json()) as Overview) : undefined
  } catch {
    return undefined
  }
}

async function refresh(): Promise<void> {
  const overview = await fetchOverview()
  setTimeout(() => void refresh(), REFRESH_MS)
  document.body.classList.toggle('stale', overview === undefined)
  if (overview === undefined) return showState('No answer from the peer', 'error')
  for (const part of [showIdentity, showHealth, showTrees, showLinks, showSubscriptions, showAddresses]) part(overview)
  rates.show(overview)
  suggestDomains([
    ...new Set([...overview.domains.map(({ name }) => name), ...overview.trees.map(({ domain }) => domain)]),
  ])
}

enableWatching()
void refresh()
