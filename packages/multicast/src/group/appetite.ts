/** A member asks ahead for about as many jobs as its application takes in this time. */
const AHEAD_MS = 250

/** How many jobs a member asks for beyond those that its application has begun. A slow one asks for none. */
export class Appetite {
  ahead = 0
  /** Since the application last found none waiting. */
  private taken = 0
  private sinceMs = 0

  onTaken(nowMs: number): void {
    if (this.taken++ === 0) this.sinceMs = nowMs
  }

  /** The application asks for a job, and none is waiting. */
  onStarved(nowMs: number): void {
    const { taken } = this
    if (taken === 0) return
    const spentMs = nowMs - this.sinceMs
    this.ahead = spentMs <= AHEAD_MS ? Math.max(this.ahead, 2 * taken) : Math.floor((taken * AHEAD_MS) / spentMs)
    this.taken = 0
  }

  /** Jobs have waited too long, and go back. */
  onSated(): void {
    this.ahead = 0
  }
}
