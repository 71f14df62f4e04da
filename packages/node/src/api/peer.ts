import type { TypedEventTarget } from '@libp2p/interface'
import type { DefinedSchema, EventOf, InputOf } from '@siftcast/schema'
import type { Disposal } from './disposal.js'
import type { AbortOptions, Domain, DomainOptions, KeySource } from './domain.js'
import type { Query, QueryOptions } from './query.js'

export interface Limits {
  /**
   * Bytes of published events that may wait to be acknowledged, before `publish` fails with `ERR_QUEUE_FULL`.
   * @default 256 MiB
   */
  maxQueuedBytes?: number | undefined
  /**
   * The same, while the peer is offline.
   * @default 16 MiB
   */
  maxOfflineBytes?: number | undefined
  /**
   * Bytes of disk that the outbox may take, before `publish` with `outbox` fails with `ERR_QUEUE_FULL`.
   * @default 1 GiB
   */
  maxOutboxBytes?: number | undefined
  /**
   * Bytes of unread events kept for a subscription. Past this it falls behind, and catches up as it is read.
   * @default 8 MiB
   */
  maxSubscriptionBytes?: number | undefined
  /**
   * Memory for the values in one view. Past it, the view ends with a `ViewFullError`.
   * @default 256 MiB
   */
  maxViewBytes?: number | undefined
  /**
   * Memory for one query's windows and waiting events, before it ends with a `QueryFullError`.
   * @default 512 MiB
   */
  maxQueryBytes?: number | undefined
  /**
   * Bytes of recent events that a full peer holds for repairs.
   * @default 64 MiB
   */
  maxLogBytes?: number | undefined
  /**
   * Bytes of history that a full peer holds, whatever schemas ask for.
   * @default 1 GiB
   */
  maxHistoryBytes?: number | undefined
  /**
   * Memory for finding each key's latest value. Past it, the oldest values leave.
   * @default 1 GiB
   */
  maxKeyIndexBytes?: number | undefined
  /**
   * Holders per event, whatever schemas ask for.
   * @default 8
   */
  maxReplicas?: number | undefined
  /**
   * Light peers that a full peer serves before it refers new ones on.
   * @default 128
   */
  maxLightPeers?: number | undefined
  /**
   * A full peer's capacity: the copies of events that it should send and receive a second. Near it, the peer passes
   * work to peers with room. It drops and delays nothing to stay below.
   * @default 100_000
   */
  maxCopiesPerSecond?: number | undefined
  /**
   * Bytes a second that a full peer relays for any one other peer.
   * @default 64 MiB
   */
  maxRelayBytesPerSecond?: number | undefined
  /**
   * How long a call may go unanswered before it fails with `ERR_NOT_ACKNOWLEDGED`.
   * @default 90_000
   */
  acknowledgeTimeoutMs?: number | undefined
  /**
   * How long stopping waits for the next acknowledgement before it gives up the rest.
   * @default 10_000
   */
  drainTimeoutMs?: number | undefined
  /**
   * How long a validator may take over an event.
   * @default 5_000
   */
  validatorTimeoutMs?: number | undefined
}

export interface SiftcastInit {
  /** Peers to join through, each `host:port` or a multiaddr. With none, a peer that listens starts a network. */
  bootstrap?: readonly string[] | undefined
  /** A folder for what must outlive the process. It is made if need be. */
  dataDir?: string | undefined
  /** Tells how far the upgrade of an earlier release's `dataDir` has come, from 0 to 1. The start waits for it. */
  onUpgrade?: ((share: number) => void) | undefined
  /**
   * How long to wait for a network before failing with `ERR_NO_NETWORK`. `Infinity` keeps trying.
   * @default 10_000
   */
  connectTimeoutMs?: number | undefined
  /**
   * With `false`, `createPeer` and `domain` resolve at once, and the peer joins when it can. `online` says when.
   * @default true
   */
  waitForNetwork?: boolean | undefined
  /**
   * Guards against full peers that withhold events: `publish` waits for signed receipts from the holders, and
   * subscriptions are checked against them. A warning of the kind `audit` names the suspect.
   * @default false
   */
  audit?: boolean | undefined
  limits?: Limits | undefined
}

export interface PeerOptions extends SiftcastInit, AbortOptions {
  /** Addresses to listen on; port 0 picks a free one. With none, this is a light peer. */
  listen?: readonly string[] | undefined
  /** Addresses that others should dial in place of those in `listen`, as with port forwarding. */
  announce?: readonly string[] | undefined
  /** The key that signs this peer's events. By default it is the data directory's, or else a new one. */
  identity?: KeySource | undefined
  /** Only peers with the same key can connect. */
  networkKey?: KeySource | undefined
  /**
   * Finds peers on the local network by mDNS, so that no bootstrap address is needed.
   * @default false
   */
  discover?: boolean | undefined
}

/** Something went wrong, and the peer carries on. Later releases may add kinds. */
export interface Warning {
  readonly kind:
    | 'connect'
    | 'discovery'
    | 'undialable'
    | 'unreachable'
    | 'alone'
    | 'violation'
    | 'audit'
    | 'schemaConflict'
    | 'schemaSuperseded'
    | 'schemaChange'
    | 'filter'
    | 'latestBy'
    | 'attribute'
    | 'value'
    | 'validator'
    | 'payloadKey'
    | 'store'
    | 'unacknowledged'
    | 'limit'
    | 'refused'
    | 'option'
    | 'handOver'
    | 'late'
    | 'group'
    | 'deadLetter'
    | 'time'
  readonly message: string
}

export interface SiftcastEvents {
  /** The last link to a full peer is gone. The peer keeps redialling. */
  offline: CustomEvent
  /** Such a link is back or, with `waitForNetwork: false`, the peer has joined. */
  online: CustomEvent
  warning: CustomEvent<Warning>
}

/** What the `siftcast()` service and a peer from `createPeer` have in common. */
export interface Siftcast extends TypedEventTarget<SiftcastEvents> {
  /** The peer id that subscribers see as `publisher`. */
  readonly id: string
  /** Where this peer listens, in the form that `bootstrap` takes. */
  addresses(): string[]
  /** Follows the schema that is announced for this name, now or later. */
  domain(name: string, options?: DomainOptions): Promise<Domain>
  /** The same, with the events typed as `Data`. That is the caller's word: only a schema or a validator checks them. */
  domain<Data extends object>(name: string, options?: DomainOptions<Data>): Promise<Domain<Data, Data>>
  /** Announces the schema. */
  domain<Defined extends DefinedSchema>(
    schema: Defined,
    options?: DomainOptions<EventOf<Defined>>,
  ): Promise<Domain<EventOf<Defined>, InputOf<Defined>>>
  /** Starts a query, such as `SELECT net, COUNT(*) AS n FROM quakes WINDOW 1h GROUP BY net`. */
  query(text: string, options?: QueryOptions): Query
}

/** `await using` stops it. */
export interface Peer extends Siftcast, Disposal {
  /**
   * Waits for what was published to be acknowledged, closes all subscriptions, and leaves the network. If some events
   * stay unacknowledged, it still stops, and then rejects with their number. The signal cuts the waiting short.
   */
  stop(options?: AbortOptions): Promise<void>
}
