import { type Child, find, html, shortId, show, userText } from './elements.js'
import { isNumber } from './json-text.js'
import { pagesOf } from './paging.js'
import { base64Bytes, count, moment, size } from './quantities.js'
import { type EventRow, eventsIn, PAGE_ROWS, type Row } from './rows.js'
import type { Pause, State, Watch } from './state.js'

const MAX_COLUMNS = 40
const MAX_CELL_CHARS = 100

interface Column {
  name: string
  class: string
}

const shortened = (text: string): string => (text.length > MAX_CELL_CHARS ? `${text.slice(0, MAX_CELL_CHARS)}…` : text)

const cellText = (json = ''): string => shortened(json.startsWith('"') ? (JSON.parse(json) as string) : json)

function extrasOf({ envelope: { payload, attachment } }: EventRow): string {
  const extras = payload === null ? [] : [`payload ${size(base64Bytes(payload))}`]
  if (attachment !== undefined) extras.push(`attachment ${size(attachment.size)}`)
  return extras.join(', ')
}

function tableRow(row: Row, columns: Column[]): HTMLElement {
  if (row.kind === 'gap') {
    const cell = html('td', { colspan: columns.length + 2, class: 'warning' }, `Gap: ${row.reason}`)
    return html('tr', { 'data-key': row.key, class: 'gap' }, cell)
  }
  return html(
    'tr',
    { 'data-key': row.key, 'data-action': 'open', 'data-value': row.key },
    html('td', {}, html('button', { type: 'button', class: 'link', 'aria-haspopup': 'dialog' }, moment(row.time))),
    ...columns.map((column) => html('td', { class: column.class }, userText(cellText(row.members.get(column.name))))),
    html('td', { class: 'meta' }, [shortId(row.envelope.publisher), extrasOf(row)].filter(Boolean).join(' · ')),
  )
}

/** A column for each attribute that one of the rows has. */
function table(rows: Row[]): HTMLElement {
  const events = eventsIn(rows)
  const names = [...new Set(events.toReversed().flatMap(({ members }) => [...members.keys()]))]
  const columns = names.slice(0, MAX_COLUMNS).map((name) => {
    return { name, class: events.every(({ members }) => isNumber(members.get(name) ?? '0')) ? 'number' : '' }
  })
  const head = html(
    'tr',
    {},
    html('th', { class: 'meta' }, 'published'),
    ...columns.map((column) => html('th', { class: column.class }, userText(shortened(column.name) || '""'))),
    html('th', { class: 'meta' }, 'by'),
  )
  const left = names.length - columns.length
  const caption = left > 0 ? [html('caption', { class: 'meta' }, `Open a row for ${count(left)} more attributes`)] : []
  return html(
    'table',
    {},
    ...caption,
    html('thead', {}, head),
    html('tbody', {}, ...rows.map((row) => tableRow(row, columns))),
  )
}

function emptyText({ phase, past, query }: Watch): string {
  if (phase === 'stopped') return 'No event matched.'
  if (past === 'loading') return 'Looking for stored events.'
  return query.mode === 'view' ? 'No value matches now.' : 'Waiting for an event that matches.'
}

function noteOf({ query, past }: Watch, pages: Pause, shown: number): Child[] {
  const notes = shown > 0 ? [`rows ${count(pages.offset + 1)} to ${count(pages.offset + shown)}`] : []
  if (past === 'none') notes.push('the domain keeps no history')
  if (pages.isLoading) notes.push('fetching older events')
  const filter = query.filter.trim() === '' ? [] : [' where ', html('code', {}, userText(shortened(query.filter)))]
  return [userText(query.domain), ...filter, ...notes.map((note) => ` · ${note}`)]
}

export function scrollToFirstRow(): void {
  find('events', HTMLElement).scrollTop = 0
}

export function showEvents({ watch, pause }: Pick<State, 'watch' | 'pause'>): void {
  const pages = pagesOf({ watch, pause })
  if (watch === undefined || pages === undefined) return
  const rows = pages.rows.slice(pages.offset, pages.offset + PAGE_ROWS)
  show('rows-note', ...noteOf(watch, pages, rows.length))
  show('events', rows.length > 0 ? table(rows) : html('p', { class: 'empty' }, emptyText(watch)))
}
