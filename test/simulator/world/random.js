import { hash } from 'node:crypto'

/** Seeded randomness: a xorshift generator with 128 bits of state, filled from a hash of the seed. */
export class Random {
  #state

  constructor(seed) {
    const digest = hash('sha256', String(seed), 'buffer')
    this.#state = Uint32Array.from([0, 4, 8, 12], (offset) => digest.readUInt32LE(offset))
  }

  /** From 0 up to, and without, 1. */
  fraction() {
    const state = this.#state
    const mixed = state[0] ^ (state[0] << 11)
    state[0] = state[1]
    state[1] = state[2]
    state[2] = state[3]
    state[3] ^= (state[3] >>> 19) ^ mixed ^ (mixed >>> 8)
    return state[3] / 2 ** 32
  }

  between(low, high) {
    return low + this.fraction() * (high - low)
  }

  /** Each order of magnitude is as likely as the next. */
  spread(low, high) {
    return low * (high / low) ** this.fraction()
  }

  /** Both ends included. */
  integer(low, high) {
    return Math.floor(this.between(low, high + 1))
  }

  chance(probability) {
    return this.fraction() < probability
  }

  pick(items) {
    return items[this.integer(0, items.length - 1)]
  }

  /** Up to `count` different items. */
  sample(items, count) {
    const rest = [...items]
    const chosen = []
    while (chosen.length < count && rest.length > 0) chosen.push(...rest.splice(this.integer(0, rest.length - 1), 1))
    return chosen
  }

  hex(digits) {
    return Array.from({ length: digits }, () => this.integer(0, 15).toString(16)).join('')
  }
}
