const FIRST_MS = 20
/** Short enough that work resumes promptly after a repair. */
const MAX_MS = 500

export class Backoff {
  private delayMs = FIRST_MS

  next(): number {
    const { delayMs } = this
    this.delayMs = Math.min(2 * delayMs, MAX_MS)
    return delayMs
  }

  reset(): void {
    this.delayMs = FIRST_MS
  }
}
