import { generateKeyPairFromSeed } from '@libp2p/crypto/keys'
import { peerIdFromPrivateKey, peerIdFromString } from '@libp2p/peer-id'
import { hash } from 'node:crypto'

const sha256 = (bytes) => hash('sha256', bytes, 'latin1')

/** A real Ed25519 identity whose seed is one byte, 32 times. */
export async function signerOf(seedByte) {
  const key = await generateKeyPairFromSeed('Ed25519', new Uint8Array(32).fill(seedByte))
  const cryptography = {
    sha256,
    positionOf: (peer) => sha256(peerIdFromString(peer).toMultihash().bytes),
    sign: (bytes) => key.sign(bytes),
    verify(peer, bytes, signature) {
      try {
        return peerIdFromString(peer).publicKey.verify(bytes, signature)
      } catch {
        return false
      }
    },
  }
  return { peer: peerIdFromPrivateKey(key).toString(), cryptography }
}

export function headerOf(publisher, fields) {
  const run = '0123456789abcdef'
  return { domain: 'quakes', publisher, run, first: 7, timeMs: 1517363399650, schemaVersion: 0, indices: [], ...fields }
}

export const eventOf = (data, payload) => ({ json: JSON.stringify(data), data, payload })
