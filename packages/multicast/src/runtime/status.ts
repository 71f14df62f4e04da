import type { JsonObject } from '@siftcast/schema'
import type { GroupFigures } from '../model/group.js'

export class Counters {
  /** Events signed here. */
  published = 0
  /** Events handed to local subscriptions. */
  delivered = 0
  /** Events sent over a link: toward a root, to a holder, down a tree, and in pages. */
  copiesToRoot = 0
  copiesToHolder = 0
  copiesDown = 0
  copiesPulled = 0
  /** Events that came down a tree or in a page. */
  copiesReceived = 0
  messagesSent = 0
  /** Times that a tree which had a place joined again elsewhere. */
  repairs = 0
  /** Times that this peer became the root of a log that another root began. */
  rootChanges = 0
  /** Home cells that this peer has split, and merged again, as their root. */
  cellSplits = 0
  cellMerges = 0
  /** Pages that local subscriptions pulled. */
  catchUps = 0
  resends = 0
  gaps = 0
  /** Events from a publisher that the domain's owner does not allow. */
  unauthorised = 0
  violations = 0
  /** Events that an audit has fetched from a holder, or has sent to another cell. */
  recovered = 0
  /** Warnings in which an audit named a suspect. */
  suspicions = 0
}

export interface LinkStatus {
  link: number
  peer: string
  addresses: string[]
  full: boolean
  /** In the neighbour view. */
  neighbour: boolean
  /** The core has a use for this link. */
  needed: boolean
  bucket: number
  /** The peer that carries the link, unless it is direct. */
  relay: string | undefined
}

export interface CellStatus {
  domain: string
  /** `home`, `schema`, `servers`, `groups`, `pieces`, or the id of an index. */
  index: string
  cell: number
  /** The cell in words, where this peer knows the index. */
  description: string
  key: string
  root: boolean
}

export interface TreeStatus extends CellStatus {
  parent: string | undefined
  /** The latest filters are in force up to the root. */
  joined: boolean
  children: { peer: string; full: boolean; filters: number }[]
  /** Local subscriptions. */
  subscriptions: number
}

export interface LogStatus extends CellStatus {
  segments: number
  entries: number
  bytes: number
  /** For a root, the peers that keep a copy. */
  holders: string[]
  /** For a root: fewer peers have all of it than `replicas`. Absent in the status of another peer. */
  lacksHolder?: boolean
}

export interface SubscriptionStatus {
  subscription: number
  domain: string
  filter: string
  /** Log entries known and not yet read. */
  lag: number
  queuedBytes: number
}

export interface SegmentAudit {
  /** The id of its cell. */
  log: string
  epoch: string
  length: number
  /** `id` begins with the publisher's. `events` decodes the entry. */
  entries: { position: number; id: string; events: () => (JsonObject | undefined)[] }[]
}

/** Plain JSON, for `siftcast status`, metrics and tests. */
export interface Status {
  peer: string
  full: boolean
  ready: boolean
  online: boolean
  /** The configured window, or less when the byte bound has lately trimmed younger entries. */
  recoveryWindowMs: number
  /** The copies of events that it has lately sent and received a second, and its capacity. */
  copiesPerSecond: number
  maxCopiesPerSecond: number
  links: LinkStatus[]
  /** Full peers that are known to live, and that neither a dial nor a relay reaches. */
  unreachable: string[]
  trees: TreeStatus[]
  logs: LogStatus[]
  subscriptions: SubscriptionStatus[]
  /** Those that this peer is the root of. */
  groups: (GroupFigures & { domain: string })[]
  domains: { name: string; version: number | undefined }[]
  /** The sizes of tables that must empty again when the work is done. */
  tables: { timers: number; dials: number; lostPeers: number; requests: number; lanes: number }
  counters: Counters
}
