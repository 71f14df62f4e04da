import { Quota } from '../base/quota.js'
import { SignedSchema } from '../format/generated/siftcast.js'
import { schemaCell } from '../model/cell.js'
import type { KnownSchemas, SchemaRecord } from '../model/schema-record.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'
import type { Journal } from '../store/journal.js'
import { schemaKey } from '../store/keys.js'
import type { Branch } from '../tree/branch.js'
import type { Trees } from '../tree/trees.js'
import type { Answer } from '../wire/messages.js'

/** Beside its root, this many of the closest peers keep a schema, whether or not anyone has the domain open. */
const KEEPERS = 2
/** What keeping a schema costs beside its text. */
const OVERHEAD_BYTES = 512

/** A branch of a domain's schema tree. No events come down it: a better schema spreads along its links, both ways. */
class SchemaWatch implements Branch {
  readonly congested = false
  current = false
  /** The peer whose quota the schema counts against, and with how much. */
  sponsor = ''
  bytes = 0

  constructor(private readonly onCurrent: () => void) {}

  onJoined(): void {
    if (!this.current) this.onCurrent()
    this.current = true
  }

  onSpan(): void {
    // Nothing is published to a schema's cell.
  }
}

export interface SchemaListener {
  isOpen: (domain: string) => boolean
  hasLog: (domain: string) => boolean
  changed: (domain: string) => void
  /** A watch has reached the schema's root. */
  confirmed: () => void
}

/** The best schema that this peer has seen per domain. Whoever keeps one also watches for a better one. */
export class Schemas {
  private readonly quota: Quota
  private readonly watches = new Map<string, SchemaWatch>()

  constructor(
    private readonly context: Context,
    private readonly records: Map<string, SchemaRecord>,
    private readonly overlay: Overlay,
    private readonly trees: Trees,
    private readonly journal: Journal,
    private readonly listener: SchemaListener,
  ) {
    this.quota = new Quota(context.settings.maxSchemaBytes)
  }

  get known(): KnownSchemas {
    return this.records
  }

  /** It pushes no other out: the logs that show which are in use are restored later. */
  restore(record: SchemaRecord): void {
    this.addWatch(record.domain)
    this.keep(record, this.context.peer)
  }

  watch(domain: string): SchemaWatch {
    const known = this.watches.get(domain)
    if (known !== undefined) return known
    const { maxSchemas } = this.context.settings
    const spares = this.watches.size < maxSchemas ? [] : this.spares()
    for (const [spare] of spares.slice(0, Math.max(0, spares.length + 1 - maxSchemas))) this.forget(spare)
    return this.addWatch(domain)
  }

  /** What the schema's root had when the watch began has arrived. */
  isCurrent(domain: string): boolean {
    return this.watches.get(domain)?.current ?? false
  }

  onRecord(link: Link, record: SchemaRecord): void {
    link.noteSchema(record)
    if (this.context.listens || this.listener.isOpen(record.domain)) this.adopt(record, link.peer)
    if (this.records.get(record.domain)?.beats(record) === true) link.shareSchema(record.domain)
  }

  /** As the root. Within one version the first to arrive stands, so an announcer is not told yes and then no. */
  onAnnounce(record: SchemaRecord | undefined, sponsor: string): Answer {
    if (record !== undefined && record.schema.version > (this.records.get(record.domain)?.schema.version ?? -1)) {
      this.adopt(record, sponsor)
    }
    return { type: 'announced' }
  }

  /** Has the closest peers keep the schemas that this peer is the root of. */
  replenish(): void {
    for (const domain of this.records.keys()) this.spread(domain)
  }

  private addWatch(domain: string): SchemaWatch {
    const watch = new SchemaWatch(() => this.context.defer('reroute', this.listener.confirmed))
    this.watches.set(domain, watch)
    this.trees.update(schemaCell(domain), watch, this.context.nextId(), [], [])
    return watch
  }

  private adopt(offered: SchemaRecord, sponsor: string): void {
    const { domain } = offered
    const previous = this.records.get(domain)
    if (!offered.beats(previous)) return
    const record = offered.succeeding(previous, this.context.wallMs)
    if (!this.listener.isOpen(domain) && !this.makeRoom(record, sponsor)) return
    this.keep(record, sponsor)
    this.journal.put(schemaKey(domain), SignedSchema.encode(record.signed))
    this.spread(domain)
    this.listener.changed(domain)
  }

  private keep(record: SchemaRecord, sponsor: string): void {
    this.records.set(record.domain, record)
    const watch = this.watch(record.domain)
    this.quota.add(watch.sponsor, -watch.bytes)
    watch.sponsor = sponsor
    watch.bytes = OVERHEAD_BYTES + record.size
    this.quota.add(sponsor, watch.bytes)
  }

  private spread(domain: string): void {
    const cell = schemaCell(domain)
    const key = this.context.keyOf(cell)
    const keepers = this.overlay.route(key) === 'root' ? this.overlay.view.byDistance(key).slice(0, KEEPERS) : []
    for (const link of [...this.trees.linksOf(cell), ...keepers]) link.shareSchema(domain)
  }

  /** A peer that floods this one with schemas pushes out only its own, and those of peers that have brought more. */
  private makeRoom({ domain, size }: SchemaRecord, sponsor: string): boolean {
    const { quota } = this
    const growth = OVERHEAD_BYTES + size - (this.watches.get(domain)?.bytes ?? 0)
    if (quota.allows(sponsor, growth)) return true
    for (const [spare, watch] of this.spares()) {
      if (spare === domain || quota.shareOf(watch.sponsor) < quota.shareOf(sponsor)) continue
      this.forget(spare)
      if (quota.allows(sponsor, growth)) return true
    }
    return false
  }

  /** The domains that are not in use here: first those of the peer that brought the most, and of those the oldest. */
  private spares(): [string, SchemaWatch][] {
    const { listener } = this
    const shareOf = ({ sponsor }: SchemaWatch): number => this.quota.shareOf(sponsor)
    return [...this.watches]
      .filter(([domain]) => !listener.isOpen(domain) && !listener.hasLog(domain))
      .sort(([, a], [, b]) => shareOf(b) - shareOf(a))
  }

  private forget(domain: string): void {
    const watch = this.watch(domain)
    this.quota.add(watch.sponsor, -watch.bytes)
    this.records.delete(domain)
    this.watches.delete(domain)
    this.trees.leave(schemaCell(domain), watch)
    this.journal.delete(schemaKey(domain))
  }
}
