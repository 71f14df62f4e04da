import '@ungap/with-resolvers'
import { ed25519 } from '@noble/curves/ed25519.js'
import { sha256 } from '@noble/hashes/sha2.js'
import { UsageError } from '../api/errors.js'
import { portableKeyStream } from './key-stream.js'
import type { Platform } from './platform.js'

const encoder = new TextEncoder()

export const platform: Platform = {
  sha256: (bytes) => String.fromCharCode(...sha256(bytes)),

  publicKeyOf: (seed) => ed25519.getPublicKey(seed),

  signer: (seed) => (bytes) => ed25519.sign(bytes, seed),

  // RFC 8032's stricter rules, which pass all that a full peer's libsodium does.
  verifier: (publicKey) => (bytes, signature) => ed25519.verify(signature, bytes, publicKey, { zip215: false }),

  noiseCrypto: () => Promise.resolve(undefined),

  keyStream: portableKeyStream,

  utf8Length: (text) => encoder.encode(text).length,

  // A page has no uptime. A clock correction then looks like a sleep, which may bring older events but skips none.
  uptimeMs: () => Date.now(),

  // Timers are slowed in background tabs, and messages are not.
  afterTurn(task) {
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = () => {
      port1.close()
      task()
    }
    port2.postMessage(undefined)
  },

  localDiscovery: undefined,

  transports: () => Promise.resolve([]),

  openWebSocket: (url) => Promise.resolve(new WebSocket(url)),

  textRecords: () => Promise.reject(new UsageError('a browser cannot read DNS records')),

  circuitRelay: () => Promise.reject(new UsageError('a browser uses no relays')),

  readKeyFile: () => Promise.reject(new UsageError("a browser cannot read a key file; pass the file's bytes")),

  openDataDirectory: () => Promise.reject(new UsageError('a browser has no data directory; leave out dataDir')),
}
