import { parseEvent, type Filter } from '@siftcast/schema'
import { compareRanks, type Rank } from '../model/write-order.js'
import type { Context } from '../runtime/context.js'
import type { DeliveredEvent, ValueChange } from '../runtime/effects.js'
import type { Picked } from './latest-picker.js'
import { deliveredOf } from './outlet.js'

/** What a value in view costs beside its text, which is held as JSON and parsed. */
const VALUE_OVERHEAD_BYTES = 512

interface Shown {
  readonly id: string
  readonly json: string
  readonly bytes: number
  readonly expiresMs: number | undefined
}

/** The last write to a key that the view has met. It is kept for a while after a leave, so that no older one enters. */
interface Known {
  /** Undefined if any write beats it. */
  readonly rank: Rank | undefined
  readonly leaf: number
  /** The `round` in which it came. */
  readonly round: number
  shown: Shown | undefined
}

/** The values in a view, and the changes to them that the application has yet to be told. */
export class ViewValues {
  bytes = 0
  private readonly known = new Map<string, Known>()
  private changes = new Map<string, DeliveredEvent | undefined>()
  /** Keeps the keys of one `latestBy` apart from those of the last. */
  private prefix = ''
  private round = 0
  /** The times at which a timer will take values out, and their keys. */
  private readonly expiring = new Map<number, Set<string>>()

  constructor(
    private readonly context: Context,
    private filter: Filter,
    private readonly onChanged: () => void,
  ) {}

  isShown(key: string): boolean {
    return this.known.get(key)?.shown !== undefined
  }

  /** Whether the write could change what is shown. */
  concerns(key: string, write: Picked): boolean {
    return this.isShown(key) || this.belongs(write)
  }

  /** What the write would add, if it entered. */
  bytesToEnter(key: string, write: Picked): number {
    return !this.isShown(key) && this.belongs(write) ? bytesOf(write) : 0
  }

  offer(key: string, write: Picked): void {
    const { origin, event } = write
    const standing = this.known.get(key)
    if (standing === undefined && !this.belongs(write)) return
    const lead = standing?.rank && (compareRanks(origin.rank, standing.rank) || event.place - standing.leaf)
    if ((lead ?? 1) >= 0) this.put(key, write)
  }

  /** A read of all values begins. What comes from now on may be newer than what that finds. */
  beginRound(): void {
    this.round++
  }

  /** What the read did not find is gone, and what it found stands even over a higher rank, which may have been lost. */
  endRound(found: ReadonlyMap<string, Picked>): void {
    for (const [key, known] of this.known) {
      if (known.round === this.round) continue
      if (!found.has(key)) this.hide(key)
      this.known.set(key, { ...known, rank: undefined })
    }
    for (const [key, picked] of found) this.offer(key, picked)
  }

  setFilter(filter: Filter): void {
    this.filter = filter
    for (const [key, { shown }] of this.known)
      if (shown && !filter.matches(parseEvent(shown.json) ?? {})) this.hide(key)
  }

  /** Only for a key that is not shown. */
  forget(key: string): void {
    this.known.delete(key)
  }

  /** All leave, since keys are about to be made of other attributes. */
  rekey(keyIndex: string): void {
    for (const key of this.known.keys()) this.hide(key)
    this.known.clear()
    this.prefix = keyIndex
  }

  /** Timers cannot be cancelled, so only values that are about to expire get one. */
  tick(): void {
    for (const [key, { shown }] of this.known) this.timeExpiry(key, shown?.expiresMs)
  }

  takeChanges(): ValueChange[] {
    const changes = Array.from(this.changes, ([key, event]) => ({ key, event }))
    this.changes = new Map()
    return changes
  }

  private belongs({ origin, event: { data } }: Picked): boolean {
    return data !== undefined && this.filter.matches(data) && (origin.batch.expiresMs ?? Infinity) > this.context.nowMs
  }

  private put(key: string, write: Picked): void {
    const { origin, event } = write
    const { expiresMs, source, header } = origin.batch
    const before = this.known.get(key)?.shown
    const known: Known = { rank: origin.rank, leaf: event.place, round: this.round, shown: before }
    this.known.set(key, known)
    if (!this.belongs(write)) return this.hide(key)
    const { json } = event
    const sequence = header.first + event.place
    const id = `${source}/${sequence}`
    if (before?.id === id) return
    known.shown = { id, json, expiresMs, bytes: bytesOf(write) }
    this.bytes += known.shown.bytes - (before?.bytes ?? 0)
    this.timeExpiry(key, expiresMs)
    this.note(key, deliveredOf(origin.batch, event))
  }

  private hide(key: string): void {
    const known = this.known.get(key)
    if (known?.shown === undefined) return
    this.bytes -= known.shown.bytes
    known.shown = undefined
    this.note(key, undefined)
  }

  private note(key: string, event: DeliveredEvent | undefined): void {
    this.changes.set(this.prefix + key, event)
    this.onChanged()
  }

  private timeExpiry(key: string, expiresMs: number | undefined): void {
    const { context, expiring } = this
    if (expiresMs === undefined || expiresMs > context.nowMs + 2 * context.settings.heartbeatMs) return
    if (expiring.get(expiresMs)?.add(key) !== undefined) return
    const keys = new Set([key])
    expiring.set(expiresMs, keys)
    context.timers.add('expireValues', expiresMs, () => {
      expiring.delete(expiresMs)
      for (const each of keys) if (this.known.get(each)?.shown?.expiresMs === expiresMs) this.hide(each)
    })
  }
}

function bytesOf({ event }: Picked): number {
  return VALUE_OVERHEAD_BYTES + 2 * event.size
}
