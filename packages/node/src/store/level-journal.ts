// LevelDB skips damaged parts of its journal in silence, and then deletes the file. So the journal is checked first.
// Its layout is in LevelDB's doc/log_format.md.

const BLOCK_BYTES = 32_768
const HEADER_BYTES = 7
const CHECKSUM_MASK = 0xa282ead8

const CRC32C_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0)
  return crc
})

function maskedChecksum(bytes: Uint8Array): number {
  let crc = -1
  for (const byte of bytes) crc = (crc >>> 8) ^ (CRC32C_TABLE[(crc ^ byte) & 0xff] ?? 0)
  crc = ~crc
  return (((crc >>> 15) | (crc << 17)) + CHECKSUM_MASK) >>> 0
}

/** A journal that merely stops short, as after a crash in mid-write, is sound: that write was never confirmed. */
export function isJournalSound(journal: Buffer): boolean {
  let at = 0
  while (at + HEADER_BYTES <= journal.length) {
    const blockEnd = at - (at % BLOCK_BYTES) + BLOCK_BYTES
    if (blockEnd - at < HEADER_BYTES) {
      at = blockEnd
      continue
    }
    const end = at + HEADER_BYTES + journal.readUInt16LE(at + 4)
    if (end > blockEnd) return false
    if (end > journal.length) return true
    if (maskedChecksum(journal.subarray(at + HEADER_BYTES - 1, end)) !== journal.readUInt32LE(at)) {
      // After a power cut, the pages that never reached the disk read as zeros.
      return journal.subarray(end - 1).every((byte) => byte === 0)
    }
    at = end
  }
  return true
}
