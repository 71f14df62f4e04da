import { platform } from '#platform'

/** How long one peer's input may run before the event loop, and with it every other peer, gets a turn. */
const TURN_MS = 10
/** A process that was suspended in the middle of a frame must not blame the frame's sender for long. */
const MAX_DEBT_MS = 2000

interface Debt {
  ms: number
  thisTurnMs: number
  readonly waiting: Set<() => void>
}

/**
 * Shares CPU time fairly among remote peers. The time that a peer's messages take is its debt, and it is not read while
 * that is over a turn. Debts shrink at every turn of the event loop, so a peer with no competition hardly waits.
 */
export class Turns {
  private readonly debts = new Map<string, Debt>()
  private turnStartedMs: number | undefined

  /** Runs `work` if the peer has time left, and says whether it did. If not, `retry` is called once it has. */
  take(peer: string, work: () => void, retry: () => void): boolean {
    let debt = this.debts.get(peer)
    if (debt === undefined) this.debts.set(peer, (debt = { ms: 0, thisTurnMs: 0, waiting: new Set() }))
    this.beginTurn()
    if (debt.ms >= TURN_MS) {
      debt.waiting.add(retry)
      return false
    }
    const startedMs = performance.now()
    work()
    const tookMs = performance.now() - startedMs
    debt.ms = Math.min(debt.ms + tookMs, MAX_DEBT_MS)
    debt.thisTurnMs += tookMs
    return true
  }

  private beginTurn(): void {
    if (this.turnStartedMs !== undefined) return
    this.turnStartedMs = performance.now()
    platform.afterTurn(() => this.endTurn())
  }

  private endTurn(): void {
    const turnMs = performance.now() - (this.turnStartedMs ?? 0)
    this.turnStartedMs = undefined
    const due: (() => void)[] = []
    for (const [peer, debt] of this.debts) {
      debt.ms -= Math.max(TURN_MS, turnMs - debt.thisTurnMs)
      debt.thisTurnMs = 0
      if (debt.ms <= 0) this.debts.delete(peer)
      if (debt.ms >= TURN_MS) continue
      due.push(...debt.waiting)
      debt.waiting.clear()
    }
    if (this.debts.size > 0) this.beginTurn()
    for (const retry of due) retry()
  }
}
