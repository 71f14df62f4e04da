import type { Overview } from '../dashboard.js'
import { asPeer, find, html, shortId, show, type Child } from './elements.js'
import { count, counted, measure, size } from './quantities.js'

export function showState(text: string, tone: 'good' | 'warning' | 'error'): void {
  show('state', text)
  find('state', HTMLElement).className = `badge ${tone}`
}

export function showIdentity({ peer, full, ready, online }: Overview): void {
  if (ready && online) showState('Online', 'good')
  else showState(ready ? 'Offline' : 'Joining', 'warning')
  show('identity', full ? 'Full peer ' : 'Light peer ', html('code', {}, peer))
  document.title = `siftcast · ${shortId(peer)}`
}

export function showHealth({ totals, counters, recoveryWindowMs, queuedBytes }: Overview): void {
  const item = (name: string, value: string, meaning: string, isAmiss = false): HTMLElement =>
    html('div', { title: meaning }, html('dt', {}, name), html('dd', { class: isAmiss ? 'error' : '' }, value))
  show(
    'health',
    item('Lag', counted(totals.lag, 'entry', 'entries'), 'Log entries that subscriptions have yet to read'),
    item('Gaps', count(counters.gaps), 'Notices that a subscription may have missed events', counters.gaps > 0),
    item('Recovery window', `${measure(recoveryWindowMs / 1000)} s`, 'How long a fault may last with nothing lost'),
    item('Repairs', count(counters.repairs), 'Times that a tree joined again elsewhere'),
    item('Held in logs', size(totals.logBytes), 'Events kept for repairs and as history'),
    item('Unacknowledged', size(queuedBytes), 'Events published here that their holders have not confirmed'),
  )
}

function showList(id: string, items: Child[][], whenEmpty: string): void {
  const rows = items.map((children) => html('li', {}, ...children))
  show(id, ...(rows.length > 0 ? rows : [html('li', { class: 'empty' }, whenEmpty)]))
}

export function showLinks({ links, unreachable, nodeCounters: { bytesRelayed } }: Overview): void {
  const full = links.filter((link) => link.full).length
  const relayed = bytesRelayed > 0 ? `; ${size(bytesRelayed)} relayed for others` : ''
  show('links-note', `${count(full)} full, ${count(links.length - full)} light${relayed}`)
  const name = (peer: string, isFull: boolean): HTMLElement =>
    asPeer(html('span', { title: peer }, shortId(peer)), peer, isFull)
  const missing = unreachable.map((peer) => [
    name(peer, true),
    html('small', { class: 'error', title: 'It lives, and neither a dial nor a relay reaches it' }, 'unreachable'),
  ])
  const items = links
    .toSorted((a, b) => Number(b.full) - Number(a.full) || shortId(a.peer).localeCompare(shortId(b.peer)))
    .map(({ peer, full, neighbour, relay, addresses }) => {
      const kind = full ? (neighbour ? 'full' : 'full, not used for routes') : 'light'
      return [
        name(peer, full),
        html('small', {}, relay === undefined ? kind : `${kind}, through ${shortId(relay)}`),
        ...addresses.slice(0, 1).map((address) => html('code', { title: addresses.join('\n') }, address)),
      ]
    })
  showList('links', [...missing, ...items], 'No other peer is connected.')
}

export function showSubscriptions({ subscriptions, totals }: Overview): void {
  const isCut = totals.subscriptions > subscriptions.length
  const note = `${isCut ? `the ${subscriptions.length} that lag most, of ` : ''}${count(totals.subscriptions)}`
  show('subscriptions-note', note)
  const items = subscriptions.map(({ domain, filter, lag, queuedBytes }) => [
    html('span', {}, domain),
    html('small', { class: lag > 0 ? 'warning' : '' }, `lag ${count(lag)}, ${size(queuedBytes)} unread`),
    html('code', {}, filter || 'every event'),
  ])
  showList('subscriptions', items, 'This peer has none of its own.')
}

export function showAddresses({ addresses }: Overview): void {
  const items = addresses.map((address) => [html('code', {}, address)])
  showList('addresses', items, 'This peer does not listen.')
}
