// The layout is in LevelDB's doc/table_format.md. Its varints are those of protocol buffers.
import { reader, type Reader } from 'protons-runtime'
import { uncompress } from 'snappyjs'
import { checksumOf } from './level-checksum.js'

const FOOTER_BYTES = 48
const MAGIC = 0xdb4775248b80fb57n
const SNAPPY = 1
const MAX_INDEX_BYTES = 64 * 1024 * 1024

/** Whether every block matches its checksum. */
export function isTableSound(table: Buffer): boolean {
  try {
    const footer = reader(table.subarray(-FOOTER_BYTES))
    for (const index of [readBlock(table, footer), readBlock(table, footer)]) {
      const entries = index.isCompressed ? uncompress(index.bytes, MAX_INDEX_BYTES) : index.bytes
      for (const handle of valuesOf(entries)) readBlock(table, reader(handle))
    }
    return table.readBigUInt64LE(table.length - 8) === MAGIC
  } catch {
    return false
  }
}

function readBlock(table: Buffer, handle: Reader): { bytes: Buffer; isCompressed: boolean } {
  const start = handle.uint32()
  const typeAt = start + handle.uint32()
  if (table.readUInt32LE(typeAt + 1) !== checksumOf(table, start, typeAt + 1)) throw new Error('a block is damaged')
  return { bytes: table.subarray(start, typeAt), isCompressed: table[typeAt] === SNAPPY }
}

function* valuesOf(block: Buffer): Generator<Uint8Array> {
  const restarts = block.readUInt32LE(block.length - 4)
  const entries = reader(block.subarray(0, -4 * (restarts + 1)))
  while (entries.pos < entries.len) {
    const [, keyBytes, valueBytes] = [entries.uint32(), entries.uint32(), entries.uint32()]
    entries.skip(keyBytes + valueBytes)
    yield block.subarray(entries.pos - valueBytes, entries.pos)
  }
}
