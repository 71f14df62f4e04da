import type { Digest } from '../base/cryptography.js'

/** Negative if `a` is XOR-closer to `key` than `b` is. */
export function compareDistance(key: Digest, a: Digest, b: Digest): number {
  for (let at = 0; at < key.length; at++) {
    const byte = key.charCodeAt(at)
    const difference = (a.charCodeAt(at) ^ byte) - (b.charCodeAt(at) ^ byte)
    if (difference !== 0) return difference
  }
  return 0
}

/** The number of leading bits that two positions share. Each is in that Kademlia bucket of the other. */
export function bucketOf(a: Digest, b: Digest): number {
  for (let at = 0; at < a.length; at++) {
    const difference = a.charCodeAt(at) ^ b.charCodeAt(at)
    if (difference !== 0) return 8 * at + Math.clz32(difference) - 24
  }
  return 8 * a.length - 1
}

/**
 * Ranks the peers of one bucket, lowest first. It is the same from both ends, so peers tend to choose each other, and
 * unrelated to distance, so a view spreads over each bucket and no peer is everyone's choice.
 */
export function affinity(a: Digest, b: Digest): number {
  let rank = 0
  for (let at = a.length - 3; at < a.length; at++) rank = (rank << 8) | (a.charCodeAt(at) ^ b.charCodeAt(at))
  return rank
}
