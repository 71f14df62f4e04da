import { showDomains } from './domains.js'
import { onAction } from './elements.js'
import { enableDialog, showDialog } from './event-dialog.js'
import { scrollToFirstRow, showEvents } from './event-table.js'
import { showHealth } from './health.js'
import { followLink, linkedQuery, writeLink } from './link.js'
import { showNotices } from './notices.js'
import { showNewer, showOlder, togglePause } from './paging.js'
import { showAddresses, showLinks, showSubscriptions } from './peer-lists.js'
import { showPeerState } from './peer-state.js'
import { enablePlot, showPlot } from './plot.js'
import { keepRefreshing, refreshUntilAnswered, toggleDomain } from './polling.js'
import { showRates } from './rates.js'
import { onChange, state } from './state.js'
import { showTrees } from './trees.js'
import { enableForm, fillForm, showControls, suggestDomains } from './watch-form.js'
import { stopWatching } from './watching.js'

onChange(['overview', 'fault'], showPeerState)
onChange(['samples'], showRates)
onChange(['overview'], ({ overview }) => {
  if (overview === undefined) return
  for (const part of [showHealth, showTrees, showLinks, showSubscriptions, showAddresses, suggestDomains])
    part(overview)
})
onChange(['overview', 'expanded'], showDomains)
onChange(['overview', 'fault', 'attempt', 'watch', 'pause'], showControls)
onChange(['overview', 'attempt', 'watch', 'pause'], showNotices)
onChange(['watch', 'pause'], showEvents)
onChange(['watch', 'pause', 'plotted'], showPlot)
onChange(['opened', 'copyNote'], showDialog)
onChange(['attempt', 'watch', 'plotted'], writeLink)

enableForm()
enablePlot()
enableDialog()
onAction('stop', stopWatching)
onAction('pause', togglePause)
onAction('newer', showNewer)
onAction('older', () => void showOlder())
for (const action of ['newer', 'older']) onAction(action, scrollToFirstRow)
onAction('domain', toggleDomain)

function openLink(isReload: boolean): void {
  const query = linkedQuery()
  if (query === undefined) return
  fillForm(query)
  followLink(query, { isReload })
}

// Only an answer tells whether the peer knows a link's domain.
await refreshUntilAnswered()
const isIdle = state().attempt === undefined && state().watch === undefined
const [navigation] = performance.getEntriesByType('navigation')
if (isIdle) openLink(navigation instanceof PerformanceNavigationTiming && navigation.type === 'reload')
addEventListener('hashchange', () => openLink(false))
void keepRefreshing()
