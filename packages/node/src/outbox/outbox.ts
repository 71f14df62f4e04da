import { bytesToHex, randomBytes } from '@noble/hashes/utils.js'
import { formatBytes, obtain } from '@siftcast/schema'
import delay from 'delay'
import { QueueFullError } from '../api/errors.js'
import type { Flushed, FlushOptions, OutboxControl } from '../api/internal.js'
import type { AllLimits } from '../base/limits.js'
import { withDeadline } from '../base/waiting.js'
import type { OutboxEntry } from '../domain/context.js'
import { EVENT_OVERHEAD_BYTES, sizeOf } from '../domain/publish-queue.js'
import { eventsIn, type OutboxFile, type Parcel, type ParcelEvent } from '../store/outbox-store.js'
import { cutIntoBatches } from './batches.js'
import type { CourierParts } from './courier.js'
import { Dispatcher, LOOK_MS_PER_FILE } from './dispatcher.js'

const RUN_BYTES = 8
const FLUSH_CHECK_MS = 20

type Entered = ParcelEvent & Pick<Parcel, 'schema'>

/** Events that are written together: all that came while the write before them was under way. */
interface Group {
  readonly byDomain: Map<string, Entered[]>
  readonly written: Promise<void>
  bytes: number
}

/** A peer's way into its outbox. It gives each event its id, and keeps it on disk for the dispatcher. */
export class Outbox implements OutboxControl {
  readonly dispatcher: Dispatcher
  /** New at each start, so that a copy of the directory cannot give two events one id. */
  private readonly run = bytesToHex(randomBytes(RUN_BYTES))
  private readonly nextSequence = new Map<string, number>()
  private gathering: Group | undefined
  private lastWrite: Promise<unknown> = Promise.resolve()
  private unwrittenBytes = 0
  private hasUnflushed = false

  constructor(
    private readonly parts: Omit<CourierParts, 'run'>,
    private readonly limits: AllLimits,
  ) {
    this.dispatcher = new Dispatcher({ ...parts, run: this.run })
  }

  /** Resolves once the events are on disk. */
  add({ domain, schema, events, isSealed }: OutboxEntry): Promise<void> {
    if (this.unwrittenBytes >= this.limits.maxQueuedBytes) {
      const limit = `${formatBytes(this.limits.maxQueuedBytes)} (maxQueuedBytes)`
      throw new QueueFullError(
        `the events that wait for the disk are at their limit of ${limit}: await earlier publishes first`,
      )
    }
    const group = (this.gathering ??= this.beginGroup())
    const entered = obtain(group.byDomain, domain, () => [])
    let sequence = this.nextSequence.get(domain) ?? 0
    for (const { json, payload, ttlMs } of events) {
      const bytes = sizeOf({ json, payload }) + EVENT_OVERHEAD_BYTES
      entered.push({ sequence: sequence++, json, payload, isSealed: isSealed && payload !== undefined, ttlMs, schema })
      group.bytes += bytes
      this.unwrittenBytes += bytes
    }
    this.nextSequence.set(domain, sequence)
    return group.written
  }

  async flush({ patienceMs, whileOnline = false, signal }: FlushOptions): Promise<Flushed> {
    this.hasUnflushed = false
    await this.lastWrite
    const awaited = await this.listSurely()
    const lastStamp = awaited.at(-1)?.stamp ?? 0
    const faultOf = (file: OutboxFile): string | undefined => this.dispatcher.faultOf(file)
    let files = awaited
    let progress = { left: eventsIn(files), atMs: performance.now() }
    while (files.some((file) => faultOf(file) === undefined) && performance.now() - progress.atMs < patienceMs) {
      if (whileOnline && !this.dispatcher.isOnline) break
      await delay(FLUSH_CHECK_MS + files.length * LOOK_MS_PER_FILE, { signal }).catch(() => signal?.throwIfAborted())
      files = (await this.listSurely()).filter(({ stamp }) => stamp <= lastStamp)
      if (eventsIn(files) < progress.left) progress = { left: eventsIn(files), atMs: performance.now() }
    }
    const fault = files.map(faultOf).find((each) => each !== undefined)
    const left = eventsIn(files)
    // What is set aside keeps the stamp of a file that it came from, whichever process did it.
    const stamps = new Set(awaited.map(({ stamp }) => stamp))
    for (const { stamp } of files) stamps.delete(stamp)
    const setAside = eventsIn((await this.parts.store.listRefused()).files.filter(({ stamp }) => stamps.has(stamp)))
    return { sent: Math.max(0, eventsIn(awaited) - left - setAside), setAside, left, fault }
  }

  async refused(): Promise<{ path: string; events: number }> {
    const { path, files } = await this.parts.store.listRefused()
    return { path, events: eventsIn(files) }
  }

  takeNotices(): AsyncIterable<string> {
    return this.parts.store.takeNotices()
  }

  others(): Promise<{ path: string; events: number }[]> {
    return this.parts.store.others()
  }

  /** For a stop: finishes the writes, and gives what this peer has added a moment to leave. It never fails. */
  async drain(hurry: AbortSignal): Promise<void> {
    await this.lastWrite
    if (!this.hasUnflushed) return
    const flush = (signal: AbortSignal): Promise<unknown> =>
      this.flush({ patienceMs: Infinity, whileOnline: true, signal })
    await withDeadline(this.limits.drainTimeoutMs, hurry, flush).catch(() => undefined)
  }

  /** A listing can miss the file that a courier renames meanwhile, but two in a row only one that is sent. */
  private async listSurely(): Promise<OutboxFile[]> {
    const { store } = this.parts
    const both = [...(await store.list()), ...(await store.list())].filter(this.dispatcher.isInScope)
    return [...new Map(both.map((file) => [file.stem, file])).values()].sort((a, b) => a.stamp - b.stamp)
  }

  private beginGroup(): Group {
    const written = this.lastWrite.then(async () => {
      this.gathering = undefined
      const parcels = [...group.byDomain].flatMap(([domain, entered]) => this.parcelsOf(domain, entered))
      await this.parts.store
        .add(parcels, this.limits.maxOutboxBytes)
        .finally(() => (this.unwrittenBytes -= group.bytes))
      this.hasUnflushed = true
      this.dispatcher.wake()
    })
    const group: Group = { byDomain: new Map(), written, bytes: 0 }
    this.lastWrite = written.catch(() => undefined)
    // A promise of its own, so that a failure which nobody awaits is not taken for handled.
    return Object.assign(group, { written: written.then() })
  }

  private parcelsOf(domain: string, entered: readonly Entered[]): Parcel[] {
    const batches = cutIntoBatches(
      entered,
      (event) => ({ events: 1, bytes: sizeOf(event) }),
      (event, previous) => event.schema === previous.schema,
    )
    return batches.map((events) => ({ domain, schema: events[0].schema, run: this.run, events }))
  }
}
