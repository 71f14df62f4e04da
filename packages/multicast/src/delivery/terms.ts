/** Clocks run at slightly different rates, which adds up over a long subscription. */
const DRIFT = 1.001

/** A fetch reads `stored` events and ends. A subscription may read the `latest` values before it goes `live`. */
export type Phase = 'stored' | 'latest' | 'live'

/** Which stretch of the logs a subscription is owed. */
export class Terms {
  phase: Phase = 'live'
  /** When it began, by the monotonic clock. */
  readonly startedMs: number

  constructor(
    private readonly clock: { readonly nowMs: number },
    /** When it began, by the wall clock. */
    readonly startedAtMs: number,
    private readonly replaysSinceMs?: number,
    /** For one that began in an earlier run: how long ago. */
    private readonly awayMs?: number,
  ) {
    this.startedMs = clock.nowMs - (awayMs ?? 0)
  }

  get isResumed(): boolean {
    return this.awayMs !== undefined
  }

  /** Stored events published since then are wanted too. */
  get sinceMs(): number | undefined {
    return this.replaysSinceMs ?? (this.phase === 'live' ? undefined : 0)
  }

  /** No less than the time since the subscription began. */
  get elapsedMs(): number {
    return 1 + DRIFT * (this.clock.nowMs - this.startedMs)
  }

  /** What was appended less than this long ago is wanted as live events. */
  get ageMs(): number {
    return this.phase === 'live' ? this.elapsedMs : 0
  }
}
