// The first release kept a value of 256 bytes or more under a key of its own, a slot, and pointed to it.
import { damagedStore, type FoundRecord, type LevelStore } from './level-store.js'

const POINTER_MARK = '\0'
/** The slots, and the records that account for them. */
const BOOKKEEPING = '\x7f'
const PAGE_BYTES = 1024 * 1024

const isPointer = ({ key }: FoundRecord): boolean => key.endsWith(POINTER_MARK)
const numberAt = (value: Uint8Array, offset: number): number => Number(Buffer.from(value).readBigUInt64BE(offset))
const bytesOf = (record: FoundRecord): number => (isPointer(record) ? numberAt(record.value, 8) : 0)
const slotKeyOf = (pointer: FoundRecord): string =>
  `${BOOKKEEPING}value/${(Number.MAX_SAFE_INTEGER - numberAt(pointer.value, 0)).toString(16).padStart(14, '0')}`

interface Page {
  records: FoundRecord[]
  /** The size of the values that came from slots. */
  slotBytes: number
}

/** The records whose keys start with `prefix`, in key order, each with its value wherever that lies. */
export async function* slottedPages(store: LevelStore, prefix: string): AsyncIterable<Page> {
  for await (const page of store.pages(prefix)) {
    while (page.length > 0) {
      let slotBytes = 0
      const last = page.findIndex((record) => (slotBytes += bytesOf(record)) > PAGE_BYTES)
      yield { records: await followed(store, page.splice(0, last === -1 ? page.length : last + 1)), slotBytes }
    }
  }
}

export async function bytesInSlots(store: LevelStore): Promise<number> {
  const [tally] = await store.getMany([`${BOOKKEEPING}tally`])
  return tally === undefined ? 0 : numberAt(tally, 8)
}

/** The keys of all pointers and slots, in a store that has few. */
export async function keysOfSlots(store: LevelStore): Promise<string[]> {
  const keys: string[] = []
  for await (const page of store.pages('')) {
    keys.push(...page.filter((record) => isPointer(record) || record.key.startsWith(BOOKKEEPING)).map(({ key }) => key))
  }
  return keys
}

async function followed(store: LevelStore, records: FoundRecord[]): Promise<FoundRecord[]> {
  const values = await store.getMany(records.filter(isPointer).map(slotKeyOf))
  return records.map((record) => {
    if (!isPointer(record)) return record
    const value = values.shift()
    if (value === undefined) throw damagedStore(store.path)
    return { key: record.key.slice(0, -POINTER_MARK.length), value }
  })
}
