import { createCache } from '@siftcast/schema'

const LEAST_PIECES = 2
/** Pieces may wait this long on their way, or a quarter of a round trip if that is more. So may the events behind them. */
const TOLERATED_MS = 8
/** Lets the quickest time rise again when a way has changed for good. */
const DRIFT = 1.002
const STEP = 1 / 3
const KNOWN_WAYS = 1024

/**
 * Keeps only as many pieces under way as the network carries without a queue. What has left the send queue can no longer
 * be overtaken, so like LEDBAT it goes by how much longer a piece takes than the quickest on the same way.
 */
export class PieceWindow {
  private size = LEAST_PIECES
  private underWay = 0
  private readonly waiting: (() => void)[] = []
  private readonly quickestMs = createCache<number>(KNOWN_WAYS)

  constructor(
    private readonly mostPieces: number,
    private readonly nowMs = (): number => performance.now(),
  ) {}

  /** A piece that is not of the full length has no `way`, since its time says nothing of the others'. */
  async run<Result>(way: string | undefined, transfer: () => Promise<Result>): Promise<Result> {
    if (this.underWay < Math.floor(this.size)) this.underWay++
    else await new Promise<void>((resolve) => this.waiting.push(resolve))
    const startMs = this.nowMs()
    try {
      const result = await transfer()
      this.adapt(way, this.nowMs() - startMs)
      return result
    } finally {
      for (this.underWay--; this.underWay < Math.floor(this.size) && this.waiting.length > 0; this.underWay++)
        this.waiting.shift()?.()
    }
  }

  private adapt(way: string | undefined, tookMs: number): void {
    const quickestMs = way === undefined ? tookMs : this.quickestMs.get(way)
    if (way !== undefined) this.quickestMs.set(way, Math.min(tookMs, DRIFT * (quickestMs ?? tookMs)))
    if (quickestMs === undefined) return
    const isQueued = tookMs - quickestMs > Math.max(TOLERATED_MS, quickestMs / 4)
    this.size = Math.max(LEAST_PIECES, Math.min(this.mostPieces, this.size + (isQueued ? -STEP : STEP)))
  }
}
