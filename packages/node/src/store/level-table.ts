// The layout is in LevelDB's doc/table_format.md. Its varints are those of protocol buffers.
import { reader, type Reader } from 'protons-runtime'
import { uncompress } from 'snappyjs'
import { checksumOf } from './level-checksum.js'

const FOOTER_BYTES = 48
const MAGIC = 0xdb4775248b80fb57n
const SNAPPY = 1
const MAX_INDEX_BYTES = 64 * 1024 * 1024

interface Block {
  bytes: Buffer
  /** Where the byte lies that names its compression. */
  typeAt: number
  isSound: boolean
}

/** The `typeAt` of each block that fails its checksum, or undefined if the blocks cannot be found. */
export function damagedBlocksIn(table: Buffer): number[] | undefined {
  try {
    const footer = reader(table.subarray(-FOOTER_BYTES))
    const indices = [readBlock(table, footer), readBlock(table, footer)]
    if (table.readBigUInt64LE(table.length - 8) !== MAGIC || !indices.every(({ isSound }) => isSound)) return undefined
    return indices
      .flatMap(({ bytes, typeAt }) => [
        ...valuesOf(table[typeAt] === SNAPPY ? uncompress(bytes, MAX_INDEX_BYTES) : bytes),
      ])
      .map((handle) => readBlock(table, reader(handle)))
      .flatMap(({ typeAt, isSound }) => (isSound ? [] : typeAt))
  } catch {
    return undefined
  }
}

function readBlock(table: Buffer, handle: Reader): Block {
  const start = handle.uint32()
  const typeAt = start + handle.uint32()
  const isSound = table.readUInt32LE(typeAt + 1) === checksumOf(table, start, typeAt + 1)
  return { bytes: table.subarray(start, typeAt), typeAt, isSound }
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
