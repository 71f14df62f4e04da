import type { Waiter } from './backlog.js'
import type { CatchUp, Straggler, Turn } from './catch-up.js'
import type { FanOut } from './fan-out.js'
import { Flights, type Offer, type StoredFlight } from './flights.js'
import { lowerQos, type Message } from './message.js'
import { packetBytesOf, WRITE_BYTES, type Outgoing, type Output } from './output.js'
import { Progress, type Standing } from './progress.js'
import { RetainedQueue, type RetainedParts } from './retained.js'
import type { Share } from './share.js'
import type { Recipient, Subscription } from './subscription.js'

export type OutflowParts = RetainedParts & { fanOut: FanOut; catchUp: CatchUp }

export interface OutflowInit {
  output: Output
  /** That of a session which is resumed. */
  stored: (Standing & { flights: readonly StoredFlight[] }) | undefined
  /** For a persistent session. `save` resolves once the network holds the present state. */
  keeper: { save(): Promise<void>; saveSoon(): void } | undefined
  onGap: (reason: string) => void
  onFailure: (error: unknown) => void
}

/**
 * The messages for one client. It is fed by the fan-out while it keeps up. When it comes back to a session, or has had to
 * let go of what waited, it is behind, and reads from its position at its own pace until it is current again.
 */
export class Outflow implements Recipient, Straggler, Waiter {
  waitingBytes = 0
  readonly progress: Progress
  readonly retained: RetainedQueue
  readonly flights: Flights
  readonly shares = new Set<Share>()
  private readonly followed = new Set<Subscription>()
  private isBehind: boolean
  private turn: Turn | undefined
  /** QoS 0 messages from before this are not owed, and might be repeats. */
  private connectedMs: number | undefined
  private hasNewcomers = false
  private isSharesTurn = false
  /** Nothing is sent before the CONNACK, or while a SUBACK or a save must go first. */
  private holds = 1
  private isClosed = false

  constructor(
    private readonly parts: OutflowParts,
    private readonly init: OutflowInit,
  ) {
    const { stored } = init
    this.progress = new Progress(parts.backlog, this, stored ?? { position: parts.fanOut.position(), done: [] })
    this.retained = new RetainedQueue(parts, this, init.onGap)
    this.flights = new Flights(stored?.flights ?? [])
    this.isBehind = stored !== undefined
    if (this.isBehind) this.connectedMs = Date.now()
    else this.progress.frontier = parts.fanOut.position
  }

  /** A subscription that begins now would be ahead of the client's position. */
  get isLagging(): boolean {
    return this.isBehind || !this.progress.isEmpty
  }

  /** Follows the CONNACK. */
  begin(): void {
    for (const { packetId, isReleased } of this.flights.stored())
      if (isReleased) this.init.output.acknowledge('pubrel', packetId)
    this.release()
  }

  hold(): void {
    this.holds++
  }

  release(): void {
    this.holds--
    this.send()
  }

  subscriptions(): Subscription[] {
    return [...this.followed]
  }

  add(subscription: Subscription): void {
    this.followed.add(subscription)
    this.hasNewcomers ||= subscription.sinceMs !== undefined
    this.parts.fanOut.add(subscription)
    this.retained.add(subscription)
    this.turn?.leave(this)
  }

  remove(subscription: Subscription): void {
    this.followed.delete(subscription)
    this.parts.fanOut.remove(subscription)
    this.retained.remove(subscription)
    this.turn?.leave(this)
  }

  offer(message: Message, subscription: Subscription, from: Uint8Array): void {
    // What comes live is owed whatever its publisher's clock says.
    if (message.time < (subscription.sinceMs ?? 0)) subscription.sinceMs = message.time
    if (message.time < (this.connectedMs ?? 0)) this.connectedMs = message.time
    if (!this.isBehind) this.progress.add(message, lowerQos(message.qos, subscription.qos), from)
  }

  offerStored(message: Message, subscription: Subscription, from: Uint8Array): void {
    const qos = lowerQos(message.qos, subscription.qos)
    const sinceMs = Math.max(subscription.sinceMs ?? 0, qos === 0 ? (this.connectedMs ?? 0) : 0)
    if (message.time >= sinceMs) this.progress.add(message, qos, from)
  }

  onCurrent(): void {
    this.turn = undefined
    this.isBehind = false
    this.progress.frontier = this.parts.fanOut.position
    this.progress.onCurrent()
    this.send()
  }

