import './with-resolvers.js'
import { hash } from 'node:crypto'
import { uptime } from 'node:os'
import { fastestEd25519 } from './ed25519.js'
import type { Platform } from './platform.js'

export const platform: Platform = {
  sha256: (bytes) => hash('sha256', bytes, 'binary'),

  ...fastestEd25519(),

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
