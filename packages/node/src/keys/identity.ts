import { platform } from '#platform'
import { privateKeyFromRaw } from '@libp2p/crypto/keys'
import type { Ed25519PrivateKey } from '@libp2p/interface'
import { peerIdFromPrivateKey, peerIdFromString } from '@libp2p/peer-id'
import type { Cryptography } from '@siftcast/multicast'
import { createCache } from '@siftcast/schema'
import type { Verifier } from '../platform/platform.js'

const SEED_BYTES = 32
const CACHED_VERIFIERS = 4096

/** libp2p would derive the public key in JavaScript, whose tables take 30 ms to build. */
export function identityOf(seed: Uint8Array): Ed25519PrivateKey {
  const key = privateKeyFromRaw(Uint8Array.of(...seed, ...platform.publicKeyOf(seed)))
  if (key.type !== 'Ed25519') throw new Error(`a seed must have ${SEED_BYTES} bytes`)
  return key
}

export function peerIdOf(identity: Ed25519PrivateKey): string {
  return peerIdFromPrivateKey(identity).toString()
}

/** A peer id has several spellings. Only the usual one is taken, so that ids can be compared as text. */
function parsePeerId(peer: string): ReturnType<typeof peerIdFromString> {
  const id = peerIdFromString(peer)
  if (id.toString() !== peer) throw new Error('not the canonical spelling of a peer id')
  return id
}

export function cryptographyOf(identity: Ed25519PrivateKey): Cryptography {
  const verifiers = createCache<Verifier>(CACHED_VERIFIERS)

  function verifierOf(peer: string): Verifier | undefined {
    let verifier = verifiers.get(peer)
    if (verifier !== undefined) return verifier
    const id = parsePeerId(peer)
    if (id.type !== 'Ed25519') return undefined
    verifier = platform.verifier(id.publicKey.raw)
    verifiers.set(peer, verifier)
    return verifier
  }

  return {
    sha256: platform.sha256,
    positionOf: (peer) => platform.sha256(parsePeerId(peer).toMultihash().bytes),
    sign: platform.signer(identity.raw.subarray(0, SEED_BYTES), identity.publicKey.raw),
    verify(peer, bytes, signature) {
      try {
        return verifierOf(peer)?.(bytes, signature) ?? false
      } catch {
        return false
      }
    },
  }
}
