import { Throttle } from '../base/throttle.js'
import type { Context } from '../runtime/context.js'
import type { Link } from './link.js'

const MAX_PROBES = 64
export const ANSWER_TIMEOUT_MS = 10_000
const FIRST_RETRY_MS = 2000
const MAX_RETRY_MS = 60_000
/** An honest peer asks far less often, so this keeps anyone from using us to hammer an address. */
const MIN_PROBE_INTERVAL_MS = 1000

/** A peer that nobody can dial would split the keys near it between two roots, so it must prove that it can be. */
export class DialBack {
  verdict: 'unknown' | 'dialable' | 'undialable' = 'unknown'
  private asked: Link | undefined
  private turn = 0
  private nextAskMs = -Infinity
  private retryMs = FIRST_RETRY_MS
  private readonly probes = new Map<number, (reached: boolean) => void>()
  private readonly asks = new Throttle<Link>(MIN_PROBE_INTERVAL_MS)

  constructor(
    private readonly context: Context,
    private readonly addressesOf: (link: Link) => string[],
  ) {}

  /** Asks one of the `witnesses`, and the next one next time. */
  askIfDue(witnesses: Link[]): void {
    const { nowMs, addresses } = this.context
    const link = witnesses[this.turn % witnesses.length]
    if (link === undefined || this.verdict === 'dialable' || addresses.length === 0) return
    if (nowMs < this.nextAskMs && this.asked?.open !== false) return
    this.turn++
    this.asked = link
    this.nextAskMs = nowMs + ANSWER_TIMEOUT_MS
    link.send({ type: 'askDialBack' })
  }

  addressesChanged(): void {
    this.retryMs = FIRST_RETRY_MS
    this.nextAskMs = Math.min(this.nextAskMs, this.context.nowMs + MIN_PROBE_INTERVAL_MS)
  }

  onAnswer(link: Link, reached: boolean): void {
    if (link !== this.asked) return
    this.asked = undefined
    this.nextAskMs = this.context.nowMs + this.retryMs
    this.retryMs = Math.min(2 * this.retryMs, MAX_RETRY_MS)
    if (reached) this.verdict = 'dialable'
    else this.deny()
  }

  deny(): void {
    if (this.verdict === 'undialable') return
    this.verdict = 'undialable'
    const addresses = this.context.addresses.join(', ') || 'this peer'
    this.context.warn('undialable', `other peers cannot dial ${addresses}, so this is a light peer until they can`)
  }

  onAsk(link: Link): void {
    const answer = (reached: boolean): void => link.send({ type: 'dialBack', reached })
    if (this.probes.size < MAX_PROBES && this.asks.allows(link, this.context.nowMs)) this.probe(link, answer)
    else answer(false)
  }

  probe(link: Link, onProbed: (reached: boolean) => void): void {
    const addresses = this.addressesOf(link)
    if (addresses.length === 0) return onProbed(false)
    const probe = this.context.nextId()
    this.probes.set(probe, onProbed)
    this.context.emit({ type: 'probe', probe, peer: link.peer, addresses })
  }

  onProbed(probe: number, reached: boolean): void {
    this.probes.get(probe)?.(reached)
    this.probes.delete(probe)
  }
}
