import { CHECKSUM_BYTES, checkedBody, checksumOf, type Hasher } from './checksum.js'

/** A record is a mark, a checksum of the rest, the length of its body, four doubles, and the body. */
const MARK_BYTES = 4
const LENGTH_AT = MARK_BYTES + CHECKSUM_BYTES
const NUMBERS_AT = LENGTH_AT + 4
const NUMBERS = ['position', 'appendedAtMs', 'stamp', 'syncedLength'] as const
const PREFIX_BYTES = NUMBERS_AT + 8 * NUMBERS.length

/** The position of a file's first record, which says whose file it is, and the stamp of an entry that has none. */
export const NONE = -1

export interface FileRecord {
  readonly position: number
  readonly appendedAtMs: number
  readonly stamp: number
  /** So much of the segment had been synced when this was written. */
  readonly syncedLength: number
  readonly body: Uint8Array
}

/** An intact record, and the bytes that it takes among those that were searched. */
export interface FoundRecord extends FileRecord {
  readonly start: number
  readonly end: number
}

/** A file's name is random and stays on its peer, so no publisher can put this mark in a payload. */
function markOf(file: string): number {
  return parseInt(file.slice(0, 2 * MARK_BYTES), 16)
}

export function encodeRecord(hasher: Hasher, file: string, record: FileRecord): Uint8Array {
  const bytes = new Uint8Array(PREFIX_BYTES + record.body.length)
  const view = new DataView(bytes.buffer)
  view.setUint32(0, markOf(file))
  view.setUint32(LENGTH_AT, record.body.length)
  NUMBERS.forEach((name, at) => view.setFloat64(NUMBERS_AT + 8 * at, record[name]))
  bytes.set(record.body, PREFIX_BYTES)
  bytes.set(checksumOf(hasher, bytes.subarray(LENGTH_AT)), MARK_BYTES)
  return bytes
}

/** The intact records in part of a file. After damage it looks for the next mark, so a bad record costs only itself. */
export function findRecords(hasher: Hasher, file: string, bytes: Uint8Array): FoundRecord[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const mark = markOf(file)
  const records: FoundRecord[] = []
  for (let start = 0; start + PREFIX_BYTES <= bytes.length; start++) {
    if (view.getUint32(start) !== mark) continue
    const end = start + PREFIX_BYTES + view.getUint32(start + LENGTH_AT)
    if (end > bytes.length || checkedBody(hasher, bytes.subarray(start + MARK_BYTES, end)) === undefined) continue
    const [position = 0, appendedAtMs = 0, stamp = 0, syncedLength = 0] = NUMBERS.map((_, at) =>
      view.getFloat64(start + NUMBERS_AT + 8 * at),
    )
    const body = bytes.subarray(start + PREFIX_BYTES, end)
    records.push({ position, appendedAtMs, stamp, syncedLength, body, start, end })
    start = end - 1
  }
  return records
}
