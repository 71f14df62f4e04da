/** A query's time: the newest that was seen, plus the time that has passed since it came. */
export class QueryClock {
  private newestMs = -Infinity
  private passedMs = 0
  private isFresh = false

  constructor(private readonly latenessMs: number) {}

  get nowMs(): number {
    return this.newestMs + this.passedMs
  }

  /** Results from before this time are final. */
  get finalMs(): number {
    return this.nowMs - this.latenessMs
  }

  see(timeMs: number): void {
    if (timeMs <= this.newestMs) return
    this.newestMs = timeMs
    this.isFresh = true
  }

  /** Counts a stretch in which the inputs were current. One in which the newest time came does not count. */
  run(elapsedMs: number): void {
    this.passedMs = this.isFresh ? 0 : this.passedMs + elapsedMs
    this.isFresh = false
  }
}
