const KiB = 1024
const MiB = 1024 * KiB

export interface Settings {
  /** Neighbours kept per Kademlia bucket. */
  bucketSize: number
  /** Full children in one tree before the farthest is handed to a sibling. */
  maxFullChildren: number
  /** With fewer full neighbours than this, subscriptions use no index: its extra hop would save the roots nothing. */
  minPeersForIndices: number
  /** Light peers served before new ones are referred on. */
  maxLightPeers: number
  /** Links to full peers before idle ones are asked to go. It leaves room for a burst of new ones below 128. */
  maxFullLinks: number
  /** Links of any kind. */
  maxLinks: number
  /** Its capacity: the copies of events that it should send and receive a second. Beyond it, it passes work to others. */
  maxCopiesPerSecond: number
  heartbeatMs: number
  /** Silence after which a link is dead. */
  linkTimeoutMs: number
  /** How often a neighbour is asked for its view. */
  viewSwapMs: number
  /** How long a fault may last with nothing lost. Logs are kept for twice this, which leaves time to repair. */
  recoveryWindowMs: number
  /** How often a busy tree tells its quiet branches how far the log has come. */
  progressMs: number
  /** How long a publisher holds back a batch whose acknowledged predecessor the root cannot find. */
  predecessorWaitMs: number
  /** How long a publish or a subscribe may go unanswered before it fails. */
  acknowledgeTimeoutMs: number
  /** Bytes in all logs without history. */
  maxLogBytes: number
  /** Bytes of history in all domains, whatever their schemas ask for. */
  maxHistoryBytes: number
  /** A holder that lacks more of a history than this gets it in the background. */
  minBacklogBytes: number
  /** Memory for the indexes that say where each key's latest value lies. */
  maxKeyIndexBytes: number
  /** The rest before each background read of all stored history. */
  checkFilesEveryMs: number
  /** Holders per event, whatever a schema asks for. */
  maxReplicas: number
  maxLogs: number
  /** Segments that the other sides of all holder sessions say they have. */
  maxSessionHeads: number
  maxTrees: number
  /** Children in all trees: of one peer, and of all. A child in a tapped tree counts for the home trees too. */
  maxChildrenPerPeer: number
  maxChildren: number
  /** Schemas kept for other peers, by count and by size. */
  maxSchemas: number
  maxSchemaBytes: number
  /** Filters sent up one link of one tree before they merge into wider ones. */
  maxLinkFilters: number
  /** The weight (text length plus matching cost) of the filters kept for one peer, and for all. */
  maxFilterWeightPerPeer: number
  maxFilterWeight: number
  /** Bytes of unanswered requests from one peer, and from all. */
  maxRequestBytesPerPeer: number
  maxRequestBytes: number
  /** Bytes of log that one link may have scanned a second. */
  maxPullBytesPerSecond: number
  /** Bytes delivered to a subscription and not yet consumed, before it falls behind. */
  maxSubscriptionBytes: number
  /** Memory for the values in one view. */
  maxViewBytes: number
  /** The keys of one cell that a view names in its wants. With more, it asks for all the cell's writes. */
  maxNamedKeys: number
  /** Whether publishes wait for signed receipts, and subscriptions are checked against holders. */
  audit: boolean
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  bucketSize: 8,
  maxFullChildren: 16,
  minPeersForIndices: 32,
  maxLightPeers: 128,
  maxFullLinks: 96,
  maxLinks: 512,
  maxCopiesPerSecond: 100_000,
  heartbeatMs: 1000,
  linkTimeoutMs: 5000,
  viewSwapMs: 5000,
  recoveryWindowMs: 60_000,
  progressMs: 5000,
  predecessorWaitMs: 5000,
  acknowledgeTimeoutMs: 90_000,
  maxLogBytes: 64 * MiB,
  maxHistoryBytes: 1024 * MiB,
  minBacklogBytes: 4 * MiB,
  maxKeyIndexBytes: 1024 * MiB,
  checkFilesEveryMs: 3_600_000,
  maxReplicas: 8,
  maxLogs: 16_384,
  maxSessionHeads: 524_288,
  maxTrees: 262_144,
  maxChildrenPerPeer: 131_072,
  maxChildren: 524_288,
  maxSchemas: 16_384,
  maxSchemaBytes: 16 * MiB,
  maxLinkFilters: 1024,
  maxFilterWeightPerPeer: 2 * MiB,
  maxFilterWeight: 16 * MiB,
  maxRequestBytesPerPeer: 16 * MiB,
  maxRequestBytes: 64 * MiB,
  maxPullBytesPerSecond: 64 * MiB,
  maxSubscriptionBytes: 8 * MiB,
  maxViewBytes: 256 * MiB,
  maxNamedKeys: 8192,
  audit: false,
}

/** Limits of the wire format, which every peer must share. */
export const WIRE_LIMITS = {
  frameBytes: 4 * MiB,
  messagesPerFrame: 4096,
  /** A frame is closed once it holds this many bytes: no message starts later. */
  frameFillBytes: 64 * KiB,
  batchEvents: 1024,
  /** A batch is closed once it holds this many bytes, so the largest is this plus one event. */
  batchBytes: 256 * KiB,
  /** The `reach` of one batch, and of all the batches of a span. */
  batchReach: 1536 * KiB,
  spanReach: 3 * MiB,
  entriesPerMessage: 1024,
  wantsPerJoin: 16_384,
  /** The text of the filters that a join adds, and of those that it removes. */
  filterBytesPerJoin: 512 * KiB,
  headsPerMessage: 512,
  /** A log with no history keeps only `headsPerMessage`. */
  segmentsPerHistory: 32_768,
  contactsPerView: 256,
  addressesPerContact: 16,
  addressLength: 512,
  peersPerSeek: 64,
  relaysPerHello: 4,
  formerPublishers: 1024,
  /** How long a request may wait for its reply. */
  requestTimeoutMs: 3_600_000,
  attachmentBytes: 1024 * MiB,
  /** Nothing overtakes a piece that has begun to leave, so this is the longest that one holds up an event. */
  pieceBytes: 128 * KiB,
  /** The jobs that one report or checkpoint may name. */
  jobsPerMessage: 524_288,
  /** Of an audit: how much of its witness's position it gives, and the size of what it asks. */
  towardBytes: 8,
  inquiryBytes: 128 * KiB,
} as const