  onGap(reason: string): void {
    this.init.onGap(reason)
  }

  onFailure(error: unknown): void {
    this.init.onFailure(error)
  }

  onAnswer(type: 'puback' | 'pubrec' | 'pubcomp', packetId: number): void {
    const fits = this.flights.answer(type, packetId)
    if (type === 'pubrec' && fits) this.sendRelease(packetId)
    else if (fits) this.init.keeper?.saveSoon()
  }

  shed(): void {
    this.retained.rewind((subscription) => this.followed.has(subscription))
    if (this.progress.hasWaiting) this.fallBehind()
    // With nothing in its socket or in flight, nothing else would wake it.
    setImmediate(() => this.send())
  }

  /** Its standing stays as it is now. */
  close(): void {
    this.isClosed = true
    this.fallBehind()
    this.retained.rewind((subscription) => this.followed.has(subscription))
    for (const subscription of this.followed) this.parts.fanOut.remove(subscription)
  }

  send(isMidDelivery = false): void {
    while (this.canSend() && this.sendBatch());
    if (isMidDelivery || !this.canSend()) return
    this.progress.tidy()
    if (this.retained.needsPage) this.readRetained().catch(this.init.onFailure)
    if (!this.retained.isDone || this.progress.hasWaiting) return
    if (!this.isBehind) this.onAllSent()
    else if (this.progress.hasRoom && !this.turn?.clients.has(this)) this.turn = this.parts.catchUp.ask(this)
  }

  async readRetained(): Promise<void> {
    await this.retained.readPage()
    // It may have closed meanwhile.
    if (this.isClosed) return this.retained.rewind(() => true)
    this.send()
    this.parts.backlog.relieve()
  }

  private canSend(): boolean {
    return this.holds === 0 && !this.isClosed && this.flights.hasRoom && this.init.output.hasRoom
  }

  private fallBehind(): void {
    this.turn?.leave(this)
    this.isBehind = true
    this.progress.rewind()
  }

  private onAllSent(): void {
    if (this.flights.hasEarlier) for (const packetId of this.flights.giveUpEarlier()) this.sendRelease(packetId)
    if (!this.progress.isEmpty) return
    this.connectedMs = undefined
    if (this.hasNewcomers) for (const subscription of this.followed) subscription.sinceMs = undefined
    this.hasNewcomers = false
  }

  private next(): Offer | undefined {
    if (this.shares.size === 0) return this.nextOwn()
    // They take turns, so that neither a busy group nor a busy topic starves the rest.
    this.isSharesTurn = !this.isSharesTurn
    return this.isSharesTurn ? (this.nextJob() ?? this.nextOwn()) : (this.nextOwn() ?? this.nextJob())
  }

  /** A retained message must not follow a newer one of its topic. */
  private nextOwn(): Offer | undefined {
    return this.retained.isDone ? this.progress.next() : this.retained.next()
  }

  private nextJob(): Offer | undefined {
    for (const share of this.shares) {
      const offer = share.next()
      if (offer === undefined) continue
      this.shares.delete(share)
      this.shares.add(share)
      return offer
    }
    return undefined
  }

  /** Says whether there was anything to send. */
  private sendBatch(): boolean {
    const { output, keeper } = this.init
    const batch: Outgoing[] = []
    for (let bytes = 0; bytes < WRITE_BYTES && this.flights.hasRoom;) {
      const offer = this.next()
      if (offer === undefined) break
      batch.push(this.flights.begin(offer))
      bytes += packetBytesOf(offer.message)
    }
    if (batch.length === 0) return false
    keeper?.saveSoon()
    if (keeper === undefined || !batch.some(({ qos }) => qos === 2)) output.publish(batch)
    else {
      // The client knows a repeat by its packet id, so another peer must be able to find that.
      this.hold()
      keeper.save().then(() => {
        output.publish(batch)
        this.release()
      }, this.init.onFailure)
    }
    return true
  }

  /** After a PUBREL the client would take a repeat for a new message, so the network must know first. */
  private sendRelease(packetId: number): void {
    const { output, keeper, onFailure } = this.init
    if (keeper === undefined) output.acknowledge('pubrel', packetId)
    else keeper.save().then(() => output.acknowledge('pubrel', packetId), onFailure)
  }
}
