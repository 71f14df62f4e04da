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

/** A leaf, a subtree that is known only by its digest in a proof, or the parent of two others. */
interface Node {
  digest: Digest | undefined
  readonly leaf: Leaf | undefined
  readonly left: Node | undefined
  readonly right: Node | undefined
  /** The places below it end here, at the latest. */
  readonly end: number
}

/**
 * The part of a Merkle tree that some of its leaves and their proof reveal. It has the shape of RFC 6962: a left
 * subtree is always complete. Lists of leaves are in order of place. A node is hashed only when it is asked for, so
 * proving part of a part costs nothing for the leaves that stay.
 */
export class MerkleTree {
  private readonly top: Node

  constructor(
    private readonly sha256: Sha256,
    count: number,
    leaves: readonly Leaf[],
    proof: Uint8Array,
  ) {
    let nextLeaf = 0
    let proofOffset = 0
    const build = (start: number, size: number): Node => {
      const leaf = leaves[nextLeaf]
      const end = start + size
      if (leaf === undefined || leaf.place >= end) {
        if (proofOffset + DIGEST_BYTES > proof.length) throw new ProtocolError('a proof is too short')
        const digest = readDigest(proof, proofOffset)
        proofOffset += DIGEST_BYTES
        return { digest, leaf: undefined, left: undefined, right: undefined, end }
      }
      if (size === 1) return { digest: undefined, leaf: leaves[nextLeaf++], left: undefined, right: undefined, end }
      const half = size >>> 1
      const left = build(start, half)
      if (start + half >= count) return left
      return { digest: undefined, leaf: undefined, left, right: build(start + half, half), end }
    }
    this.top = build(0, 2 ** (32 - Math.clz32(count - 1)))
    if (proofOffset < proof.length) throw new ProtocolError('a proof is too long')
  }

  get root(): Digest {
    return this.digestOf(this.top)
  }

  /** The proof for some of the leaves that this tree was made from. */
  proofOf(leaves: readonly Leaf[]): Uint8Array {
    const digests: Digest[] = []
    let nextLeaf = 0
    const visit = (node: Node): void => {
      const { left, right, leaf, end } = node
      if ((leaves[nextLeaf]?.place ?? Infinity) >= end) digests.push(this.digestOf(node))
      else if (leaf !== undefined) nextLeaf++
      else if (left === undefined || right === undefined) throw new Error('asked to prove a leaf that the tree lacks')
      else {
        visit(left)
        visit(right)
      }
    }
    visit(this.top)
    const proof = new Uint8Array(digests.length * DIGEST_BYTES)
    digests.forEach((digest, index) => writeDigest(digest, proof, index * DIGEST_BYTES))
    return proof
  }

  private digestOf(node: Node): Digest {
    const { digest, leaf, left, right } = node
    if (digest !== undefined) return digest
    if (left === undefined || right === undefined) return (node.digest = this.sha256(leaf?.bytes ?? new Uint8Array()))
    return (node.digest = parentOf(this.sha256, this.digestOf(left), this.digestOf(right)))
  }
}
