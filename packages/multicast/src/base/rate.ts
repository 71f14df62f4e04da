/** Long enough that one burst moves nothing, and short enough to follow a change within seconds. */
const WINDOW_HEARTBEATS = 4

/** How often something has happened lately. */
export class Rate {
  /** The mean over the last few heartbeats. */
  perSecond = 0
  private total = 0
  private readonly readings: { atMs: number; total: number }[] = []

  constructor(private readonly heartbeatMs: number) {}

  add(count: number): void {
    this.total += count
  }

  /** Once a heartbeat. */
  tick(nowMs: number): void {
    const { readings, total } = this
    const oldest = (readings.length < WINDOW_HEARTBEATS ? readings[0] : readings.shift()) ?? { atMs: nowMs, total }
    readings.push({ atMs: nowMs, total })
    const windowMs = Math.max(nowMs - oldest.atMs, WINDOW_HEARTBEATS * this.heartbeatMs)
    this.perSecond = (1000 * (total - oldest.total)) / windowMs
  }
}
