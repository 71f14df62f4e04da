// The layout is in LevelDB's doc/log_format.md. Its list of files has the same.
import { checksumOf, hasPrefixWithChecksum } from './level-checksum.js'

const BLOCK_BYTES = 32_768
const HEADER_BYTES = 7
const SECTOR_BYTES = 512
const TYPES = { whole: 1, first: 2, last: 4, unknown: 0x7f }

/** Bytes of one block that are no record. */
interface Hole {
  from: number
  to: number
}

export interface Journal {
  contents: Buffer[]
  holes: Hole[]
  /** It has no holes, or only those that a crash leaves in its last write, which was never confirmed. */
  isSound: boolean
}

const blockEndOf = (at: number): number => at - (at % BLOCK_BYTES) + BLOCK_BYTES
const typeAt = (at: number): number => at + HEADER_BYTES - 1
const endOf = (journal: Buffer, at: number): number => at + HEADER_BYTES + journal.readUInt16LE(at + 4)

export function readJournal(journal: Buffer): Journal {
  const contents: Buffer[] = []
  const holes: Hole[] = []
  let lastWriteAt = -1
  for (let at = 0; at + HEADER_BYTES <= journal.length;) {
    const from = at
    if (blockEndOf(at) - at < HEADER_BYTES) at = blockEndOf(at)
    else if (isRecordAt(journal, at)) {
      if (journal.readUInt8(typeAt(at)) <= TYPES.first) lastWriteAt = at
      at = endOf(journal, at)
      contents.push(journal.subarray(from + HEADER_BYTES, at))
    } else {
      at = isCutShort(journal, at) ? journal.length : nextRecordInBlock(journal, at)
      holes.push({ from, to: at })
    }
  }
  const from = holes[0]?.from
  const isSound = from === undefined || (lastWriteAt < from && (isCutShort(journal, from) || isTorn(journal, from)))
  return { contents, holes, isSound }
}

/** Makes each hole a record that LevelDB passes over. It would drop all that follows in the block. */
export function fillHoles(journal: Buffer): void {
  for (const { from, to } of readJournal(journal).holes) {
    journal.writeUInt16LE(to - from - HEADER_BYTES, from + 4)
    journal.writeUInt8(TYPES.unknown, typeAt(from))
    journal.writeUInt32LE(checksumOf(journal, typeAt(from), to), from)
  }
}

function isRecordAt(journal: Buffer, at: number): boolean {
  const type = journal[typeAt(at)] ?? 0
  if (type < TYPES.whole || type > TYPES.last) return false
  const end = endOf(journal, at)
  if (end > Math.min(blockEndOf(at), journal.length)) return false
  return checksumOf(journal, typeAt(at), end) === journal.readUInt32LE(at)
}

function nextRecordInBlock(journal: Buffer, damagedAt: number): number {
  const limit = Math.min(blockEndOf(damagedAt), journal.length)
  let at = damagedAt + HEADER_BYTES
  while (at < limit && !isRecordAt(journal, at)) at++
  return at
}

/** A whole record with a damaged length looks like one that was cut short, except by its checksum. */
function isCutShort(journal: Buffer, at: number): boolean {
  const end = endOf(journal, at)
  if (end <= journal.length || end > blockEndOf(at) || journal.readUInt8(typeAt(at)) > TYPES.last) return false
  return !hasPrefixWithChecksum(journal.subarray(typeAt(at)), journal.readUInt32LE(at))
}

/** After a power cut, any sectors of a write may have missed the disk. They read as zeros. */
function isTorn(journal: Buffer, at: number): boolean {
  const end = Math.min(endOf(journal, at), journal.length)
  for (let sector = at - (at % SECTOR_BYTES); sector < end; sector += SECTOR_BYTES) {
    if (journal.subarray(Math.max(at, sector), sector + SECTOR_BYTES).every((byte) => byte === 0)) return true
  }
  return false
}
