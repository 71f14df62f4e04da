import { forFirstRelease } from '@siftcast/schema'
import type { Digest } from '../base/cryptography.js'
import { flowOf, isLaterCell, type Cell } from '../model/cell.js'
import type { KnownSchemas, SchemaRecord } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import { pageOf, type Contact, type Message, type Question, type Span } from '../wire/messages.js'
import { affinity, bucketOf } from './distance.js'

/** One stream to one peer. All tree and holder state lives and dies with a link. */
export class Link {
  readonly position: Digest
  readonly bucket: number
  readonly affinity: number
  open = true
  congested = false
  /** The flows that congest it, if the others can go on. */
  congestedBy: readonly string[] | undefined

  /** From the peer's `hello`. No other message may come before it. */
  incarnation: string | undefined
  addresses: string[] = []
  full = false
  leaving = false
  revision = 0
  relays: Contact[] = []
  hasLargeLogs = false
  /** In copies of events a second, or 0 if it states none. */
  capacity = 0
  /** From its last heartbeat. */
  load = 0
  /** When it last sent `prepare`. */
  preparingMs = -Infinity
  /** Once it has been timed. It is 0 for a peer that is near. */
  roundTripMs: number | undefined
  /** How many full peers its last view named. */
  viewSize = 0

  /** The places in trees, and the unanswered requests, that it carries. */
  uses = 0
  heardMs: number
  /** When this peer, and the other, last had a use for the link. */
  neededMs: number
  neededByPeerMs: number
  /** When its last heartbeat came. On a slow link that may be long before the last bytes. */
  heartbeatHeardMs = -Infinity

  /** Until when the peer has used up its share of catch-up. */
  pullsPaidUntilMs = 0

  private keptMs: number | undefined
  private sparedMs: number | undefined

  /** The edition of the schema that the peer is known to have, per domain. */
  private shared: Map<string, string> | undefined

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    readonly id: number,
    readonly peer: string,
    /** This peer dialled the other. */
    readonly outbound: boolean,
    /** The peer that carries the link, unless it is direct. */
    readonly relay: string | undefined,
  ) {
    this.position = context.cryptography.positionOf(peer)
    this.bucket = bucketOf(context.position, this.position)
    this.affinity = affinity(context.position, this.position)
    this.heardMs = this.neededMs = this.neededByPeerMs = context.nowMs
  }

  /** It knows no tapped trees, relays or `minReplicas`. */
  get isFirstRelease(): boolean {
    return this.revision === 0
  }

  /** It is a newcomer that copies logs before it turns full. */
  get isPreparing(): boolean {
    return !this.full && this.context.nowMs - this.preparingMs < this.context.settings.linkTimeoutMs
  }

  get isDirect(): boolean {
    return this.relay === undefined
  }

  /** Whether this can be one of the two legs of a relayed link. */
  get canRelay(): boolean {
    return this.isDirect && !this.isFirstRelease
  }

  get contact(): Contact {
    return { peer: this.peer, addresses: this.addresses }
  }

  /** This link's peer is in that bucket of the `other`'s. */
  bucketFor(other: Link): number {
    return this.bucket === other.bucket ? bucketOf(other.position, this.position) : Math.min(this.bucket, other.bucket)
  }

  /** The affinity of the two peers. Affinities are XORs, so our own position cancels out. */
  affinityFor(other: Link): number {
    return this.affinity ^ other.affinity
  }

  /** The first release would take a key cell for one of an index, and drop its values after two minutes. */
  canKeep(cell: Cell): boolean {
    return !this.isFirstRelease || (!isLaterCell(cell) && this.schemas.get(cell.domain)?.keyIndex !== cell.index)
  }

  /** The question in a language that the peer knows. Its asker applies the exact filter to the answer. */
  readable(question: Question): Question {
    return this.isFirstRelease && 'filter' in question
      ? { ...question, filter: forFirstRelease(question.filter) }
      : question
  }

  isCongestedFor(cell: Cell): boolean {
    return this.congested && (this.congestedBy?.includes(flowOf(cell)) ?? true)
  }

  /** Something has a use for this very link, where a view could do with another of its bucket. */
  keep(): void {
    this.neededMs = this.keptMs = this.context.nowMs
  }

  keepInView(): void {
    this.neededMs = this.context.nowMs
  }

  get isKept(): boolean {
    if (this.uses > 0) return true
    return this.keptMs !== undefined && this.context.nowMs - this.keptMs < this.context.settings.linkTimeoutMs
  }

  spare(): void {
    this.sparedMs = this.context.nowMs
  }

  /** One of its ends is crowded. It may close at any moment, so no route should begin on it. */
  get isSpare(): boolean {
    return this.sparedMs !== undefined && this.context.nowMs - this.sparedMs < this.context.settings.linkTimeoutMs
  }

  send(message: Message): void {
    if (!this.open) return
    if ('cell' in message) this.shareSchema(message.cell.domain)
    this.count(message)
    this.context.load.count(message)
    this.context.emit({ type: 'send', link: this.id, message })
  }

  /** A domain's schema goes ahead of any message about it, so no peer acts on an older one than its sender had. */
  shareSchema(domain: string): void {
    const record = this.schemas.get(domain)
    if (record === undefined || this.shared?.get(domain) === record.edition) return
    this.noteSchema(record)
    this.send({ type: 'schema', record })
  }

  noteSchema({ domain, edition }: SchemaRecord): void {
    if (this.shared === undefined || this.shared.size > this.context.settings.maxSchemas) this.shared = new Map()
    this.shared.set(domain, edition)
  }

  private count(message: Message): void {
    const { counters } = this.context
    counters.messagesSent++
    if (message.type === 'span') counters.copiesDown += eventsIn(message.span)
    else if (message.type === 'copy') counters.copiesToHolder += eventsIn(message.span)
    else if (message.type === 'request' && message.question.type === 'publish') {
      counters.copiesToRoot += message.question.batch.length
    } else if (message.type === 'request' && message.question.type === 'feedKeys') {
      for (const { batch } of message.question.writes) counters.copiesToRoot += batch.length
    } else if (message.type === 'reply') {
      for (const { batch } of pageOf(message.answer) ?? []) counters.copiesPulled += batch.length
    }
  }
}

export function preferDirect(links: Link[]): Link | undefined {
  return links.find((link) => link.isDirect) ?? links[0]
}

export function eventsIn(span: Span): number {
  return span.entries.reduce((sum, entry) => sum + entry.batch.length, 0)
}
