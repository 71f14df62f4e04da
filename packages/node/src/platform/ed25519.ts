import { createPrivateKey, createPublicKey, sign, verify } from 'node:crypto'
import type { Platform } from './platform.js'
import type { Sodium } from './sodium.js'

type Ed25519 = Pick<Platform, 'publicKeyOf' | 'signer' | 'verifier'>

const SIGNATURE_BYTES = 64
const PUBLIC_KEY_BYTES = 32
/** What precedes the seed in a private key of RFC 8410. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')

const base64url = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url')
const jsonWebKey = (publicKey: Uint8Array): { kty: string; crv: string; x: string } => ({
  kty: 'OKP',
  crv: 'Ed25519',
  x: base64url(publicKey),
})

export const builtInEd25519: Ed25519 = {
  publicKeyOf(seed) {
    const key = createPrivateKey({ format: 'der', type: 'pkcs8', key: Buffer.concat([PKCS8_PREFIX, seed]) })
    return createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(-PUBLIC_KEY_BYTES)
  },

  signer(seed, publicKey) {
    const key = createPrivateKey({ format: 'jwk', key: { ...jsonWebKey(publicKey), d: base64url(seed) } })
    return (bytes) => sign(null, bytes, key)
  },

  verifier(publicKey) {
    const key = createPublicKey({ format: 'jwk', key: jsonWebKey(publicKey) })
    return (bytes, signature) => verify(null, bytes, key, signature)
  },
}

/** libsodium takes under half the time that Node.js does. */
export function ed25519With(sodium: Sodium): Ed25519 {
  return {
    publicKeyOf: builtInEd25519.publicKeyOf,

    signer(seed, publicKey) {
      const secretKey = Uint8Array.of(...seed, ...publicKey)
      return (bytes) => {
        const signature = Buffer.alloc(SIGNATURE_BYTES)
        sodium.crypto_sign_detached(signature, bytes, secretKey)
        return signature
      }
    },

    verifier: (publicKey) => (bytes, signature) =>
      signature.length === SIGNATURE_BYTES && sodium.crypto_sign_verify_detached(signature, bytes, publicKey),
  }
}
