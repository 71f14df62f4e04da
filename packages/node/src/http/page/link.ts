// The watch's query and the plot are kept after the URL's `#`, which no server or proxy sees.
import { MODES, type Query, type State, state, update } from './state.js'
import { startWatching } from './watching.js'

export function writeLink({ attempt, watch, plotted }: Pick<State, 'attempt' | 'watch' | 'plotted'>): void {
  // A link that was pasted and has yet to start is not to be overwritten by the watch before it.
  if (watch === undefined || (attempt !== undefined && attempt.phase !== 'failed')) return
  const { domain, filter, mode, since } = watch.query
  const fields = {
    domain,
    filter,
    mode: mode === 'recent' ? '' : mode,
    since: mode === 'since' ? since : '',
    plot: plotted,
  }
  const hash = `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== '')).toString()}`
  if (hash !== written) history.replaceState(null, '', (written = hash))
}

/** Not `location.hash`, which has a pasted link before `hashchange` tells of it. */
let written = ''

export function linkedQuery(): Query | undefined {
  const fields = new URLSearchParams(location.hash.slice(1))
  const domain = fields.get('domain')
  const mode = MODES.find((each) => each === fields.get('mode')) ?? 'recent'
  return domain ? { domain, filter: fields.get('filter') ?? '', mode, since: fields.get('since') ?? '1h' } : undefined
}

/** A peer follows a domain for good once it is named, so a link from any site may start only one that it knows. */
export function followLink(query: Query, { isReload }: { isReload: boolean }): void {
  written = ''
  update({ plotted: new URLSearchParams(location.hash.slice(1)).get('plot') ?? '' })
  if (isReload || state().overview?.domains.some(({ name }) => name === query.domain)) startWatching(query)
  else update({ attempt: { query, phase: 'offered' } })
}
