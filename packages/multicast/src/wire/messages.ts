import type { Filter } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { LogEnd } from '../model/epoch.js'
import type { GroupFigures } from '../model/group.js'
import type { Place, Places } from '../model/place.js'
import type { SchemaRecord } from '../model/schema-record.js'
import type { Sharding } from '../model/sharding.js'
import type { ChannelMessage } from './channel-messages.js'
import type { Entry } from './entries.js'

export type { Entry }

/** In the order of their numbers on the wire. */
export const GOODBYE_CAUSES = ['stopping', 'unneeded', 'crowded'] as const
export const RETRY_CAUSES = ['route', 'busy', 'predecessor', 'firstRelease'] as const

/** What this release understands, as its `hello` says. Revision 0 is the first release, with no taps or relays. */
export const REVISION = 1

const SMALL_STATEMENT_BYTES = 4096

export interface Contact {
  peer: string
  addresses: string[]
}

/** How long a segment is at the root. It is `open` while that root may append to it. */
export interface Head {
  epoch: string
  length: number
  open: boolean
  /** In a total order, the end of the log when the segment began. */
  follows?: LogEnd | undefined
  sharding?: Sharding | undefined
}

/** A tree carries its cell's log, as number 0, or if it is tapped the eight home logs. A hole means no news. */
export type PerLog<T> = readonly (T | undefined)[]

/** The positions of a segment from `from` up to `to`, with all their entries that the receiver wants. */
export interface Span {
  epoch: string
  from: number
  to: number
  entries: Entry[]
}

/** Entries below `to` may have been dropped, the youngest of them `ageMs` ago. */
export interface Trim {
  to: number
  ageMs: number
  /** How long ago a holder read the segment back from its disk, if one did. Its ages then rest on a wall clock. */
  restoredAgeMs?: number | undefined
  /** No entry has left the segment for at least this long. */
  quietMs?: number | undefined
  /** The sender's disk has lost the span that this comes with. */
  damaged?: boolean | undefined
  fed?: Fed | undefined
  follows?: LogEnd | undefined
  sharding?: Sharding | undefined
}

/** The key cells of this `index` hold a segment's latest values below the position `to`. */
export interface Fed {
  index: string
  to: number
}

/** The part of a home cell's entry that belongs in one key cell. It is `live` while its publisher waits for it. */
export interface KeyWrite {
  batch: Batch
  ageMs: number
  live: boolean
}

/** The first entry of a log that a scan may still need, and how far its segment had been trimmed. */
export interface Unread {
  epoch: string
  position: number
  trimmedTo: number
}

/** Asks for the first stored batches among some places, in their order. */
export interface Scan {
  type: 'scan'
  filter: Filter
  places: Places
  sinceMs: number
  untilMs: number | undefined
  /** Go backwards from the end of the places, for this many events at most. */
  last: number | undefined
  /** What was history so long ago is wanted, even if it has since passed its age. */
  elapsedMs: number
  /** From the first answer. Later entries are left out. */
  heads: Head[]
  /** From the last answer. */
  unread: Unread | undefined
}

export interface Scanned {
  type: 'scanned'
  /** In order of place, from any segments. */
  entries: Entry[]
  /** The point that the page has come to, unless it is the last. */
  rest: Place | undefined
  heads: Head[]
  unread: Unread | undefined
  /** If entries from the question's `unread` on may have left, none has for this long. */
  quietMs: number | undefined
  holdersAbsent: boolean
  damaged: boolean
}

/** An application's request. It goes up to the root of the tree of servers, and is then `descending` to one of them. */
export interface Invocation {
  type: 'invoke'
  batch: Batch
  timeoutMs: number
  descending: boolean
}

export interface Publish {
  type: 'publish'
  batch: Batch
  /** The first sequence number of this run's previous batch in the cell. */
  after: number | undefined
  minReplicas?: number | undefined
  /** The newest that the publisher has been told of. Without it, the publisher knows no shards. */
  generation?: number | undefined
}

/** From a shard's root to the root of its home cell, which answers with the present sharding. */
export interface ShardReport {
  type: 'shardReport'
  shard: number
  /** The newest in the shard's log. */
  sharding: Sharding
  eventsPerSecond: number
  /** The log has a recent entry. */
  active: boolean
}

/** From a home root to a shard: log a marker, and take no more batches until a new report is answered. */
export interface Seal {
  type: 'seal'
  sharding: Sharding
  /** The generation that the log should have come to. */
  after: number
}

