import { createCache } from '@siftcast/schema'
import type { Splits } from '../routing/splits.js'
import type { Context } from '../runtime/context.js'

const SPACING_MS = 60_000

/** An audit's warnings. They are all that follows from a suspicion: no peer is dropped, and none is told. */
export class Suspicions {
  private readonly warnedMs = createCache<number>(1024)

  constructor(
    private readonly context: Context,
    private readonly splits: Splits,
  ) {}

  /** A key may then have two honest roots, each of which lacks what the other takes. */
  get isNetworkSplit(): boolean {
    return this.splits.reason !== undefined
  }

  /** True once a minute for each subject. */
  isNews(subject: string): boolean {
    const { nowMs } = this.context
    if (nowMs - (this.warnedMs.get(subject) ?? -Infinity) < SPACING_MS) return false
    this.warnedMs.set(subject, nowMs)
    return true
  }

  name(finding: string, suspect: string): void {
    this.context.counters.suspicions++
    this.context.warn('audit', `${finding}; the suspect is ${suspect}`)
  }

  noteUnaudited(domain: string): void {
    if (!this.isNews(`behind/${domain}`)) return
    const remedy = 'if that lasts, subscribe through another peer'
    this.context.warn('audit', `a subscription to ${domain} is not audited, because it stays behind; ${remedy}`)
  }

  noteFirstRelease(domain: string, holder: string): void {
    if (!this.isNews(domain)) return
    this.context.warn('audit', `${holder} holds events of ${domain}, and its release cannot be audited; upgrade it`)
  }
}
