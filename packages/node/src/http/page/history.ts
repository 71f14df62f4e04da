import type { Gap } from '../../api/domain.js'
import type { Failure } from '../failure.js'
import { Fault } from './requests.js'
import { bounded, EventRow, eventsIn, GapRow, PAGE_ROWS, type Row } from './rows.js'
import { spooled } from './spooled.js'
import type { Query } from './state.js'

export interface Page {
  /** Newest first. */
  rows: Row[]
  /** No stored event is older. */
  isOldest: boolean
}

function rowOf(line: string): Row {
  if (line.startsWith('{"id":')) return new EventRow(line)
  const notice = JSON.parse(line) as { gap: Gap } | { error: Failure }
  if ('error' in notice) throw new Fault(notice.error)
  return new GapRow(notice.gap.reason)
}

/** The last page of stored events, or the one before a cursor. */
export async function fetchPage({ domain, filter }: Query, signal: AbortSignal, before?: string): Promise<Page> {
  const parameters = { filter, last: String(PAGE_ROWS), ...(before !== undefined && { before }) }
  let rows: Row[] = []
  let events = 0
  for await (const { parts } of spooled({ domain, route: 'history', parameters, signal })) {
    const newer = parts.map(rowOf).reverse()
    events += eventsIn(newer).length
    rows = bounded([...newer, ...rows])
  }
  return { rows, isOldest: events < PAGE_ROWS && events === eventsIn(rows).length }
}
