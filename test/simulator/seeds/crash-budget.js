/** Calm after which every cell must have its full number of holders again: time to notice a silent peer, and to copy. */
const REPLENISH_MS = 12_000

/**
 * Keeps a holder of each cell alive, by counting alone: fewer peers than hold an event are lost between two calms.
 * It never looks at who holds what, so a product that fails to replenish does lose events.
 */
export class CrashBudget {
  #trial
  #population
  #replicas
  #holders = 0
  #lost = 0
  #disturbances = 0
  #calmSinceMs = -Infinity

  constructor(trial, population, replicas) {
    this.#trial = trial
    this.#population = population
    this.#replicas = replicas
  }

  /** Whether one more full peer may be lost. If so, it is counted. */
  spend() {
    const fullPeers = this.#population.fullPeers.length
    if (this.#disturbances === 0 && this.#trial.nowMs >= this.#calmSinceMs + REPLENISH_MS) {
      this.#lost = 0
      this.#holders = Math.min(this.#replicas, fullPeers)
    }
    if (this.#lost + 1 >= this.#holders || fullPeers < 3) return false
    this.#lost++
    this.interrupt()
    return true
  }

  /** The calm starts anew. */
  interrupt() {
    this.#calmSinceMs = this.#trial.nowMs
  }

  /** A graceful stop is not a loss, but a smaller network has fewer holders. */
  shrinkTo(fullPeers) {
    this.#holders = Math.min(this.#holders, fullPeers + this.#lost)
  }

  /** Holders may be unable to copy until the returned function is called. */
  disturb() {
    this.#disturbances++
    return () => {
      this.#disturbances--
      this.interrupt()
    }
  }
}