/** What a peer asks of a cell's root. */
export type Question =
  | Scan
  | Invocation
  | Publish
  | ShardReport
  | Seal
  /** From the root of an index tree, which is at this `share` of its capacity, to a home root. */
  | { type: 'relieve'; share: number }
  /** Which shards a cell has had. A shard's goes to its root, and a home cell's is answered by the peer that gets it. */
  | { type: 'rollCall' }
  /** Entries younger than `maxAgeMs`, and stored ones published since `sinceMs`. */
  | {
      type: 'pull'
      filter: Filter
      epoch: string
      from: number
      to: number
      maxAgeMs: number
      sinceMs: number | undefined
      latestOnly: boolean
      elapsedMs?: number | undefined
      withTwins?: boolean | undefined
    }
  /** The newest heads, or those `from` an epoch on. With `keyIndex`, also whether a home log is fed to those key cells. */
  | { type: 'survey'; from?: string | undefined; keyIndex?: string | undefined }
  | { type: 'feedKeys'; writes: KeyWrite[] }
  /** From a key cell that starts from nothing, to each home cell. */
  | { type: 'feedAgain' }
  /** One key's latest value, as a `page`. A root that cannot vouch for it answers `surveyed`. */
  | { type: 'lookUp'; key: string }
  /** The root, or in a tapped tree the parent that the root assigns. */
  | { type: 'locate' }
  | { type: 'announce'; record: SchemaRecord | undefined }
  /** What the log holds, and how much of it a history with these limits would lose. */
  | { type: 'count'; ageMs?: number | undefined; bytes?: number | undefined }
  | { type: 'listGroups' }
  /** A signed call to reset or remove a group. It is answered with `held`, or with `unserved` if there is none. */
  | { type: 'changeGroup'; call: Batch }
  /** For the peer whose position begins with `toward`, whether or not it is the root. */
  | { type: 'audit'; toward: Uint8Array; inquiry: Uint8Array }

export interface Counted {
  events: number
  bytes: number
  oldestMs?: number | undefined
  newestMs?: number | undefined
  /** The events that the limits of the question would take, at most. */
  leaving: number
  /** The peers that have all of the log, the root among them. Undefined if there is no log. */
  holders?: number | undefined
  /** The root still waits to hear from peers, or for their copies. */
  gathering: boolean
  holdersAbsent: boolean
  /** Of a home log: the most shards that it has had. */
  shards?: number | undefined
}

export function carriesEvents({ type }: Question): boolean {
  return type === 'publish' || type === 'feedKeys' || type === 'invoke'
}

export type Answer =
  | Scanned
  /** The `reason` is for the user, should the asker give up. */
  | { type: 'retry'; cause: (typeof RETRY_CAUSES)[number]; reason?: string | undefined }
  | { type: 'refused'; reason: string }
  | { type: 'held'; subscribers: boolean }
  /** To a publisher: the batch belongs in another shard, and was not taken here. */
  | { type: 'sharded'; sharding: Sharding }
  | { type: 'page'; span: Span; trim: Trim }
  /** With `fedMs`, the key cells hold all up to the heads, and have lacked nothing acknowledged for that long. */
  | {
      type: 'surveyed'
      heads: Head[]
      holdersAbsent: boolean
      from?: string | undefined
      fedMs?: number | undefined
      shedValues?: number | undefined
    }
  | { type: 'located'; root: Contact }
  /** The root's schema, if it has one, went ahead in a `schema` message. */
  | { type: 'announced' }
  | ({ type: 'counted' } & Counted)
  | { type: 'replied'; batch: Batch }
  /** No server below matches the request. */
  | { type: 'unserved' }
  /** A server may have taken the request, but its reply will not come. */
  | { type: 'lost' }
  | { type: 'groups'; groups: GroupFigures[] }
  /** Only the asker of the audit checks it. */
  | { type: 'testimony'; statement: Uint8Array; signature: Uint8Array }

/** The first message, and again when any of it changes. */
export interface Hello {
  type: 'hello'
  incarnation: string
  addresses: string[]
  full: boolean
  leaving: boolean
  revision: number
  /** The full peers that relay for the sender. */
  relays: Contact[]
  hasLargeLogs?: boolean | undefined
  /** In copies of events a second, as is the `load` of a heartbeat. */
  capacity?: number | undefined
}

export interface Heartbeat {
  type: 'heartbeat'
  needed: boolean
  load?: number | undefined
  /** How long ago some peer had a link to the first release, if that is lately. */
  firstReleaseAgoMs?: number | undefined
}

export type LinkMessage =
  | Hello
  | Heartbeat
  | { type: 'goodbye'; cause: (typeof GOODBYE_CAUSES)[number] }
  /** Asks for the full peers that fall outside the asker's `filledBuckets`. */
  | { type: 'askView'; filledBuckets: number[] }
  | { type: 'view'; contacts: Contact[]; answer: boolean }
  /** Times the link. */
  | { type: 'ping'; nonce: number; answer: boolean }
  /** The sender has too many links, and asks that this one be closed. */
  | { type: 'crowded' }
  | { type: 'askDialBack' }
  | { type: 'dialBack'; reached: boolean }
  /** Answers `prepare`. */
  | { type: 'prepared'; hasMore: boolean }

