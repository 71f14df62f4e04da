import { MAX_SET_BACK_MS } from '../model/place.js'

/** Keeps a series of batches in order in a fetch, which goes by their times, when the clock is set back in between. */
export class SetBack {
  private run = ''
  private reachedMs = 0

  /** How far `timeMs` lies behind where the series has got to, if it does. Runs of one millisecond have no order. */
  of(run: string, timeMs: number): number | undefined {
    const behindMs = this.reachedMs + Number(run !== this.run) - timeMs
    const setBackMs = behindMs > 0 && behindMs <= MAX_SET_BACK_MS ? behindMs : undefined
    this.run = run
    this.reachedMs = timeMs + (setBackMs ?? 0)
    return setBackMs
  }
}
