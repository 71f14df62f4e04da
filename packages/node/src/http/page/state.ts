// All that the page knows. Actions change it with `update`, and what is drawn follows from it alone.
import type { Overview } from '../dashboard/overview.js'
import type { Fault } from './requests.js'
import type { EventRow, Row } from './rows.js'

export const MODES = ['recent', 'since', 'latest', 'view'] as const

/** What the form asks for. */
export interface Query {
  domain: string
  filter: string
  mode: (typeof MODES)[number]
  /** For the mode of that name. */
  since: string
}

export interface Watch {
  query: Query
  phase: 'live' | 'reconnecting' | 'stopped'
  /** Newest first. */
  rows: Row[]
  /** The events that have come, or the values that a view has. */
  total: number
  gaps: number
  lastGap: string | undefined
  warnings: string[]
  /** Why it is not live. */
  fault: Fault | undefined
  /** The stored events: `whole` if none is older than those loaded, and `none` if the domain has no history. */
  past: 'loading' | 'loaded' | 'whole' | 'none' | Fault
  isUnknown: boolean
}

/** The rows that stand still for reading, while the watch goes on. */
export interface Pause {
  rows: Row[]
  /** The first of them that is shown. */
  offset: number
  /** The watch's, when the pause began. */
  total: number
  /** The cursor that older events come before. Undefined if there are none. */
  before: string | undefined
  isLoading: boolean
  fault: Fault | undefined
}

export interface State {
  /** The last few, newest last. Only the newest has more than its counters. */
  samples: Pick<Overview, 'uptimeMs' | 'counters' | 'nodeCounters'>[]
  overview: Overview | undefined
  /** Why the peer's last answer is missing. */
  fault: Fault | undefined
  /** The domains whose details are shown. Undefined until the first are known. */
  expanded: string[] | undefined
  /** A query that has not taken the watch's place, because it is starting, has failed or awaits the user's word. */
  attempt: { query: Query; phase: 'starting' | 'failed' | 'offered'; fault?: Fault } | undefined
  watch: Watch | undefined
  pause: Pause | undefined
  opened: EventRow | undefined
  /** What became of the last press of a copy button. */
  copyNote: string
  plotted: string
}

let current: State = {
  samples: [],
  overview: undefined,
  fault: undefined,
  expanded: undefined,
  attempt: undefined,
  watch: undefined,
  pause: undefined,
  opened: undefined,
  copyNote: '',
  plotted: '',
}
let drawn: State | undefined
const listeners: { keys: (keyof State)[]; listen: (state: State) => void }[] = []

export const state = (): State => current

function tell(): void {
  const before = drawn
  drawn = current
  for (const { keys, listen } of listeners) if (keys.some((key) => before?.[key] !== current[key])) listen(current)
}

export function update(change: Partial<State>): void {
  current = { ...current, ...change }
  queueMicrotask(tell)
}

export function updateWatch(change: Partial<Watch>): void {
  if (current.watch !== undefined) update({ watch: { ...current.watch, ...change } })
}

export function onChange<Key extends keyof State>(keys: Key[], listen: (state: Pick<State, Key>) => void): void {
  listeners.push({ keys, listen })
}
