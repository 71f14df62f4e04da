import './with-resolvers.js'
import { createPrivateKey, createPublicKey, hash, sign, verify } from 'node:crypto'
import { uptime } from 'node:os'
import type { Platform } from './platform.js'

const base64url = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url')
const jsonWebKey = (publicKey: Uint8Array): { kty: string; crv: string; x: string } => ({
  kty: 'OKP',
  crv: 'Ed25519',
  x: base64url(publicKey),
})

export const platform: Platform = {
  sha256: (bytes) => hash('sha256', bytes, 'binary'),

  signer(seed, publicKey) {
    const key = createPrivateKey({ format: 'jwk', key: { ...jsonWebKey(publicKey), d: base64url(seed) } })
    return (bytes) => sign(null, bytes, key)
  },

  verifier(publicKey) {
    const key = createPublicKey({ format: 'jwk', key: jsonWebKey(publicKey) })
    return (bytes, signature) => verify(null, bytes, key, signature)
  },

  utf8Length: (text) => Buffer.byteLength(text),

  uptimeMs: () => 1000 * uptime(),

  afterTurn: (task) => void setImmediate(task),

  async transports() {
    const [{ tcp }, { webSockets }] = await Promise.all([import('@libp2p/tcp'), import('@libp2p/websockets')])
    if (!('WebSocket' in globalThis)) Object.assign(globalThis, { WebSocket: (await import('ws')).WebSocket })
    return [tcp({ dialOpts: { noDelay: true }, listenOpts: { noDelay: true } }), webSockets()]
  },

  readKeyFile: async (path) => (await import('../keys/key-file.js')).readKeyFile(path),

  openDataDirectory: async (path) => (await import('../store/data-directory.js')).openDataDirectory(path),
}
