import type { NewEvent, Settings, Status } from '@siftcast/multicast'
import type { DefinedSchema, Filter, ParsedQuery, Schema } from '@siftcast/schema'
import type {
  AbortOptions,
  Domain,
  DomainInfo,
  DomainOptions,
  FetchOptions,
  SiftcastEvent,
  SubscribeOptions,
  Subscription,
  View,
  ViewChange,
  ViewOptions,
} from './domain.js'
import type { Peer, PeerOptions } from './peer.js'
import type { Query, QueryOptions } from './query.js'
import type { ConsumeOptions, Consumer, RequestHandler, ServeOptions, Server } from './work.js'

/** A batch of the outbox that was acknowledged. */
export interface SentBatch {
  domain: string
  events: number
  /** Another peer, or an earlier run of this one, put it there. */
  isOlder: boolean
  /** The domain has subscribers or history. */
  hasAudience: boolean
}

export interface OutboxOptions {
  /** The peer sends and awaits this domain's events, and leaves the rest. */
  onlyDomain?: string | undefined
  onSent?: ((batch: SentBatch) => void) | undefined
}

/** A chain of certificates and its private key, both in PEM. */
export interface TlsCredentials {
  cert: string
  key: string
}

export interface LaunchOptions extends PeerOptions {
  /** For the `wss` addresses in `listen`. */
  tls?: TlsCredentials | undefined
  outbox?: OutboxOptions | undefined
  /** Any of the core's settings. They win over `limits`. */
  settings?: Partial<Settings> | undefined
  /** A data directory that is used for durable positions alone, when there is no `dataDir`. */
  positionsDir?: string | undefined
}

/** What the node counts, beside the core's counters. */
export interface NodeCounters {
  /** Events that a validator rejected, threw on or hung on. */
  rejected: number
  /** Events whose payload the payload key did not open. */
  undecryptable: number
  /** Links closed for bytes that could not be decoded. */
  badFrames: number
  bytesSent: number
  bytesReceived: number
  /** Bytes carried between other peers, as their relay. */
  bytesRelayed: number
}

export interface PeerStatus extends Status {
  addresses: string[]
  /** Bytes of events published here and not yet acknowledged. */
  queuedBytes: number
  nodeCounters: NodeCounters
}

export interface RemoteStatus extends PeerStatus {
  /** The lists were too long to send whole. */
  truncated: boolean
}

export interface RemoteStatusOptions extends Pick<PeerOptions, 'networkKey' | 'connectTimeoutMs' | 'signal'> {
  /** The first of these peers that answers is asked. */
  bootstrap: readonly string[]
  /** Leaves out the trees, logs and subscriptions of other domains. */
  domain?: string | undefined
}

/** Read it either with `for await` or with `read` and `consumed`, not both. */
export interface BulkSubscription extends Subscription {
  /** The next events, at least one; or undefined once the subscription has ended. Gaps are met as in `for await`. */
  read(): Promise<SiftcastEvent[] | undefined>
  /** The caller is done with this many more events. That makes room for more, and moves a durable position. */
  consumed(events: number): void
  /** As far as this peer can tell, `read` has given all that was published. */
  readonly isCurrent: boolean
}

export interface StreamOptions extends Pick<SubscribeOptions, 'since' | 'latest' | 'onGap' | 'signal'> {
  onWarning?: ((message: string) => void) | undefined
  /** Makes it keep a bookmark, which needs history. It resumes from the one given, whatever `since` and `latest` say. */
  resume?: { bookmark: Uint8Array | undefined } | undefined
}

export interface Stream extends BulkSubscription {
  /** Where any peer can resume, given what was `consumed`. At times there is no such place. */
  bookmark(): Uint8Array | undefined
}

/** For one of a gateway's many clients. Each keeps little unread, and shares its events' `data`, which must not be changed. */
export interface LeanReading {
  subscribe(filter: Filter, options: StreamOptions): Promise<Stream>
  fetch(filter: Filter, options: FetchOptions): Promise<BulkSubscription>
  /** All such views together have `maxViewBytes`. */
  view(filter: Filter, options: ViewOptions): Promise<BulkView>
}

/** Read it either with `for await` or with `batches`, not both. */
export interface BulkQuery extends Query {
  /** The results as JSON text, which has every digit of a large number. */
  batches(): AsyncIterable<string[]>
}

export interface BulkView extends View {
  /** The next changes, at least one; or undefined once the view has ended. */
  read(): Promise<ViewChange[] | undefined>
}

