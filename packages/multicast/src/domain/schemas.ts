import type { Context } from '../core/context.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Journal } from '../store/journal.js'
import { schemaKey } from '../store/keys.js'
import type { Branch } from '../tree/branch.js'
import type { Trees } from '../tree/trees.js'
import { SignedSchema } from '../wire/generated/siftcast.js'
import type { Answer } from '../wire/messages.js'
import { schemaCell } from './cell.js'
import type { SchemaRecord } from './schema-record.js'

/** Beside its root, this many of the closest peers keep a schema, whether or not anyone has the domain open. */
const KEEPERS = 2

/** A branch of a domain's schema tree. No events come down it: a better schema spreads along its links, both ways. */
class Watch implements Branch {
  readonly congested = false
  current = false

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
  /** Whether the domain is open here, or has a log here. */
  isInUse: (domain: string) => boolean
  changed: (domain: string) => void
  /** A watch has reached the schema's root. */
  confirmed: () => void
}

/** The best schema that this peer has seen per domain. Whoever keeps one also watches for a better one. */
export class Schemas {
  private readonly watches = new Map<string, Watch>()
  private bytes = 0

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
    private readonly trees: Trees,
    private readonly journal: Journal,
    private readonly listener: SchemaListener,
  ) {}

  restore(record: SchemaRecord): void {
    this.keep(record)
  }

  watch(domain: string): void {
    if (this.watches.has(domain)) return
    this.makeRoom(0)
    const watch = new Watch(() => this.context.defer(this.listener.confirmed))
    this.watches.set(domain, watch)
    this.trees.join(schemaCell(domain), watch, [])
  }

  /** What the schema's root had when the watch began has arrived. */
  isCurrent(domain: string): boolean {
    return this.watches.get(domain)?.current ?? false
  }

  onRecord(link: Link, record: SchemaRecord): void {
    link.noteSchema(record.domain, record.digest)
    if (this.context.listens || this.listener.isInUse(record.domain)) this.adopt(record)
    // Its sender may have an older one.
    link.shareSchema(record.domain)
  }

  /** As the root. Within one version the first to arrive stands, so an announcer is not told yes and then no. */
  onAnnounce(record: SchemaRecord | undefined): Answer {
    if (
      record !== undefined &&
      record.schema.version > (this.context.records.get(record.domain)?.schema.version ?? -1)
    ) {
      this.adopt(record)
    }
    return { type: 'announced' }
  }

  /** Has the closest peers keep the schemas that this peer is the root of. */
  replenish(): void {
    for (const domain of this.context.records.keys()) this.spread(domain)
  }

  private adopt(record: SchemaRecord): void {
    const { domain } = record
    const previous = this.context.records.get(domain)
    if (!record.beats(previous)) return
    const fits = this.makeRoom(record.size - (previous?.size ?? 0), domain)
    if (!fits && !this.listener.isInUse(domain)) return
    this.keep(record)
    this.journal.put(schemaKey(domain), SignedSchema.encode(record.signed))
    this.spread(domain)
    this.listener.changed(domain)
  }

  private keep(record: SchemaRecord): void {
    const { records } = this.context
    this.bytes += record.size - (records.get(record.domain)?.size ?? 0)
    records.set(record.domain, record)
    this.watch(record.domain)
  }

  private spread(domain: string): void {
    const cell = schemaCell(domain)
    const key = this.context.keyOf(cell)
    const keepers = this.overlay.route(key) === 'root' ? this.overlay.view.byDistance(key).slice(0, KEEPERS) : []
    for (const link of [...this.trees.linksOf(cell), ...keepers]) link.shareSchema(domain)
  }

  /** Forgets the oldest domains that are not in use here, until one more and `bytes` more fit. */
  private makeRoom(bytes: number, sparing?: string): boolean {
    const { records, settings } = this.context
    const isNew = sparing === undefined || !this.watches.has(sparing)
    const fits = (): boolean =>
      this.watches.size + Number(isNew) <= settings.maxSchemas && this.bytes + bytes <= settings.maxSchemaBytes
    for (const [domain, watch] of this.watches) {
      if (fits()) break
      if (domain === sparing || this.listener.isInUse(domain)) continue
      this.bytes -= records.get(domain)?.size ?? 0
      records.delete(domain)
      this.watches.delete(domain)
      this.trees.leave(schemaCell(domain), watch)
      this.journal.delete(schemaKey(domain))
    }
    return fits()
  }
}
