import type { ICryptoInterface } from '@chainsafe/libp2p-noise'
import type * as CircuitRelay from '@libp2p/circuit-relay-v2'
import type { Digest } from '@siftcast/multicast'
import type { Libp2pOptions } from 'libp2p'
import type { DataDirectory } from '../store/store.js'
import type { LocalDiscovery, LocalDiscoveryContext } from './local-discovery.js'

export type Verifier = (bytes: Uint8Array, signature: Uint8Array) => boolean

/** All that differs between Node.js and browsers. The `#platform` import picks one. */
export interface Platform {
  sha256: (bytes: Uint8Array) => Digest
  /** Ed25519, with a 32-byte seed and public key. */
  publicKeyOf: (seed: Uint8Array) => Uint8Array
  signer: (seed: Uint8Array, publicKey: Uint8Array) => (bytes: Uint8Array) => Uint8Array
  verifier: (publicKey: Uint8Array) => Verifier
  /** Gives undefined where there is nothing faster than Noise's own. */
  noiseCrypto: () => Promise<ICryptoInterface | undefined>
  utf8Length: (text: string) => number
  /** A time that goes on while the machine sleeps. */
  uptimeMs: () => number
  /** Runs `task` once the input that is ready now has been handled, with no timer's delay. */
  afterTurn: (task: () => void) => void
  /** A browser has none. */
  localDiscovery: ((context: LocalDiscoveryContext) => Promise<LocalDiscovery>) | undefined
  transports: () => Promise<NonNullable<Libp2pOptions['transports']>>
  /** Fails in a browser, which does all through one full peer. */
  circuitRelay: () => Promise<typeof CircuitRelay>
  readKeyFile: (path: string) => Promise<Uint8Array>
  openDataDirectory: (path: string) => Promise<DataDirectory>
}
