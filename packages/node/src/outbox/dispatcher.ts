import { messageOf, obtain } from '@siftcast/schema'
import delay from 'delay'
import { StoppedError, StoreError } from '../api/errors.js'
import { resolvesWithin } from '../base/waiting.js'
import type { OutboxFile } from '../store/outbox-store.js'
import { batchesOf } from './batches.js'
import { Courier, type CourierParts } from './courier.js'

/** How often it looks for what other processes have added, or have left unsent. */
const LOOK_MS = 500
/** A long listing is repeated less often, so that it takes a small share of the time. */
export const LOOK_MS_PER_FILE = 0.05
const MAX_COURIERS = 8
const REST_MS = 5000
/** A peer that leaves other domains' events waiting keeps the lock for a turn, and then lets their senders have a look. */
const TURN_MS = 3000
const GIVE_WAY_MS = 1.5 * LOOK_MS

/**
 * Sends what waits in an outbox whenever this peer is online and no other has the lock. Domains go side by side, so
 * that none holds up the rest. Each has one batch under way, so a crash can make only its newest events go again.
 */
export class Dispatcher {
  isOnline = false
  private readonly couriers = new Map<string, Promise<void>>()
  /** The domains that failed a moment ago, when and why. */
  private readonly resting = new Map<string, { sinceMs: number; fault: string }>()
  private readonly stopped = new AbortController()
  private woken = Promise.withResolvers<undefined>()
  private unlock: (() => Promise<void>) | undefined
  private running: Promise<void> | undefined
  private lastFault = ''
  /** Since when it has held the lock while events wait that it will not send. */
  private inTheWaySinceMs: number | undefined
  private readonly onlyHash: string | undefined

  constructor(private readonly parts: CourierParts) {
    this.onlyHash = parts.onlyDomain === undefined ? undefined : parts.store.hashOf(parts.onlyDomain)
  }

  readonly isInScope = ({ domainHash }: OutboxFile): boolean => (this.onlyHash ?? domainHash) === domainHash

  setOnline(isOnline: boolean): void {
    this.isOnline = isOnline
    this.running ??= this.run()
    this.woken.resolve(undefined)
  }

  /** There is more to send. A courier that is at work looks for that when it is done. */
  wake(): void {
    if (this.couriers.size === 0) this.woken.resolve(undefined)
  }

  /** Why the file's domain has just failed, if it has. */
  faultOf({ domainHash }: OutboxFile): string | undefined {
    return this.resting.get(domainHash)?.fault
  }

  /** It ends once the calls that it has made of the core have. What was under way stays on disk. */
  async stop(): Promise<void> {
    this.stopped.abort(new StoppedError('the peer has stopped; start another'))
    this.woken.resolve(undefined)
    await this.running
  }

  private async run(): Promise<void> {
    let wasWoken = true
    while (!this.stopped.signal.aborted) {
      if (this.couriers.size === 0) await this.giveWayAfterTurn()
      this.woken = Promise.withResolvers()
      const listed = this.isOnline ? await this.look().catch(this.report) : 0
      // The lock is kept from one of a publisher's events to the next.
      if (this.couriers.size === 0 && !wasWoken) await this.release()
      wasWoken = await resolvesWithin(this.woken.promise, LOOK_MS + (listed ?? 0) * LOOK_MS_PER_FILE)
    }
    await Promise.all(this.couriers.values())
    await this.release()
  }

  private async giveWayAfterTurn(): Promise<void> {
    if (performance.now() - (this.inTheWaySinceMs ?? Infinity) < TURN_MS) return
    await this.release()
    await delay(GIVE_WAY_MS, { signal: this.stopped.signal }).catch(() => undefined)
  }

  /** Starts couriers, and gives the number of files. */
  private async look(): Promise<number> {
    const { store } = this.parts
    for (const [domain, { sinceMs }] of this.resting)
      if (performance.now() - sinceMs > REST_MS) this.resting.delete(domain)
    const busy = new Set([...this.couriers.keys(), ...this.resting.keys()])
    const isDue = (file: OutboxFile): boolean => this.isInScope(file) && !busy.has(file.domainHash)
    const first = await store.list()
    if (!first.some(isDue) || (this.unlock ??= await store.lock()) === undefined) return first.length
    if (!first.every(this.isInScope)) this.inTheWaySinceMs ??= performance.now()

    // A listing can show a new file and miss the one before it. A second listing has all that came before the first.
    const seen = new Set(first.map(({ stem }) => stem))
    const files = (await store.list()).filter(isDue)
    const hasNoHole = new Map<string, boolean>()
    const byDomain = new Map<string, OutboxFile[]>()
    for (const file of files) {
      const { domainHash, stem } = file
      hasNoHole.set(domainHash, seen.has(stem) && hasNoHole.get(domainHash) !== false)
      if (hasNoHole.get(domainHash) === true) obtain(byDomain, domainHash, () => []).push(file)
    }
    for (const [domain, waiting] of [...byDomain].slice(0, MAX_COURIERS - this.couriers.size)) {
      const sending = this.send(domain, waiting).finally(() => {
        this.couriers.delete(domain)
        this.woken.resolve(undefined)
      })
      this.couriers.set(domain, sending)
    }
    return first.length
  }

  private async send(domain: string, files: readonly OutboxFile[]): Promise<void> {
    const courier = new Courier(this.parts, this.stopped.signal)
    try {
      for (const batch of batchesOf(files)) {
        if (!this.isOnline || this.stopped.signal.aborted) return
        await courier.deliver(batch)
        this.lastFault = ''
      }
    } catch (error) {
      this.resting.set(domain, { sinceMs: performance.now(), fault: messageOf(error) })
      this.report(error)
    }
  }

  private async release(): Promise<void> {
    await this.unlock?.().catch(this.report)
    this.unlock = undefined
    this.inTheWaySinceMs = undefined
  }

  private readonly report = (error: unknown): undefined => {
    const message = `the outbox is not being sent: ${messageOf(error)}`
    if (error instanceof StoppedError || message === this.lastFault) return
    this.lastFault = message
    this.parts.warn({ kind: error instanceof StoreError ? 'store' : 'connect', message })
  }
}
