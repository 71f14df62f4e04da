import type { Digest } from '../base/cryptography.js'
import { ProtocolError } from '../base/errors.js'

export const DIGEST_BYTES = 32
/** Leaves start with 0, so no leaf can pass for an inner node. */
const INNER_NODE = 1
const pair = new Uint8Array(1 + 2 * DIGEST_BYTES).fill(INNER_NODE)
const codes = Array.from({ length: DIGEST_BYTES }, () => 0)

type Sha256 = (bytes: Uint8Array) => Digest

export interface Leaf {
  /** Its index among the leaves of the whole tree. */
  readonly place: number
  readonly bytes: Uint8Array
}

function writeDigest(digest: Digest, target: Uint8Array, offset: number): void {
  for (let at = 0; at < DIGEST_BYTES; at++) target[offset + at] = digest.charCodeAt(at)
}

export function bytesOfDigest(digest: Digest): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(DIGEST_BYTES)
  writeDigest(digest, bytes, 0)
  return bytes
}

export function readDigest(source: Uint8Array, offset: number): Digest {
  for (let at = 0; at < DIGEST_BYTES; at++) codes[at] = source[offset + at] ?? 0
  return String.fromCharCode(...codes)
}

function parentOf(sha256: Sha256, left: Digest, right: Digest): Digest {
  writeDigest(left, pair, 1)
  writeDigest(right, pair, 1 + DIGEST_BYTES)
  return sha256(pair)
}

/** The root alone, level by level. The odd node at a level's end moves up as it is. */
export function rootOf(sha256: Sha256, leaves: readonly Uint8Array[]): Digest {
  const level = leaves.map((leaf) => sha256(leaf))
  for (let width = level.length; width > 1; width = (width + 1) >>> 1) {
    for (let at = 0; at < width; at += 2) {
      const left = level[at] ?? ''
      level[at >>> 1] = at + 1 < width ? parentOf(sha256, left, level[at + 1] ?? '') : left
    }
  }
  return level[0] ?? ''
}

/**
 * The part of a Merkle tree that some of its leaves and their proof reveal. It has the shape of RFC 6962: a left
 * subtree is always complete. Nodes are numbered as in a heap, and lists of leaves are in order of place.
 */
export class MerkleTree {
  readonly root: Digest
  private readonly width: number
  /** The known nodes and their digests. Most trees are never asked for a proof, so the table waits until one is. */
  private readonly nodes: number[] = []
  private readonly digests: Digest[] = []
  private slots: Uint16Array | undefined

  constructor(
    sha256: Sha256,
    private readonly count: number,
    leaves: readonly Leaf[],
    proof: Uint8Array,
  ) {
    this.width = 2 ** (32 - Math.clz32(count - 1))
    let nextLeaf = 0
    let proofOffset = 0
    const hash = (node: number, start: number, size: number): Digest => {
      const leaf = leaves[nextLeaf]
      const half = size >>> 1
      let digest: Digest
      if (leaf === undefined || leaf.place >= start + size) {
        if (proofOffset + DIGEST_BYTES > proof.length) throw new ProtocolError('a proof is too short')
        digest = readDigest(proof, proofOffset)
        proofOffset += DIGEST_BYTES
      } else if (size === 1) {
        digest = sha256(leaf.bytes)
        nextLeaf++
      } else {
        digest = hash(2 * node, start, half)
        if (start + half < count) digest = parentOf(sha256, digest, hash(2 * node + 1, start + half, half))
      }
      this.nodes.push(node)
      this.digests.push(digest)
      return digest
    }
    this.root = hash(1, 0, this.width)
    if (proofOffset < proof.length) throw new ProtocolError('a proof is too long')
  }

  /** The proof for some of the leaves that this tree was made from. */
  proofOf(leaves: readonly Leaf[]): Uint8Array {
    const slots = (this.slots ??= this.slotsByNode())
    const digests: Digest[] = []
    let nextLeaf = 0
    const visit = (node: number, start: number, size: number): void => {
      if (start >= this.count) return
      if ((leaves[nextLeaf]?.place ?? Infinity) >= start + size) {
        const digest = this.digests[(slots[node] ?? 0) - 1]
        if (digest === undefined) throw new Error('asked to prove a leaf that the tree lacks')
        digests.push(digest)
      } else if (size === 1) {
        nextLeaf++
      } else {
        visit(2 * node, start, size >>> 1)
        visit(2 * node + 1, start + (size >>> 1), size >>> 1)
      }
    }
    visit(1, 0, this.width)
    const proof = new Uint8Array(digests.length * DIGEST_BYTES)
    digests.forEach((digest, index) => writeDigest(digest, proof, index * DIGEST_BYTES))
    return proof
  }

  /** For each node, one more than its place among the known ones, or zero. */
  private slotsByNode(): Uint16Array {
    const slots = new Uint16Array(2 * this.width)
    this.nodes.forEach((node, at) => (slots[node] = at + 1))
    return slots
  }
}
