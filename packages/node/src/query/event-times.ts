import { counted, messageOf, parseTimestamp, printable, readPath, spellPath } from '@siftcast/schema'
import type { JsonObject, Path } from '@siftcast/schema'
import type { Warning } from '../api/peer.js'

/** However many events are concerned, each warning comes at most this often. */
const WARNING_SPACING_MS = 10_000

type Trouble = 'late' | 'untimed' | 'ahead'

interface Tally {
  count: number
  warnedOf: number
  quietUntilMs: number
  /** Of the last such event. */
  detail: string
}

const WORDING: Record<Trouble, (events: string) => string> = {
  late: (events) => `${events} came too late to count; allow more lateness`,
  untimed: (events) => `${events} had no usable time, and did not count`,
  ahead: (events) => `${events} dated far in the future did not move the query's clock`,
}

/** Reads the times of a query's events, and counts those that are missing, late or far ahead. */
export class EventTimes {
  /** Why the last `read` gave NaN. */
  fault = ''
  format: Parameters<typeof parseTimestamp>[1] = {}
  private readonly tallies = new Map<Trouble, Tally>()
  private hasMetSeconds = false

  constructor(private readonly warn: (warning: Warning) => void) {}

  read(data: JsonObject, path: Path): number {
    const value = readPath(data, path)
    if (typeof value === 'number' && value >= 1e9 && value < 1e10) this.warnOfSeconds(path, value)
    try {
      if (typeof value === 'string' || typeof value === 'number') return parseTimestamp(value, this.format)
      this.fault = `${spellPath(path)} is ${(value ?? null) === null ? 'missing' : 'neither text nor a number'}`
    } catch (error) {
      this.fault = messageOf(error)
    }
    return NaN
  }

  count(trouble: Trouble, detail: string): void {
    const tally = this.tallies.get(trouble) ?? { count: 0, warnedOf: 0, quietUntilMs: 0, detail }
    this.tallies.set(trouble, Object.assign(tally, { count: tally.count + 1, detail }))
  }

  /** Each warning has the count from the query's start. */
  report({ isLast = false } = {}): void {
    for (const [trouble, tally] of this.tallies) {
      if (tally.count === tally.warnedOf || (!isLast && performance.now() < tally.quietUntilMs)) continue
      tally.warnedOf = tally.count
      tally.quietUntilMs = performance.now() + WARNING_SPACING_MS
      const message = printable(`${WORDING[trouble](counted(tally.count, 'event'))} (${tally.detail})`)
      this.warn({ kind: trouble === 'late' ? 'late' : 'time', message })
    }
  }

  private warnOfSeconds(path: Path, value: number): void {
    if (this.hasMetSeconds) return
    this.hasMetSeconds = true
    const reading = `${value} counts milliseconds and means ${new Date(value).toISOString()}`
    this.warn({ kind: 'time', message: printable(`${spellPath(path)}: ${reading}; it may be meant as seconds`) })
  }
}
