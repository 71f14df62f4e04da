import type { Cryptography, FileChange, FoundFile, StoreRecord } from '@siftcast/multicast'
import type { LastPorts } from './last-ports.js'
import type { OutboxStore } from './outbox-store.js'

/** The keys and values of one durable name. Failures are `StoreError`s. */
export interface Store {
  get(key: string): Promise<Uint8Array | undefined>
  /** Applies all the records or none, in order, and resolves once they would survive a power cut. */
  write(records: readonly StoreRecord[]): Promise<void>
  close(): Promise<void>
}

/** The history, schemas and known peers of a peer that listens. Failures are `StoreError`s. */
export interface PeerStore {
  /** The small records, in key order. */
  pages(): AsyncIterable<StoreRecord[]>
  files(): Promise<FoundFile[]>
  /** Resolves once all would survive a power cut. The records are atomic. One write runs at a time. */
  write(records: readonly StoreRecord[], files: readonly FileChange[]): Promise<void>
  /** Gives fewer bytes if the rest is lost for good. */
  read(file: string, offset: number, length: number): Promise<Uint8Array>
  close(): Promise<void>
}

export interface UpgradeOptions {
  /** Gives up the upgrade of an older format. */
  signal?: AbortSignal | undefined
  onUpgrade?: ((share: number) => void) | undefined
}

export interface PeerStoreOptions extends UpgradeOptions {
  /** An upgrade checks the records with it. */
  cryptography: Cryptography
  onDamage?: ((message: string) => void) | undefined
}

/** Its domain and name are unknown if only the first release has used it. */
export interface DurableEntry {
  readonly domain: string | undefined
  readonly name: string | undefined
  readonly path: string
  readonly usedMs: number
}

/** A store per durable name. `open` and `remove` throw a `DurableInUseError` for one that is open. */
export interface DurableStores {
  has(domain: string, name: string): boolean
  /** Makes the store if need be. `remedy` ends the message that it is in use. */
  open(domain: string, name: string, remedy?: string): Promise<Store>
  list(): Promise<DurableEntry[]>
  remove(domain: string, name: string): Promise<void>
}

/** Each store in it is locked while it is open, and the rest of the directory stays free for other processes. */
export interface DataDirectory {
  readonly path: string
  readonly lastPorts: LastPorts
  /** The secret of the identity kept here, which is made on first use. */
  identity(): Promise<Uint8Array>
  openPeerStore(options: PeerStoreOptions): Promise<PeerStore>
  outbox(publisher: string, networkSecret: Uint8Array | undefined): OutboxStore
  readonly durables: DurableStores
}
