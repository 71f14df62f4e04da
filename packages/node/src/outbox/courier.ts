import { areAlike, isRemoval, type NewEvent } from '@siftcast/multicast'
import { admitEvent, EventError, messageOf, SchemaError, schemaOf } from '@siftcast/schema'
import { NoHistoryError, RefusedError, SchemaConflictError } from '../api/errors.js'
import type { OutboxOptions } from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import type { Domains } from '../domain/domains.js'
import { sizeOf } from '../domain/publish-queue.js'
import { readmitRemoval } from '../domain/removal.js'
import type { OutboxFile, OutboxStore, Parcel, ParcelEvent } from '../store/outbox-store.js'
import { cutIntoBatches } from './batches.js'

const SCHEMA_FAULTS = [EventError, SchemaError, SchemaConflictError, NoHistoryError]
/** How every release says that a publisher lacks the right. A refusal has no code on the wire, only these words. */
const NOT_ALLOWED = /^(?:\S+ is not among the publishers of|only the identity \S+ can announce the schema of) /

/** Any other fault, such as a root's full disk or a clock that is not set yet, may pass, so the events stay. */
const isFaultOfEvents = (error: unknown): boolean =>
  error instanceof RefusedError ? NOT_ALLOWED.test(error.message) : SCHEMA_FAULTS.some((kind) => error instanceof kind)

export interface CourierParts extends OutboxOptions {
  /** That of the events which this peer adds. */
  readonly run: string
  readonly store: OutboxStore
  readonly domains: Domains
  readonly warn: (warning: Warning) => void
}

/** Takes one domain's batches from the disk to the network. A crash between any two of its steps loses nothing. */
export class Courier {
  /** The texts of the schemas that it has opened the domain with. */
  private readonly opened = new Set<string | undefined>()

  constructor(
    private readonly parts: CourierParts,
    private readonly stopped: AbortSignal,
  ) {}

  async deliver(files: readonly OutboxFile[]): Promise<void> {
    const { store, warn } = this.parts
    const sound: OutboxFile[] = []
    const parcels: Parcel[] = []
    const isSent = files.at(-1)?.state === 'sent'
    for (const file of files) {
      const parcel = isSent ? undefined : await store.read(file)
      if (parcel !== undefined) parcels.push(parcel)
      if (parcel !== undefined || isSent) sound.push(file)
      else warn({ kind: 'store', message: await store.setAsideDamaged(file) })
    }
    let last = sound.pop()
    if (last === undefined) return
    if (parcels[0] !== undefined) {
      last = await store.mark(last, 'sending')
      const refused = await this.send(parcels[0], parcels)
      // Without their schema, they follow the one that stands if they are moved back.
      const aside = { ...parcels[0], schema: undefined, events: refused }
      if (refused.length > 0) warn({ kind: 'refused', message: await store.setAside(aside, last.stamp) })
      last = await store.mark(last, 'sent')
    }
    for (const file of [...sound, last]) await store.remove(file)
  }

  /** Gives the events that were refused. */
  private async send({ domain, run }: Parcel, parcels: readonly Parcel[]): Promise<ParcelEvent[]> {
    const { domains, onSent } = this.parts
    const refused: ParcelEvent[] = []
    const refuse = (events: readonly ParcelEvent[], error: unknown): void => {
      if (!isFaultOfEvents(error)) throw error
      refused.push(...events.map((event) => ({ ...event, refusal: messageOf(error) })))
    }
    const admitted: (ParcelEvent & NewEvent)[] = []
    for (const { schema, events } of parcels) {
      const isOpen = await this.open(domain, schema).then(
        () => true,
        (error: unknown) => refuse(events, error),
      )
      for (const event of isOpen === true ? events : []) {
        try {
          admitted.push(this.admit(domain, event))
        } catch (error) {
          refuse([event], error)
        }
      }
    }
    const measure = (event: ParcelEvent): { events: number; bytes: number } => ({ events: 1, bytes: sizeOf(event) })
    const follows = (event: ParcelEvent, previous: ParcelEvent): boolean =>
      event.sequence === previous.sequence + 1 && areAlike(event, previous)
    for (const events of cutIntoBatches(admitted, measure, follows)) {
      this.stopped.throwIfAborted()
      const id = { run, first: events[0].sequence }
      await domains.publishAs(id, domain, events).then(
        (hasSubscribers) => {
          const hasAudience = hasSubscribers || domains.schemaOf(domain)?.history !== undefined
          onSent?.({ domain, events: events.length, isOlder: run !== this.parts.run, hasAudience })
        },
        (error: unknown) => refuse(events, error),
      )
    }
    return refused.sort((a, b) => a.sequence - b.sequence)
  }

  private async open(domain: string, schema: string | undefined): Promise<void> {
    if (this.opened.has(schema)) return
    this.stopped.throwIfAborted()
    await this.parts.domains.open(domain, schema === undefined ? undefined : schemaOf(JSON.parse(schema)))
    this.opened.add(schema)
  }

  /** The event may have entered under another schema than the one that stands, or under none. */
  private admit(domain: string, event: ParcelEvent): ParcelEvent & NewEvent {
    const { json, payload, isSealed } = event
    const schema = this.parts.domains.schemaOf(domain)
    if (isRemoval(event)) return { ...event, ...readmitRemoval(domain, event, schema), payload }
    const admitted = admitEvent(json, schema, payload?.length)
    return { ...event, ...(isSealed ? admitEvent(json, undefined) : admitted) }
  }
}