export type RelayMessage =
  /** The sender cannot dial these `peers`. If it is `stuck`, they are to be called. */
  | { type: 'seek'; peers: string[]; stuck: boolean }
  /** A `seek`, passed on to a peer that it names. */
  | { type: 'call'; caller: Contact }
  /** Answers a `seek`: the sender has just heard from this peer, and if it `relays`, both its links are direct. */
  | { type: 'vouch'; contact: Contact; revision: number; relays: boolean }
  /** These two full peers live, and have neither a link nor a relay. It goes on to every peer. */
  | { type: 'split'; one: string; other: string }

export type TreeMessage =
  /** One atomic step of a link's filters. A `fresh` one starts from none. */
  | { type: 'join'; cell: Cell; step: number; fresh: boolean; added: Filter[]; removed: Filter[] }
  /** The steps up to `step` are in force up to the root, and the tree's logs stand at `heads`. */
  | { type: 'joined'; cell: Cell; step: number; heads: PerLog<Head[]> }
  | { type: 'leave'; cell: Cell }
  /** Join `sibling` instead or, with none, try again later. `limit` says in words which bound is in the way. */
  | { type: 'redirect'; cell: Cell; sibling: Contact | undefined; limit?: string | undefined }
  /** With `progress`, it goes on to every branch, also to those that want none of it. */
  | { type: 'span'; cell: Cell; log: number; span: Span; progress: boolean }
  /** The progress of all a tapped tree's logs at once, as empty spans. It goes on to every branch. */
  | { type: 'progress'; cell: Cell; spans: PerLog<Span> }

export type HolderMessage =
  /** To a root: this peer has a log that no root looks after. */
  | { type: 'offer'; cell: Cell }
  /** From a root: opens a session in which each side sends what the other lacks. `more` heads may follow. */
  | { type: 'hold'; cell: Cell; session: number; heads: Head[]; more?: boolean | undefined }
  | { type: 'holding'; cell: Cell; session: number; heads: Head[]; more?: boolean | undefined }
  | { type: 'copy'; cell: Cell; session: number; toRoot: boolean; span: Span; trim: Trim }
  | { type: 'copied'; cell: Cell; session: number; toRoot: boolean; epoch: string; length: number }
  /** The sender's disk has lost these positions. The answer is their first page. */
  | { type: 'mend'; cell: Cell; session: number; toRoot: boolean; epoch: string; from: number; to: number }
  | { type: 'mended'; cell: Cell; session: number; toRoot: boolean; span: Span; trim: Trim }
  /** From a root: ends the session. If `safe`, other peers hold everything and the copy may go. */
  | { type: 'release'; cell: Cell; session: number; safe: boolean }
  /** To a root: this peer cannot hold the log. */
  | { type: 'decline'; cell: Cell; session: number; limit?: string | undefined }

export type Message =
  | LinkMessage
  | RelayMessage
  | TreeMessage
  | HolderMessage
  | ChannelMessage
  /** From a newcomer that will turn full once it has the large logs that it is to hold. */
  | { type: 'prepare' }
  | { type: 'schema'; record: SchemaRecord }
  | { type: 'request'; id: number; cell: Cell; question: Question }
  | { type: 'reply'; id: number; answer: Answer }

/** It waits behind live events, and is not sent to a congested link. */
export function isBulky(answer: Answer): boolean {
  return answer.type === 'testimony' ? answer.statement.length > SMALL_STATEMENT_BYTES : pageOf(answer) !== undefined
}

/** The entries that an answer brings, if it is a page of either kind. */
export function pageOf(answer: Answer): Entry[] | undefined {
  if (answer.type === 'scanned') return answer.entries
  return answer.type === 'page' ? answer.span.entries : undefined
}

/** The events in a message: on their way to a root, to a holder, down a tree or in a page. */
export function copiesIn(message: Message): number {
  if (message.type === 'span' || message.type === 'copy') return countEvents(message.span.entries)
  if (message.type === 'reply') return countEvents(pageOf(message.answer) ?? [])
  if (message.type !== 'request') return 0
  const { question } = message
  if (question.type === 'feedKeys') return countEvents(question.writes)
  return question.type === 'publish' ? question.batch.length : 0
}

function countEvents(parts: readonly { batch: Batch }[]): number {
  return parts.reduce((sum, { batch }) => sum + batch.length, 0)
}
