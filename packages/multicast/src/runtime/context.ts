import { createCache } from '@siftcast/schema'
import { shortHash, type Cryptography, type Digest } from '../base/cryptography.js'
import { DEFAULT_SETTINGS, type Settings } from '../base/settings.js'
import { Timers, type StepName, type TimerName } from '../base/timers.js'
import { keyOf, type Cell } from '../model/cell.js'
import type { Contact } from '../wire/messages.js'
import type { Effect, Warning } from './effects.js'
import type { Now } from './inputs.js'
import { Load } from './load.js'
import { Counters } from './status.js'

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
  /** How long a listener with no bootstrap address waits to discover a network before it starts one. @default 0 */
  lookAroundMs?: number | undefined
  cryptography: Cryptography
  /** Whether there is a store to write to. @default false */
  stores?: boolean | undefined
  settings?: Partial<Settings> | undefined
}

/** What all parts of one peer share: who it is, what time it is, and where effects go. No table is here. */
export class Context {
  readonly peer: string
  readonly signer: string
  readonly position: Digest
  readonly listens: boolean
  readonly cryptography: Cryptography
  readonly settings: Readonly<Settings>
  readonly counters = new Counters()
  readonly load: Load
  readonly timers = new Timers()
  addresses: string[]
  nowMs = 0
  wallMs = 0

  private readonly entropy: string
  private readonly keys = createCache<Digest>(8192)
  private readonly deferred = new Map<() => void, StepName>()
  private readonly timed = new Set<() => void>()
  private effects: Effect[] = []
  private lastId = 0

  constructor(init: CoreInit) {
    this.peer = init.peer
    this.signer = init.signer ?? init.peer
    this.position = init.cryptography.positionOf(init.peer)
    this.listens = init.listens
    this.cryptography = init.cryptography
    this.settings = { ...DEFAULT_SETTINGS, ...init.settings }
    this.load = new Load(this.settings)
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

  after(name: TimerName, delayMs: number, task: () => void): void {
    this.timers.add(name, this.nowMs + delayMs, task)
  }

  /** As `after`, unless this same task is waiting already. */
  onceAfter(name: TimerName, delayMs: number, task: () => void): void {
    if (this.timed.has(task)) return
    this.timed.add(task)
    this.after(name, delayMs, () => this.timed.delete(task) && task())
  }

  /** Runs `task` at the end of this input, once however often it is asked for. This coalesces work. */
  defer(name: StepName, task: () => void): void {
    this.deferred.set(task, name)
  }

  /** The timers that are set and, in the middle of an input, the steps that are put off: how many of each. */
  waitingFor(): Partial<Record<TimerName | StepName, number>> {
    const counts: Partial<Record<TimerName | StepName, number>> = {}
    for (const name of [...this.timers.names(), ...this.deferred.values()]) counts[name] = (counts[name] ?? 0) + 1
    return counts
  }

  /** Ends an input. */
  settle(): Effect[] {
    for (const task of this.deferred.keys()) {
      this.deferred.delete(task)
      task()
    }
    return this.takeEffects()
  }

  takeEffects(): Effect[] {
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
