import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Founding } from '../model/group.js'
import type { JobSet } from '../model/job-sets.js'
import type { Entry } from './entries.js'

export interface Attend {
  /** Signed by the member. */
  call: Batch
  /** The member's own id, which outlasts its channels. */
  member: string
  /** The group as the member last knew it. Its jobs are of that one. */
  known: Founding | undefined
  /** The sender is not the member itself. */
  passedOn: boolean
}

/** From a member to its group's root. */
export interface Report {
  /** Only in a channel's first, which names every job that is in hand or not known to be saved. */
  attend: Attend | undefined
  number: number
  /** The most jobs that the member is to have in hand. */
  limit: number
  /** How many leases have come down this channel. */
  received: number
  jobs: JobSet[]
  tookGap: boolean
  leaving: boolean
}

export interface LeasedEntry {
  home: number
  epoch: string
  entry: Entry
  /** The jobs. A batch whose parts cannot be proved comes whole. */
  places: number[]
  /** Past the group's `maxAttempts`, its events are for the dead letters. */
  attempt: number
}

/** From a group's root to a member. */
export interface Lease {
  welcome?: Founding | undefined
  entries?: LeasedEntry[] | undefined
  /** The holders have all that the reports up to this number said. */
  saved?: number | undefined
  gap?: string | undefined
  /** Why the member cannot be in the group. */
  refusal?: string | undefined
}

export type ChannelMessage = { cell: Cell; channel: number } & (
  ({ type: 'report' } & Report) | ({ type: 'lease' } & Lease) | { type: 'hangUp'; toRoot: boolean; memberLost: boolean }
)
