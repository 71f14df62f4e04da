import { platform } from '#platform'
import type { Now } from '@siftcast/multicast'

const JUMP_MS = 1000

interface Sources {
  /** Steady and fine, but on some systems it stands still while the machine sleeps. */
  runningMs: () => number
  wallMs: () => number
  uptimeMs: () => number
}

const SYSTEM: Sources = { runningMs: () => performance.now(), wallMs: () => Date.now(), uptimeMs: platform.uptimeMs }

/** The core's time. Its monotonic part includes the machine's sleeps, and ignores corrections of the wall clock. */
export class Clock {
  private readonly uptimeLeadMs: number
  private wallLeadMs: number
  private sleptMs = 0

  constructor(private readonly sources = SYSTEM) {
    this.uptimeLeadMs = sources.uptimeMs() - sources.runningMs()
    this.wallLeadMs = sources.wallMs() - sources.runningMs()
  }

  now(): Now {
    const runningMs = this.sources.runningMs()
    const wallMs = this.sources.wallMs()
    // Uptime tells a sleep from a correction, but is slow to read, so it is read only after a jump.
    if (Math.abs(wallMs - runningMs - this.wallLeadMs) > JUMP_MS) {
      this.wallLeadMs = wallMs - runningMs
      this.sleptMs = Math.max(this.sleptMs, this.sources.uptimeMs() - runningMs - this.uptimeLeadMs)
    }
    return { monotonicMs: runningMs + this.sleptMs, wallMs }
  }
}