export interface PositionReading {
  filter: Filter
  /** What `position` gave, on any peer and with any filter. Without one it starts from now. */
  from: Uint8Array | undefined
  /** They come after `position()`, which moves past them when this returns. Expiries are by `performance.now`. */
  onEvents: (events: readonly SiftcastEvent[], expiryOf: (index: number) => number | undefined) => void
  onGap: (reason: string) => void
  /** It has ended by itself, or with its peer. */
  onFailure: (error: Error) => void
}

/** A durable subscription whose caller keeps the position, and takes events as they come. */
export interface PositionReader {
  /** It has given all that this peer knows of. Two that are both current have come equally far. */
  readonly isCurrent: boolean
  readonly isClosed: boolean
  started(): Promise<void>
  /** A bookmark. Once it is closed, where it had come to. */
  position(): Uint8Array
  setFilter(filter: Filter): Promise<void>
  close(): void
}

export interface BulkConsumer extends Consumer {
  /** The group's. */
  readonly ackTimeoutMs: number
  /** Ends the waits for a job, which would cost that job an attempt. Jobs in hand can still be settled. */
  stopTaking(): void
}

export interface BulkDomain extends Domain {
  /** The schema now in force, if there is one. */
  readonly schema: Schema | undefined
  readonly lean: LeanReading
  /**
   * Publishes events that `admitEvent` has passed, in order, and resolves when all are acknowledged. `subscribers` says
   * whether the domain had any. To keep the network busy, await `room` between calls rather than this.
   */
  publishAdmitted(events: readonly NewEvent[]): Promise<{ subscribers: boolean }>
  /** As `publishAdmitted`, for one event whose payload was counted and stays unchanged. It throws at once if it is full. */
  enqueue(event: NewEvent): Promise<void>
  /** As `publishAdmitted`, but it resolves once they are in the outbox. */
  enterAdmitted(events: readonly NewEvent[]): Promise<void>
  /** With `waitForNetwork: false`: waits until it is open, each bootstrap address has failed, or the time is up. */
  tryToOpen(timeoutMs: number, options: AbortOptions): Promise<void>
  /** Resolves when the events that wait to be sent would no longer fill the window. */
  room(): Promise<void>
  /** `onWarning` hears the warnings about this filter, before it resolves and after. */
  subscribe(
    filter?: string | Filter,
    options?: SubscribeOptions,
    onWarning?: (message: string) => void,
  ): Promise<BulkSubscription>
  view(filter?: string | Filter, options?: ViewOptions): Promise<BulkView>
  serve(filter: string | Filter, handler: RequestHandler, options?: ServeOptions): Promise<Server>
  consume(filter: string | Filter, options: ConsumeOptions): Promise<BulkConsumer>
  info(options?: AbortOptions & { next?: Schema | DefinedSchema | undefined }): Promise<DomainInfo>
  /** On a domain that is open and has no payload key or validator. */
  readByPosition(reading: PositionReading): PositionReader
  /** `fetch`, as a subscription that ends after the stored events. */
  openFetch(filter?: string | Filter, options?: FetchOptions): Promise<BulkSubscription>
}

export interface FlushOptions extends AbortOptions {
  /** It gives up when no event has left for this long. */
  patienceMs: number
  /** It gives up when this peer is offline. */
  whileOnline?: boolean | undefined
}

/** What became of the events that waited. */
export interface Flushed {
  sent: number
  setAside: number
  left: number
  /** Why the last attempt to send some of those left has failed. */
  fault: string | undefined
}

export interface OutboxControl {
  /** Waits until each event that is in the outbox now has left it, by any process, or has just failed to. */
  flush(options: FlushOptions): Promise<Flushed>
  /** All that was ever set aside, and is still kept. */
  refused(): Promise<{ path: string; events: number }>
  /** Tells of the events that any process has set aside. Each notice is given once. */
  takeNotices(): AsyncIterable<string>
  /** What waits in the data directory for another identity or network key. */
  others(): Promise<{ path: string; events: number }[]>
}

/** A peer that listens, and may not have joined yet. */
export interface LaunchedPeer extends Omit<Peer, 'domain' | 'query'> {
  /** Waits until it has joined, for at most `connectTimeoutMs`. After a failure the caller still has to `stop` it. */
  ready(options?: AbortOptions): Promise<void>
  status(): PeerStatus
  outbox(): OutboxControl
  domain(nameOrSchema: string | Schema | DefinedSchema, options?: DomainOptions): Promise<BulkDomain>
  query(query: string | ParsedQuery, options?: QueryOptions): BulkQuery
}
