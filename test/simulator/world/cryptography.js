import { hash } from 'node:crypto'
import { obtain } from '@siftcast/schema'

const sha256 = (bytes) => hash('sha256', bytes, 'latin1')

/** As long as an Ed25519 signature and as sensitive to its input, but anyone could make it. */
function fakeSignature(peer, bytes) {
  return new Uint8Array(hash('sha512', peer + sha256(bytes), 'buffer'))
}

/** Those of the latest world, which all its peers share. */
let known = { salt: undefined, positions: new Map() }

/**
 * Real SHA-256 and a cheap signature. The `salt` gives the same names other places in each world. `signerOf` gives
 * the identity that a peer signs as, which in a real full peer is its own.
 */
export function cryptographyOf(signer, salt, signerOf = (peer) => peer) {
  if (known.salt !== salt) known = { salt, positions: new Map() }
  const { positions } = known
  return {
    sha256,
    positionOf: (peer) => obtain(positions, peer, () => sha256(`${salt}/${peer}`)),
    sign: (bytes) => fakeSignature(signer, bytes),
    verify: (peer, bytes, signature) => Buffer.compare(fakeSignature(signerOf(peer), bytes), signature) === 0,
  }
}
