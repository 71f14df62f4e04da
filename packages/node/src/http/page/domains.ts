import type { DomainInfo } from '../../api/domain.js'
import type { ListedDomain } from '../dashboard/overview.js'
import type { DomainReport, Kept } from '../dashboard/reports.js'
import { type Child, html, show, userText } from './elements.js'
import { indented, membersOf } from './json-text.js'
import { count, counted, moment, size } from './quantities.js'
import type { State } from './state.js'

const fact = (name: string, ...value: Child[]): HTMLElement[] => [html('dt', {}, name), html('dd', {}, ...value)]

function historyOf({ events, bytes, oldest, newest }: DomainInfo): string {
  const span = oldest === undefined || newest === undefined ? '' : `, from ${moment(oldest)} to ${moment(newest)}`
  return `${counted(events, 'event')}, ${size(bytes)}${span}`
}

function retentionOf(schema: string): string {
  const history = JSON.parse(membersOf(schema).get('history') ?? '{}') as Record<string, string | string[]>
  const limits = Object.entries(history).map(([name, limit]) => `${name} ${String(limit)}`)
  return limits.join('; ') || "up to each holder's own limit"
}

function holdersOf({ replicas, lacking, unknown }: DomainInfo): Child[] {
  const lines = unknown.map(({ cell, reason }) =>
    html('p', { class: 'warning' }, `${cell} is not counted in full: ${reason}`),
  )
  for (const holders of new Set(lacking.map((each) => each.holders))) {
    const cells = lacking.filter((each) => each.holders === holders).map(({ cell }) => cell)
    lines.push(html('p', { class: 'error' }, `Only ${holders} of ${replicas} for ${cells.join(', ')}`))
  }
  return lines.length > 0 ? lines : [`${count(replicas)} for each cell, and none is missing`]
}

function groupsOf({ groups, groupCount }: Kept): Child {
  if (groups.length === 0) return 'none'
  const figures = (tag: string, ...texts: string[]): HTMLElement[] =>
    texts.map((text) => html(tag, { class: 'number' }, text))
  const head = [
    html('th', {}, 'group'),
    html('th', {}, 'filter'),
    ...figures('th', 'members', 'backlog', 'in hand', 'retries'),
  ]
  const rows = groups.map(({ name, filter, members, backlog, isCounting, inHand, retries }) =>
    html(
      'tr',
      {},
      html('td', {}, userText(name)),
      html('td', {}, userText(filter || 'every event')),
      ...figures('td', count(members), `${count(backlog)}${isCounting ? '+' : ''}`, count(inHand), count(retries)),
    ),
  )
  const left = groupCount - groups.length
  const caption = left > 0 ? [html('caption', {}, `${count(left)} more have a smaller backlog`)] : []
  const table = html('table', {}, ...caption, html('thead', {}, html('tr', {}, ...head)), html('tbody', {}, ...rows))
  return html('div', { class: 'scroller groups', tabindex: 0, role: 'group', 'aria-label': 'Groups' }, table)
}

function detailsOf({ schema, kept, fault, isPending }: DomainReport = { isPending: true }): Child[] {
  if (isPending) return [html('p', { class: 'empty' }, 'Asking the network.')]
  const facts =
    kept === undefined
      ? fact('History', fault === undefined ? 'none is kept' : html('p', { class: 'error' }, `Not known: ${fault}`))
      : [
          ...fact('History', historyOf(kept.info)),
          ...fact('Retention', retentionOf(schema ?? '{}')),
          ...fact('Holders', ...holdersOf(kept.info)),
          ...fact('Groups', groupsOf(kept)),
        ]
  const parts = [html('dl', { class: 'facts' }, ...facts)]
  if (schema === undefined) return parts
  return [...parts, html('details', {}, html('summary', {}, 'Schema'), html('pre', {}, indented(schema)))]
}

function domainItem({ name, version, report }: ListedDomain, isExpanded: boolean): HTMLElement {
  const toggle = { type: 'button', class: 'link', 'data-action': 'domain', 'data-value': name }
  const heading = html(
    'h3',
    {},
    html('button', { ...toggle, 'aria-expanded': String(isExpanded) }, userText(name)),
    html('small', {}, version === undefined ? 'no schema' : `schema version ${version}`),
  )
  return html('section', { 'data-key': name }, heading, ...(isExpanded ? detailsOf(report) : []))
}

export function showDomains({ overview, expanded = [] }: Pick<State, 'overview' | 'expanded'>): void {
  if (overview === undefined) return
  const { domains, totals } = overview
  show('domains-note', `${totals.domains > domains.length ? `${domains.length} of ` : ''}${count(totals.domains)}`)
  const items = domains.map((domain) => domainItem(domain, expanded.includes(domain.name)))
  show('domains', ...(items.length > 0 ? items : [html('p', { class: 'empty' }, 'This peer knows of none yet.')]))
}
