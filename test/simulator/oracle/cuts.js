/** Peers go on meeting again for a while after a partition heals or a pause ends. */
const REUNION_MS = 15_000

/** When partitions and pauses kept peers apart. */
export class Cuts {
  #cuts = []

  constructor(world) {
    world.on('cut', (cause) => this.#cuts.push({ cause, fromMs: world.nowMs, toMs: Infinity }))
    world.on('mended', (cause) => {
      this.#cuts.findLast((cut) => cut.cause === cause).toMs = world.nowMs
    })
  }

  /** Whether a cut, or the reunion after it, overlaps this time. */
  touch(fromMs, toMs) {
    return this.#cuts.some((cut) => cut.fromMs <= toMs && cut.toMs + REUNION_MS >= fromMs)
  }
}
