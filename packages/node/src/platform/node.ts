import '@ungap/with-resolvers' // libp2p calls it, and Node.js 20 lacks it.
import { hash } from 'node:crypto'
import { uptime } from 'node:os'
import { builtInEd25519, ed25519With } from './ed25519.js'
import { portableKeyStream, sodiumKeyStream } from './key-stream.js'
import type { Platform } from './platform.js'
import { loadSodium } from './sodium.js'

const sodium = loadSodium()

export const platform: Platform = {
  sha256: (bytes) => hash('sha256', bytes, 'binary'),

  ...(sodium === undefined ? builtInEd25519 : ed25519With(sodium)),

  noiseCrypto: async () => sodium && (await import('./noise-crypto.js')).noiseCryptoWith(sodium),

  keyStream: (key, nonce) =>
    sodium === undefined ? portableKeyStream(key, nonce) : sodiumKeyStream(sodium, key, nonce),

  utf8Length: (text) => Buffer.byteLength(text),

  uptimeMs: () => 1000 * uptime(),

  afterTurn: (task) => void setImmediate(task),

  localDiscovery: async (context) => new (await import('./local-discovery.js')).LocalDiscovery(context),

  async transports() {
    const { tcp } = await import('@libp2p/tcp')
    return [tcp({ dialOpts: { noDelay: true }, listenOpts: { noDelay: true } })]
  },

  openWebSocket: async (url) => new (await import('./web-socket.js')).PatientWebSocket(url),

  textRecords: async (name, signal) => (await import('./text-records.js')).textRecords(name, signal),

  circuitRelay: () => import('@libp2p/circuit-relay-v2'),

  readKeyFile: async (path) => (await import('../store/read-key-file.js')).readKeyFile(path),

  openDataDirectory: async (path) => (await import('../store/data-directory.js')).openDataDirectory(path),
}
