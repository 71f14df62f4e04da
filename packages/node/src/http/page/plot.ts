import { find, html, show, svg } from './elements.js'
import { pagesOf } from './paging.js'
import { counted, moment } from './quantities.js'
import { type EventRow, eventsIn, PAGE_ROWS } from './rows.js'
import { type State, update } from './state.js'

const MAX_CHOICES = 100
const [WIDTH, HEIGHT] = [1000, 100]

const choice = find('plotted', HTMLSelectElement)

interface Point {
  time: number
  value: number
  /** As the event has it. */
  digits: string
}

export function enablePlot(): void {
  choice.addEventListener('change', () => update({ plotted: choice.value }))
}

function pointsOf(events: EventRow[], name: string): Point[] {
  return events.flatMap(({ time, numbers }) => {
    const digits = numbers.get(name)
    return digits !== undefined && Number.isFinite(Number(digits)) ? [{ time, digits, value: Number(digits) }] : []
  })
}

/** From 0 to 1. Halving keeps the widest range finite. */
const share = (value: number, low: number, high: number): number =>
  low === high ? 0.5 : (value / 2 - low / 2) / (high / 2 - low / 2)

function figure(name: string, points: Point[]): HTMLElement {
  const byValue = points.toSorted((a, b) => a.value - b.value)
  const [low, high] = [byValue[0], byValue.at(-1)]
  if (low === undefined || high === undefined)
    return html('p', { class: 'empty' }, 'No event has a number of that name.')
  const times = points.map(({ time }) => time)
  const [from, to] = [Math.min(...times), Math.max(...times)]
  // Dots and no line, since neighbouring events may be of different things, or have a gap between them.
  const dots = points.map(({ time, value }) => {
    return `M${(WIDTH * share(time, from, to)).toFixed(1)} ${(HEIGHT * (1 - share(value, low.value, high.value))).toFixed(1)}h0`
  })
  const label = `${name}: ${counted(points.length, 'value')} from ${low.digits} to ${high.digits}`
  const axis = (kind: string, ...ends: string[]): HTMLElement =>
    html('div', { class: `axis ${kind}` }, ...ends.map((end) => html('small', {}, end)))
  return html(
    'figure',
    {},
    axis('values', high.digits, low.digits),
    svg(
      'svg',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
      svg('path', { d: dots.join('') }),
    ),
    axis('times', moment(from), moment(to)),
  )
}

/** One numeric attribute of all the rows that are kept, by the time of publishing. */
export function showPlot({ watch, pause, plotted }: Pick<State, 'watch' | 'pause' | 'plotted'>): void {
  const { rows = [], offset = 0 } = pagesOf({ watch, pause }) ?? {}
  const found = eventsIn(rows.slice(offset, offset + PAGE_ROWS)).flatMap(({ numbers }) => [...numbers.keys()])
  const names = [...new Set(['', plotted, ...[...new Set(found)].slice(0, MAX_CHOICES)])].sort()
  show('plotted', ...names.map((name) => html('option', { value: name, 'data-key': name }, name || 'nothing')))
  if (choice.value !== plotted) choice.value = plotted
  show('plot', ...(plotted === '' ? [] : [figure(plotted, pointsOf(eventsIn(rows), plotted))]))
}
