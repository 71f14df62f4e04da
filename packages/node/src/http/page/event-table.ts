import type { SiftcastEvent } from '../../api/domain.js'
import { html, shortId } from './elements.js'

const MAX_COLUMNS = 40
const MAX_CELL_CHARS = 500

/** A number whose digits a double would change. */
class WrittenNumber {
  constructor(readonly text: string) {}

  toJSON(): string {
    return this.text
  }
}

type Shown = Pick<SiftcastEvent<Record<string, unknown>>, 'time' | 'publisher' | 'data'>

function keepDigits(_key: string, value: unknown, { source }: { source?: string } = {}): unknown {
  const isInexact = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER
  return isInexact && source !== undefined ? new WrittenNumber(source) : value
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || value instanceof WrittenNumber

function textOf(value: unknown): string {
  if (value === undefined) return ''
  const text = typeof value === 'string' ? value : value instanceof WrittenNumber ? value.text : JSON.stringify(value)
  return text.length > MAX_CELL_CHARS ? `${text.slice(0, MAX_CELL_CHARS)}…` : text
}

/**
 * A row for each of the gateway's messages, and a column for each attribute that one of them has. `names` is brought up
 * to date, and carries the order of the columns from one drawing to the next.
 */
export function eventTable(messages: string[], names: Set<string>): HTMLElement {
  const events = messages
    .map((message) => JSON.parse(message, keepDigits) as Shown)
    .map((event) => ({ ...event, values: new Map(Object.entries(event.data)) }))
  const present = new Set(events.toReversed().flatMap(({ values }) => [...values.keys()]))
  for (const name of names) if (!present.has(name)) names.delete(name)
  for (const name of present) names.add(name)
  const columns = [...names].slice(0, MAX_COLUMNS).map((name) => {
    const isNumeric = events.every(({ values }) => isNumber(values.get(name) ?? 0))
    return { name, class: isNumeric ? 'number' : '' }
  })
  const head = html(
    'tr',
    {},
    html('th', { class: 'meta' }, 'published'),
    ...columns.map((column) => html('th', { class: column.class }, textOf(column.name))),
    html('th', { class: 'meta' }, 'by'),
  )
  const rows = events.map(({ time, publisher, values }) =>
    html(
      'tr',
      {},
      html('td', { class: 'meta' }, new Date(time).toTimeString().slice(0, 8)),
      ...columns.map((column) => {
        const text = textOf(values.get(column.name))
        return html('td', { class: column.class, title: text }, text)
      }),
      html('td', { class: 'meta', title: publisher }, shortId(publisher)),
    ),
  )
  const left = names.size - columns.length
  const caption = left > 0 ? [html('caption', { class: 'meta' }, `${left} more attributes are not shown`)] : []
  return html('table', {}, ...caption, html('thead', {}, head), html('tbody', {}, ...rows))
}
