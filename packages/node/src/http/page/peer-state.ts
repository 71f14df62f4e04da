import type { Overview } from '../dashboard/overview.js'
import { find, html, shortId, show } from './elements.js'
import type { Fault } from './requests.js'
import type { State } from './state.js'

export interface PeerState {
  label: string
  tone: 'good' | 'warning' | 'error' | ''
  cause: string
}

function ofFault({ code, message }: Fault): PeerState {
  const failed = (label: string, cause = message): PeerState => ({ label, tone: 'error', cause })
  if (code === 'ERR_TOKEN') return failed('Token refused', 'The peer runs, and wants another token. Reload to give it.')
  if (code === 'SILENT') return failed('Not answering')
  if (code === 'UNREACHABLE' || code === 'FOREIGN' || code === 'ERR_STOPPED') return failed('Not reachable')
  return failed('Refused', `The peer runs, and says: ${message}.`)
}

function ofOverview({ ready, online, links }: Overview): PeerState {
  const doubtful = (label: string, cause: string): PeerState => ({ label, tone: 'warning', cause })
  if (!ready) return doubtful('Joining', 'The peer runs, and has not reached a network yet.')
  if (!online) return doubtful('Offline', 'The peer runs, and has lost its neighbours. It keeps looking for them.')
  if (links.some(({ full }) => full)) return { label: 'Online', tone: 'good', cause: '' }
  return doubtful('Alone', 'No other full peer is connected, so this one carries and holds all events by itself.')
}

export function peerStateOf({ overview, fault }: Pick<State, 'overview' | 'fault'>): PeerState {
  if (fault !== undefined) return ofFault(fault)
  return overview === undefined ? { label: 'Connecting', tone: '', cause: '' } : ofOverview(overview)
}

export function showPeerState(state: Pick<State, 'overview' | 'fault'>): void {
  const { overview, fault } = state
  const { label, tone, cause } = peerStateOf(state)
  const isStale = fault !== undefined && overview !== undefined
  show('state', label)
  find('state', HTMLElement).className = `badge ${tone}`
  const text = isStale ? `${cause} The figures below are from its last answer.` : cause
  show('cause', ...(text === '' ? [] : [html('p', { class: `notice ${tone}` }, text)]))
  document.body.classList.toggle('stale', isStale)
  if (overview === undefined) return
  show('identity', overview.full ? 'Full peer ' : 'Light peer ', html('code', {}, overview.peer))
  document.title = `siftcast · ${shortId(overview.peer)}${tone === 'good' ? '' : ` · ${label}`}`
}
