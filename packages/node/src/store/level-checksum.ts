const MASK = 0xa282ead8

const CRC32C_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0)
  return crc
})

const extended = (crc: number, byte: number): number => (crc >>> 8) ^ (CRC32C_TABLE[(crc ^ byte) & 0xff] ?? 0)
const masked = (crc: number): number => (((~crc >>> 15) | (~crc << 17)) + MASK) >>> 0

/** The CRC-32C of the bytes from `start` up to `end`, in the masked form that LevelDB stores. */
export function checksumOf(bytes: Uint8Array, start: number, end: number): number {
  let crc = -1
  for (let at = start; at < end; at++) crc = extended(crc, bytes[at] ?? 0)
  return masked(crc)
}

export function hasPrefixWithChecksum(bytes: Uint8Array, checksum: number): boolean {
  let crc = -1
  return bytes.some((byte) => masked((crc = extended(crc, byte))) === checksum)
}
