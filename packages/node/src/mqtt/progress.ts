import type { Backlog, Waiter } from './backlog.js'
import { Fifo } from './fifo.js'
import type { Offer } from './flights.js'
import { MQTT_LIMITS } from './limits.js'
import type { Message } from './message.js'
import type { Qos } from './packets.js'

/** Where a client stands in the domain: it has all before `position`, and of what follows, the events in `done`. */
export interface Standing {
  position: Uint8Array
  done: string[]
}

interface Entry {
  id: string
  /** The position before the delivery that brought it. All entries of that delivery share the object. */
  from: Uint8Array
  /** Undefined once it is sent, or if the client has had it before. */
  message: Message | undefined
  qos: Qos
  isDone: boolean
}

/** One client's messages in their order, from its oldest unacknowledged one on. They can be traded for a position. */
export class Progress {
  /** The position after the last entry. It is that of whatever feeds the client, or stands still. */
  frontier: () => Uint8Array
  private readonly waiting = new Fifo<Entry>()
  private readonly sent = new Fifo<Entry>()
  private last: Entry | undefined
  /** The entries that have left, of the delivery that left last. */
  private passed: { from: Uint8Array; ids: string[] } | undefined
  /** Events after the frontier that were sent already. */
  private readonly ahead: Set<string>

  constructor(
    private readonly backlog: Backlog,
    private readonly waiter: Waiter,
    { position, done }: Standing,
  ) {
    this.frontier = () => position
    this.ahead = new Set(done)
  }

  get hasWaiting(): boolean {
    return this.waiting.length > 0
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0 && this.sent.length === 0
  }

  get hasRoom(): boolean {
    return this.sent.length < MQTT_LIMITS.window
  }

  /** A message that matches several subscriptions comes once, at the highest QoS. */
  add(message: Message, qos: Qos, from: Uint8Array): void {
    const { last } = this
    const { id } = message
    if (last?.from === from && last.id === id) return void (last.qos = qos > last.qos ? qos : last.qos)
    const isDone = this.ahead.size > 0 && this.ahead.delete(id)
    if (!isDone) this.backlog.hold(this.waiter, message)
    this.waiting.push((this.last = { id, from, message: isDone ? undefined : message, qos, isDone }))
  }

  next(): Offer | undefined {
    while (this.hasRoom) {
      const entry = this.waiting.shift()
      if (entry === undefined) return undefined
      const { message, qos } = entry
      this.sent.push(entry)
      if (message !== undefined) {
        entry.message = undefined
        this.backlog.release(this.waiter, message)
        if (message.expiresMs === undefined || message.expiresMs > performance.now())
          return { message, qos, isRetained: false, onDone: () => this.finish(entry) }
      }
      this.finish(entry)
    }
    return undefined
  }

  /** Only between deliveries, when the frontier is past all entries. */
  tidy(): void {
    if (this.isEmpty) this.passed = this.last = undefined
  }

  /** The frontier has come up to the newest events. */
  onCurrent(): void {
    this.ahead.clear()
  }

  standAt(position: Uint8Array): void {
    this.frontier = () => position
  }

  /** Drops what waits, and puts the frontier back before it. */
  rewind(): void {
    const from = this.waiting.first?.from
    this.standAt(from ?? this.frontier())
    this.last = undefined
    if (from === undefined) return
    if (this.passed?.from === from) for (const id of this.passed.ids) this.ahead.add(id)
    for (const entry of this.sent.all()) if (entry.from === from) this.ahead.add(entry.id)
    for (let entry = this.waiting.shift(); entry !== undefined; entry = this.waiting.shift()) {
      if (entry.message === undefined) this.ahead.add(entry.id)
      else this.backlog.release(this.waiter, entry.message)
    }
  }

  standing(): Standing {
    const [sent, waiting] = [this.sent.all(), this.waiting.all()]
    const done = new Set([...(this.passed?.ids ?? []), ...this.ahead])
    for (const { id, isDone } of [...sent, ...waiting]) if (isDone) done.add(id)
    for (const { id, isDone } of sent) if (!isDone) done.delete(id)
    return { position: (sent[0] ?? waiting[0])?.from ?? this.frontier(), done: [...done] }
  }

  private finish(entry: Entry): void {
    entry.isDone = true
    for (let first = this.sent.first; first?.isDone === true; first = this.sent.first) {
      this.sent.shift()
      if (this.passed?.from === first.from) this.passed.ids.push(first.id)
      else this.passed = { from: first.from, ids: [first.id] }
    }
  }
}
