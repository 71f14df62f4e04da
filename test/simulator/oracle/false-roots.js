import { hash } from 'node:crypto'

const PREFIX_BITS = 30
const LENGTHS = Array.from({ length: PREFIX_BITS }, (_, bucket) => bucket + 1)

/** The first `length` bits, behind a 1 that tells their number. */
const prefixOf = (bits, length) => (bits | (1 << PREFIX_BITS)) >>> (PREFIX_BITS - length)

/**
 * How many of a world's peers, all of them full, take themselves for the root of a key that another is closer to. If
 * a peer does so for any key, it does for its own position with one bit turned over.
 */
export function countFalseRoots({ livePeers, seed }) {
  const positions = livePeers.map(({ name }) => hash('sha256', `${seed}/${name}`, 'buffer'))
  const bitsOf = (position) => position.readUInt32BE() >>> (32 - PREFIX_BITS)
  const taken = new Set(positions.flatMap((position) => LENGTHS.map((length) => prefixOf(bitsOf(position), length))))
  const isFalseRoot = ({ process }, position, length) => {
    if (!taken.has(prefixOf(bitsOf(position), length) ^ 1)) return false
    const key = Buffer.from(position)
    key[(length - 1) >> 3] ^= 0x80 >> ((length - 1) & 7)
    return process.core.overlay.route(key.toString('latin1')) === 'root'
  }
  return livePeers.filter((peer, at) => LENGTHS.some((length) => isFalseRoot(peer, positions[at], length))).length
}
