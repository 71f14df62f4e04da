/** Sequence numbers per word, so that a word stays a small integer. */
export const WORD_BITS = 30
const FULL = 2 ** WORD_BITS - 1

/** A sparse set of bits, in numbered words. A run of full words, as when every event is wanted, is kept as a range. */
export class Words {
  private readonly loose = new Map<number, number>()
  private fullFrom = 0
  private fullTo = 0

  get size(): number {
    return this.loose.size + this.fullTo - this.fullFrom
  }

  get(word: number): number | undefined {
    return this.isInRow(word) ? FULL : this.loose.get(word)
  }

  /** Bits are only ever added. */
  set(word: number, bits: number): void {
    if (this.isInRow(word)) return
    if (bits === FULL && this.fullFrom === this.fullTo) this.fullFrom = this.fullTo = word
    if (bits === FULL && word === this.fullTo) {
      this.loose.delete(word)
      this.fullTo++
    } else {
      this.loose.set(word, bits)
    }
  }

  forEach(visit: (bits: number, word: number) => void): void {
    for (let word = this.fullFrom; word < this.fullTo; word++) visit(FULL, word)
    this.loose.forEach(visit)
  }

  private isInRow(word: number): boolean {
    return word >= this.fullFrom && word < this.fullTo
  }
}
