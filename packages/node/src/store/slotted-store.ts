import type { StoreRecord } from '@siftcast/multicast'
import { Reclaimer } from './level-reclaimer.js'
import { damagedStore, LevelStore, type FoundRecord } from './level-store.js'
import { decodeSlot, encodeSlot, POINTER_MARK, spentKey, TALLY_KEY, valueKey, type Slot } from './slots.js'
import type { Store } from './store.js'

/** A shorter value takes less room on disk than a log counts for it, even while LevelDB has two copies. */
const MIN_SLOTTED_BYTES = 256
const PAGE_BYTES = 4 * 1024 * 1024
/** What was deleted leaves the disk this soon, however little it is. */
const CLEAR_DELAY_MS = 60_000

const isPointer = ({ key }: FoundRecord): boolean => key.endsWith(POINTER_MARK)

/** The store on disk. It keeps large values in slots, and so needs little more room than its records take. */
export class SlottedStore implements Store {
  /** Throws what `inUse` gives if the store is open elsewhere, in this process or another. */
  static async open(path: string, inUse: () => Error): Promise<SlottedStore> {
    const level = await LevelStore.open(path, inUse)
    try {
      const [tally] = await level.getMany([TALLY_KEY])
      const reclaimer = await Reclaimer.open(level)
      return new SlottedStore(path, level, reclaimer, tally === undefined ? { number: 0, bytes: 0 } : decodeSlot(tally))
    } catch (error) {
      await level.close()
      throw error
    }
  }

  private queue: Promise<unknown> = Promise.resolve()
  private clearTimer: NodeJS.Timeout | undefined

  private constructor(
    private readonly path: string,
    private readonly level: LevelStore,
    private readonly reclaimer: Reclaimer,
    private tally: Slot,
  ) {}

  get(key: string): Promise<Uint8Array | undefined> {
    return this.inTurn(async () => {
      const [value, pointer] = await this.level.getMany([key, key + POINTER_MARK])
      if (pointer === undefined) return value
      return (await this.followed([{ key: key + POINTER_MARK, value: pointer }]))[0]?.value
    })
  }

  async *pages(prefix: string): AsyncIterable<StoreRecord[]> {
    await this.queue
    for await (const page of this.level.pages(prefix)) {
      while (page.length > 0) {
        let bytes = 0
        const last = page.findIndex(
          (record) => isPointer(record) && (bytes += decodeSlot(record.value).bytes) > PAGE_BYTES,
        )
        yield await this.followed(page.splice(0, last === -1 ? page.length : last + 1))
      }
    }
  }

  write(records: readonly StoreRecord[]): Promise<void> {
    const written = this.inTurn(() => this.apply(new Map(records.map(({ key, value }) => [key, value]))))
    this.tidy(() => this.reclaimer.keepPace(this.tally.bytes))
    return written
  }

  close(): Promise<void> {
    return this.inTurn(() => {
      clearTimeout(this.clearTimer)
      return this.level.close()
    })
  }

  private async apply(values: Map<string, Uint8Array | undefined>): Promise<void> {
    const pointers = await this.level.getMany(Array.from(values.keys(), (key) => key + POINTER_MARK))
    const tally = { ...this.tally }
    const changes: StoreRecord[] = []
    let spentBytes = 0
    for (const [at, [key, value]] of [...values].entries()) {
      const pointer = pointers[at]
      const isLarge = value !== undefined && value.length >= MIN_SLOTTED_BYTES
      if (pointer !== undefined) {
        const spent = decodeSlot(pointer)
        spentBytes += spent.bytes
        changes.push({ key: spentKey(spent), value: pointer }, { key: key + POINTER_MARK, value: undefined })
      }
      changes.push({ key, value: isLarge ? undefined : value })
      if (isLarge) {
        const slot = { number: ++tally.number, bytes: value.length }
        tally.bytes += slot.bytes
        changes.push({ key: valueKey(slot), value }, { key: key + POINTER_MARK, value: encodeSlot(slot) })
      }
    }
    tally.bytes -= spentBytes
    changes.push({ key: TALLY_KEY, value: encodeSlot(tally) })
    await this.level.write(changes)
    this.tally = tally
    this.reclaimer.note(changes, spentBytes)
    if (spentBytes > 0 || [...values.values()].includes(undefined)) this.clearLater()
  }

  /** The records, with each pointer replaced by what it points to. */
  private async followed(records: FoundRecord[]): Promise<FoundRecord[]> {
    const values = await this.level.getMany(records.filter(isPointer).map(({ value }) => valueKey(decodeSlot(value))))
    return records.map((record) => {
      if (!isPointer(record)) return record
      const value = values.shift()
      if (value === undefined) throw damagedStore(this.path)
      return { key: record.key.slice(0, -POINTER_MARK.length), value }
    })
  }

  private clearLater(): void {
    this.clearTimer ??= setTimeout(() => {
      this.clearTimer = undefined
      this.tidy(() => this.reclaimer.clearAll())
    }, CLEAR_DELAY_MS).unref()
  }

  /** Writes wait for it, so that garbage cannot outrun it. A disk that fails here fails the next write, which reports it. */
  private tidy(work: () => Promise<void>): void {
    void this.inTurn(work)
  }

  private inTurn<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(operation)
    this.queue = result.catch(() => undefined)
    return result
  }
}
