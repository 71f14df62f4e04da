import type { StoreRecord } from '@siftcast/multicast'
import type { KeyRange, LevelStore } from './level-store.js'
import { decodeSlot, SMALL_RECORDS, SPENT_PREFIX, spentKey, valueKey, type Slot } from './slots.js'

/** The shares of the store that the journal and spent slots may take. They must fit in a history's working room. */
const JOURNAL_SHARE = 1 / 64
const SPENT_SHARE = 1 / 32
const MIN_SLACK_BYTES = 128 * 1024
/** The small records are rewritten all at once, so not before this share of their size has been written again. */
const SMALL_SHARE = 1 / 4
/** One step clears this many slots at most, and rewrites this much that lies between them. */
const STEP_SLOTS = 4096
const STEP_BYTES = 512 * 1024

/** Compacting it only turns the journal into a table. */
const NO_KEYS: KeyRange = { first: '\uffff', last: '\uffff' }

const bytesOf = (slots: Slot[]): number => slots.reduce((sum, slot) => sum + slot.bytes, 0)
const rangeOf = (slots: Slot[]): KeyRange => {
  const keys = slots.map(valueKey)
  return { first: keys.at(-1) ?? '', last: keys[0] ?? '' }
}
const deletionOf = (key: string): StoreRecord => ({ key, value: undefined })

/**
 * Gives back the space of deleted records, which LevelDB would keep until tens of megabytes had followed. Nothing else
 * may write while it works.
 */
export class Reclaimer {
  static async open(level: LevelStore): Promise<Reclaimer> {
    let spentBytes = 0
    for await (const page of level.pages(SPENT_PREFIX))
      spentBytes += bytesOf(page.map(({ value }) => decodeSlot(value)))
    return new Reclaimer(level, spentBytes)
  }

  private journalBytes = 0
  private uncompactedBytes = 0
  /** It sweeps the slots from oldest to newest, and then starts again. */
  private sweptTo = SPENT_PREFIX

  private constructor(
    private readonly level: LevelStore,
    private spentBytes: number,
  ) {}

  note(written: readonly StoreRecord[], spentBytes: number): void {
    for (const { key, value } of written) this.journalBytes += key.length + (value?.length ?? 0)
    this.spentBytes += spentBytes
  }

  /** Call it after each write, with the size of the slots in use. */
  async keepPace(liveBytes: number): Promise<void> {
    const slackOf = (share: number): number => MIN_SLACK_BYTES + share * liveBytes
    if (this.journalBytes >= slackOf(JOURNAL_SHARE) || this.spentBytes > slackOf(SPENT_SHARE)) {
      await this.clear(SMALL_SHARE, slackOf(SPENT_SHARE))
    }
  }

  clearAll(): Promise<void> {
    return this.clear(0, 0)
  }

  private async clear(smallShare: number, maxSpentBytes: number): Promise<void> {
    const { level } = this
    this.uncompactedBytes += this.journalBytes
    this.journalBytes = 0
    const isSmallDue = this.uncompactedBytes >= smallShare * (await level.diskBytes(SMALL_RECORDS))
    if (isSmallDue) this.uncompactedBytes = 0
    await level.compact(isSmallDue ? SMALL_RECORDS : NO_KEYS)

    while (this.spentBytes > maxSpentBytes) await this.clearStep()
    await level.trimBookkeeping()
  }

  private async clearStep(): Promise<void> {
    const { level } = this
    const markers = await level.firstOf({ first: this.sweptTo, last: `${SPENT_PREFIX}\uffff` }, STEP_SLOTS)
    let slots = markers.map(({ value }) => decodeSlot(value))
    if (slots.length === 0) {
      if (this.sweptTo === SPENT_PREFIX) this.spentBytes = 0
      this.sweptTo = SPENT_PREFIX
      return
    }
    while (slots.length > 1 && (await level.diskBytes(rangeOf(slots))) - bytesOf(slots) > STEP_BYTES) {
      slots = slots.slice(0, Math.ceil(slots.length / 2))
    }
    // The deletions must make a table of their own, or it would overlap all newer slots.
    await level.compact(NO_KEYS)
    await level.write(slots.map(valueKey).map(deletionOf))
    await level.compact(rangeOf(slots))
    // After a crash before this, the step is only repeated.
    await level.write(slots.map(spentKey).map(deletionOf))
    this.spentBytes -= bytesOf(slots)
    this.sweptTo = markers[slots.length - 1]?.key ?? SPENT_PREFIX
  }
}
