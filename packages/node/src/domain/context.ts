import type { NewEvent } from '@siftcast/multicast'
import type { Schema } from '@siftcast/schema'
import type { BulkDomain, NodeCounters } from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import type { AllLimits } from '../base/limits.js'
import type { OptionCheck } from '../base/options.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'
import type { Store } from '../store/store.js'
import type { Domains } from './domains.js'
import type { Opening } from './opening.js'
import type { PublishQueue } from './publish-queue.js'
import type { Screen } from './screen.js'

export interface OutboxEntry {
  domain: string
  /** The text of the schema that the application gave. */
  schema: string | undefined
  events: readonly NewEvent[]
  /** Their payloads are encrypted. */
  isSealed: boolean
}

/** What an open domain needs of its running peer. */
export interface DomainContext {
  readonly signerId: string
  readonly config: { limits: AllLimits; waitsForNetwork: boolean; checkOptions: OptionCheck }
  readonly counters: NodeCounters
  readonly joining: { wait: (signal: AbortSignal | undefined) => Promise<void>; seemsOffline: Promise<undefined> }
  readonly domains: Domains
  readonly publishQueue: PublishQueue
  readonly warn: (warning: Warning) => void
  throwIfStopped(): void
  outbox(): { add: (entry: OutboxEntry) => Promise<void> }
  openPositionStore(domain: string, durable: string): Promise<Store>
}

/** What one call of `domain` has set up. */
export interface DomainParts {
  readonly peer: DomainContext
  readonly cipher: PayloadCipher | undefined
  readonly screen: Screen | undefined
  readonly opening: Opening
  /** The schema that the application gave. */
  readonly brought: Schema | undefined
  /** Opens another domain under the same payload key. */
  readonly openAnother: (name: string) => Promise<BulkDomain>
}
