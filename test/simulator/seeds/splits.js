import { Random } from '../world/random.js'
import { homeRootsOf, reshard } from '../world/splits.js'

/** In a third of the seeds, the home cells of all domains split and merge while the faults strike. */
export class Splits {
  #trial
  #random
  #everyMs

  constructor(trial) {
    this.#trial = trial
    this.#random = new Random(`${trial.seed} splits`)
    if (this.#random.chance(1 / 3)) this.#everyMs = this.#random.spread(300, 3000)
  }

  playUntil(endMs) {
    const [trial, random] = [this.#trial, this.#random]
    if (this.#everyMs === undefined) return
    for (let atMs = trial.nowMs; atMs < endMs; atMs += random.between(0, 2 * this.#everyMs)) {
      trial.clock.at(atMs, () => {
        for (const home of random.sample(homeRootsOf(trial), random.integer(1, 3)))
          reshard(home, home.log.sharding.shards > 0 ? 0 : random.integer(1, 3))
      })
    }
  }
}
