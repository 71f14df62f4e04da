import '@ungap/with-resolvers' // libp2p calls it, and Node.js 20 lacks it.
import { hash } from 'node:crypto'
import { uptime } from 'node:os'
import { builtInEd25519, ed25519With } from './ed25519.js'
import type { Platform } from './platform.js'
import { loadSodium } from './sodium.js'

const sodium = loadSodium()

export const platform: Platform = {
  sha256: (bytes) => hash('sha256', bytes, 'binary'),

  ...(sodium === undefined ? builtInEd25519 : ed25519With(sodium)),

  noiseCrypto: async () => sodium && (await import('./noise-crypto.js')).noiseCryptoWith(sodium),

  utf8Length: (text) => Buffer.byteLength(text),

  uptimeMs: () => 1000 * uptime(),

  afterTurn: (task) => void setImmediate(task),

  localDiscovery: async (context) => new (await import('./local-discovery.js')).LocalDiscovery(context),

  async transports() {
    const [{ tcp }, { webSockets }] = await Promise.all([import('@libp2p/tcp'), import('@libp2p/websockets')])
    if (!('WebSocket' in globalThis)) {
      Object.assign(globalThis, { WebSocket: (await import('./web-socket.js')).PatientWebSocket })
    }
    return [tcp({ dialOpts: { noDelay: true }, listenOpts: { noDelay: true } }), webSockets()]
  },

  circuitRelay: () => import('@libp2p/circuit-relay-v2'),

  readKeyFile: async (path) => (await import('../store/read-key-file.js')).readKeyFile(path),

  openDataDirectory: async (path) => (await import('../store/data-directory.js')).openDataDirectory(path),
}
