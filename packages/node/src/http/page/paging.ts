import { fetchPage } from './history.js'
import { Fault, faultOf } from './requests.js'
import { bounded, eventsIn, PAGE_ROWS, type Row, without } from './rows.js'
import { type Pause, type State, state, update, type Watch } from './state.js'

/** Ends the fetch of an older page. */
let fetching = new AbortController()

const cursorAfter = (rows: Row[]): string | undefined => eventsIn(rows).at(-1)?.envelope.cursor

function pauseOf({ query, rows, total, past }: Watch): Pause {
  const hasAll = past === 'none' || (past === 'whole' && total === eventsIn(rows).length)
  const canFetch = !hasAll && (query.mode === 'recent' || query.mode === 'since')
  return {
    rows,
    offset: 0,
    total,
    before: canFetch ? cursorAfter(rows) : undefined,
    isLoading: false,
    fault: undefined,
  }
}

/** The rows as they stand, whether or not they are paused. */
export const pagesOf = ({ watch, pause }: Pick<State, 'watch' | 'pause'>): Pause | undefined =>
  pause ?? (watch && pauseOf(watch))

export const hasOlder = ({ rows, offset, before }: Pause): boolean =>
  rows.length > offset + PAGE_ROWS || before !== undefined

export function togglePause(): void {
  fetching.abort()
  update({ pause: state().pause === undefined ? pagesOf(state()) : undefined })
}

export function showNewer(): void {
  const { pause } = state()
  if (pause === undefined || pause.offset === 0) return
  fetching.abort()
  update({ pause: { ...pause, offset: Math.max(0, pause.offset - PAGE_ROWS), isLoading: false, fault: undefined } })
}

export async function showOlder(): Promise<void> {
  const { watch } = state()
  const pages = pagesOf(state())
  if (watch === undefined || pages === undefined || pages.isLoading || !hasOlder(pages)) return
  const next = Math.min(pages.offset + PAGE_ROWS, pages.rows.length)
  if (pages.before === undefined || next + PAGE_ROWS <= pages.rows.length)
    return update({ pause: { ...pages, offset: next } })

  const loading = { ...pages, isLoading: true, fault: undefined }
  update({ pause: loading })
  fetching = new AbortController()
  const older = await fetchPage(watch.query, fetching.signal, pages.before).catch(faultOf)
  if (state().pause !== loading) return
  if (older instanceof Fault) return update({ pause: { ...pages, fault: older } })
  const all = [...pages.rows, ...without(older.rows, pages.rows)]
  // The newest make room, so that a history of any length can be read.
  const rows = bounded(all.toReversed()).reverse()
  const offset = Math.max(0, (next < all.length ? next : pages.offset) - (all.length - rows.length))
  update({
    pause: { ...pages, rows, offset, before: older.isOldest ? undefined : cursorAfter(older.rows), fault: undefined },
  })
}
