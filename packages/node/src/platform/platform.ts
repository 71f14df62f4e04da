import type { ICryptoInterface } from '@chainsafe/libp2p-noise'
import type * as CircuitRelay from '@libp2p/circuit-relay-v2'
import type { ComponentLogger, Libp2pEvents, Transport, TypedEventTarget } from '@libp2p/interface'
import type { Digest } from '@siftcast/multicast'
import type { DataDirectory } from '../store/store.js'
import type { KeyStream } from './key-stream.js'
import type { LocalDiscovery, LocalDiscoveryContext } from './local-discovery.js'

export type Verifier = (bytes: Uint8Array, signature: Uint8Array) => boolean

export type TransportFactory = (components: {
  logger: ComponentLogger
  events: TypedEventTarget<Libp2pEvents>
}) => Transport

/** What a browser's WebSocket and that of `ws` have in common. Only the latter can `terminate`. */
export interface AnyWebSocket {
  binaryType: string
  addEventListener: (type: 'open' | 'error', listener: (event: unknown) => void) => void
  close: () => void
  terminate?: () => void
}

/** All that differs between Node.js and browsers. The `#platform` import picks one. */
export interface Platform {
  sha256: (bytes: Uint8Array) => Digest
  /** Ed25519, with a 32-byte seed and public key. */
  publicKeyOf: (seed: Uint8Array) => Uint8Array
  signer: (seed: Uint8Array, publicKey: Uint8Array) => (bytes: Uint8Array) => Uint8Array
  verifier: (publicKey: Uint8Array) => Verifier
  /** Gives undefined where there is nothing faster than Noise's own. */
  noiseCrypto: () => Promise<ICryptoInterface | undefined>
  keyStream: (key: Uint8Array, nonce: Uint8Array) => KeyStream
  utf8Length: (text: string) => number
  /** A time that goes on while the machine sleeps. */
  uptimeMs: () => number
  /** Runs `task` once the input that is ready now has been handled, with no timer's delay. */
  afterTurn: (task: () => void) => void
  /** A browser has none. */
  localDiscovery: ((context: LocalDiscoveryContext) => Promise<LocalDiscovery>) | undefined
  /** All but that for WebSockets. */
  transports: () => Promise<TransportFactory[]>
  openWebSocket: (url: string) => Promise<AnyWebSocket>
  textRecords: (name: string, signal: AbortSignal | undefined) => Promise<string[]>
  /** Fails in a browser, which does all through one full peer. */
  circuitRelay: () => Promise<typeof CircuitRelay>
  readKeyFile: (path: string) => Promise<Uint8Array>
  openDataDirectory: (path: string) => Promise<DataDirectory>
}
