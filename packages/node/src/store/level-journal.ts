// The layout is in LevelDB's doc/log_format.md. Its list of files has the same.
import { checksumOf, hasPrefixWithChecksum } from './level-checksum.js'

const BLOCK_BYTES = 32_768
const HEADER_BYTES = 7
const SECTOR_BYTES = 512

/**
 * The contents of a journal's records, or undefined if it is damaged. One that merely stops short, as after a crash in
 * mid-write, is sound: that write was never confirmed.
 */
export function readJournal(journal: Buffer): Buffer[] | undefined {
  const contents: Buffer[] = []
  let at = 0
  while (at + HEADER_BYTES <= journal.length) {
    const blockEnd = at - (at % BLOCK_BYTES) + BLOCK_BYTES
    if (blockEnd - at < HEADER_BYTES) {
      at = blockEnd
      continue
    }
    const checksum = journal.readUInt32LE(at)
    const typeAt = at + HEADER_BYTES - 1
    const end = at + HEADER_BYTES + journal.readUInt16LE(at + 4)
    if (end > blockEnd) return undefined
    // A whole record with a damaged length looks like one that was cut short, except by its checksum.
    if (end > journal.length) return hasPrefixWithChecksum(journal.subarray(typeAt), checksum) ? undefined : contents
    if (checksumOf(journal, typeAt, end) !== checksum) {
      // After a power cut, the sectors that never reached the disk read as zeros.
      const lastSector = end - 1 - ((end - 1) % SECTOR_BYTES)
      return journal.subarray(Math.max(at, lastSector)).every((byte) => byte === 0) ? contents : undefined
    }
    contents.push(journal.subarray(at + HEADER_BYTES, end))
    at = end
  }
  return contents
}
