import { keyOf, type Cell } from '../model/cell.js'
import type { SchemaRecord } from '../model/schema-record.js'
import type { Contact } from '../wire/messages.js'
import { BoundedMap } from '../base/bounded-map.js'
import { shortHash, type Cryptography, type Digest } from '../base/cryptography.js'
import type { Effect, Warning } from './effects.js'
import type { Now } from './inputs.js'
import { Quota } from '../base/quota.js'
import { DEFAULT_SETTINGS, type Settings } from '../base/settings.js'
import { Counters } from './status.js'
import { Timers } from '../base/timers.js'

export interface CoreInit {
  /** The identity that links authenticate, which gives this peer its place in the overlay. */
  peer: string
  /** The identity that `cryptography.sign` signs as. @default peer */
  signer?: string | undefined
  /** 128 random bits in hex, new at each start. Epochs, run ids and jitter all derive from it. */
  entropy: string
  addresses: string[]
  /** A peer that does not listen stays light. */
  listens: boolean
  /** Opaque to the core: they come back in `dial` effects. */
  bootstrap: string[]
  cryptography: Cryptography
  /** Whether there is a store to write to. @default false */
  stores?: boolean | undefined
  settings?: Partial<Settings> | undefined
}

/** What all parts of one peer share: who it is, what time it is, and where effects go. */
export class Context {
  readonly peer: string
  readonly signer: string
  readonly position: Digest
  readonly listens: boolean
  readonly cryptography: Cryptography
  readonly settings: Readonly<Settings>
  readonly quotas: Record<'children' | 'filterWeight' | 'requestBytes' | 'schemaBytes' | 'logs' | 'sessionHeads', Quota>
  readonly counters = new Counters()
  readonly timers = new Timers()
  /** The best schema known per domain. Only `Schemas` writes it. */
  readonly records = new Map<string, SchemaRecord>()
  addresses: string[]
  nowMs = 0
  wallMs = 0

  private readonly entropy: string
  private readonly keys = new BoundedMap<string, Digest>(8192)
  private readonly deferred = new Set<() => void>()
  private effects: Effect[] = []
  private lastId = 0

  constructor(init: CoreInit) {
    this.peer = init.peer
    this.signer = init.signer ?? init.peer
    this.position = init.cryptography.positionOf(init.peer)
    this.listens = init.listens
    this.cryptography = init.cryptography
    const settings = (this.settings = { ...DEFAULT_SETTINGS, ...init.settings })
    this.quotas = {
      children: new Quota(settings.maxChildren, settings.maxChildrenPerPeer),
      filterWeight: new Quota(settings.maxFilterWeight, settings.maxFilterWeightPerPeer),
      requestBytes: new Quota(settings.maxRequestBytes, settings.maxRequestBytesPerPeer),
      schemaBytes: new Quota(settings.maxSchemaBytes),
      logs: new Quota(settings.maxLogs),
      sessionHeads: new Quota(settings.maxSessionHeads),
    }
    this.addresses = init.addresses
    this.entropy = init.entropy
  }

  get contact(): Contact {
    return { peer: this.peer, addresses: this.addresses }
  }

  /** How long logs are kept: the recovery window, and as long again to notice that a fault has ended and repair it. */
  get retentionMs(): number {
    return 2 * this.settings.recoveryWindowMs
  }

  setTime(now: Now): void {
    this.nowMs = now.monotonicMs
    this.wallMs = now.wallMs
  }

  emit(effect: Effect): void {
    this.effects.push(effect)
  }

  warn(kind: Warning['kind'], message: string): void {
    this.emit({ type: 'warning', warning: { kind, message } })
  }

  after(delayMs: number, task: () => void): void {
    this.timers.add(this.nowMs + delayMs, task)
  }

  /** Runs `task` at the end of this input, once however often it is asked for. This coalesces work. */
  defer(task: () => void): void {
    this.deferred.add(task)
  }

  /** Ends an input. */
  settle(): Effect[] {
    for (const task of this.deferred) {
      this.deferred.delete(task)
      task()
    }
    const effects = this.effects
    this.effects = []
    return effects
  }

  /** A number greater than any before it. */
  nextId(): number {
    return ++this.lastId
  }

  /** 64 bits in hex that no other peer or start will draw. */
  draw(): string {
    return shortHash(this.cryptography, `${this.entropy}/${this.nextId()}`)
  }

  /** Between 75% and 100% of `delayMs`, so that peers do not act in step. */
  jitter(delayMs: number): number {
    return delayMs * (1 - parseInt(this.draw().slice(0, 2), 16) / 1024)
  }

  keyOf(cell: Cell): Digest {
    let key = this.keys.get(cell.id)
    if (key === undefined) this.keys.set(cell.id, (key = keyOf(this.cryptography, cell)))
    return key
  }
}
