// LevelDB rewrites every table whose keys overlap those of a new one, and history is written to many logs at once. Under
// their own keys, entries would make it rewrite the whole store again and again, with room for two copies. So a large
// value lies in a slot, and each new slot sorts between the small records and all older slots.
import type { KeyRange } from './level-store.js'

/** It sorts after all printable keys. */
const HIDDEN = '\x7f'
const SLOT_BYTES = 16

/** Where a large value lies. Under `TALLY_KEY` it holds the last slot number used, and the bytes of all live values. */
export interface Slot {
  number: number
  bytes: number
}

export const POINTER_MARK = '\0'
export const TALLY_KEY = `${HIDDEN}tally`
export const SMALL_RECORDS: KeyRange = { first: ' ', last: TALLY_KEY }

const digitsOf = (number: number): string => number.toString(16).padStart(14, '0')

export const valueKey = ({ number }: Slot): string => `${HIDDEN}value/${digitsOf(Number.MAX_SAFE_INTEGER - number)}`

/** Marks a slot whose value is no longer wanted. To delete the value at once would overlap all slots in between. */
export const spentKey = ({ number }: Slot): string => `${HIDDEN}spent/${digitsOf(number)}`

export const SPENT_PREFIX = `${HIDDEN}spent/`

export function encodeSlot({ number, bytes }: Slot): Uint8Array {
  const view = new DataView(new ArrayBuffer(SLOT_BYTES))
  view.setBigUint64(0, BigInt(number))
  view.setBigUint64(8, BigInt(bytes))
  return new Uint8Array(view.buffer)
}

export function decodeSlot(encoded: Uint8Array): Slot {
  const view = new DataView(encoded.buffer, encoded.byteOffset, encoded.length)
  return { number: Number(view.getBigUint64(0)), bytes: Number(view.getBigUint64(8)) }
}
