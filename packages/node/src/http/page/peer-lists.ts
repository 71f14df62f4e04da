import type { Overview } from '../dashboard/overview.js'
import { asPeer, html, shortId, show, userText, type Child } from './elements.js'
import { count, size } from './quantities.js'

function showList(id: string, items: Child[][], whenEmpty: string): void {
  const rows = items.map((children) => html('li', {}, ...children))
  show(id, ...(rows.length > 0 ? rows : [html('li', { class: 'empty' }, whenEmpty)]))
}

/** It opens to the whole id, and what else there is to say. */
function peerItem(peer: string, isFull: boolean, note: HTMLElement, lines: Child[]): Child[] {
  const summary = html('summary', {}, asPeer(html('span', {}, shortId(peer)), peer, isFull), note)
  return [html('details', { 'data-key': peer }, summary, html('code', {}, peer), ...lines)]
}

export function showLinks({ links, unreachable, nodeCounters: { bytesRelayed } }: Overview): void {
  const full = links.filter((link) => link.full).length
  const relayed = bytesRelayed > 0 ? `; ${size(bytesRelayed)} relayed for others` : ''
  show('links-note', `${count(full)} full, ${count(links.length - full)} light${relayed}`)
  const missing = unreachable.map((peer) =>
    peerItem(peer, true, html('small', { class: 'error' }, 'unreachable'), [
      html('p', {}, 'It lives, and neither a dial nor a relay reaches it.'),
    ]),
  )
  const items = links
    .toSorted((a, b) => Number(b.full) - Number(a.full) || shortId(a.peer).localeCompare(shortId(b.peer)))
    .map(({ peer, full, neighbour, relay, addresses }) => {
      const kind = full ? (neighbour ? 'full' : 'full, not used for routes') : 'light'
      const note = html('small', {}, relay === undefined ? kind : `${kind}, through ${shortId(relay)}`)
      const lines = addresses.map((address) => html('code', {}, address))
      if (relay !== undefined) lines.push(html('p', {}, 'Relayed by ', html('code', {}, relay)))
      return peerItem(peer, full, note, lines)
    })
  showList('links', [...missing, ...items], 'No other peer is connected.')
}

export function showSubscriptions({ subscriptions, totals }: Overview): void {
  const isCut = totals.subscriptions > subscriptions.length
  const note = `${isCut ? `the ${subscriptions.length} that lag most, of ` : ''}${count(totals.subscriptions)}`
  show('subscriptions-note', note)
  const items = subscriptions.map(({ domain, filter, lag, queuedBytes }) => [
    userText(domain),
    html('small', { class: lag > 0 ? 'warning' : '' }, `lag ${count(lag)}, ${size(queuedBytes)} unread`),
    html('code', {}, filter || 'every event'),
  ])
  showList('subscriptions', items, 'This peer has none of its own.')
}

export function showAddresses({ addresses }: Overview): void {
  const items = addresses.map((address) => [html('code', {}, address)])
  showList('addresses', items, 'This peer does not listen.')
}
