import type { SeenWord } from '../wire/generated/siftcast.js'

/** Sequence numbers per word, so that a word stays a small integer. */
const WORD_BITS = 30
const MAX_FLOORS = 16_384

interface Run {
  readonly words: Map<number, number>
  lastTimeMs: number
}

/**
 * The ids of the events that a subscription has had, which catch a resend across epochs and a replay. It is a set, not
 * a high-water mark, since after a partition old numbers arrive late. When it is full it forgets its older half, and
 * from then on says of those numbers that it cannot tell.
 */
export class SeenEvents {
  private young = new Map<string, Run>()
  private old = new Map<string, Run>()
  private youngWords = 0
  /** Per run, the highest word that was forgotten. */
  private readonly floors = new Map<string, { word: number; lastTimeMs: number }>()
  /** The newest event of any run that was forgotten altogether. */
  private forgottenUpToMs = -Infinity

  constructor(private readonly capacityWords: number) {}

  add(source: string, sequence: number, timeMs: number): 'new' | 'repeat' | 'unknown' {
    const word = Math.floor(sequence / WORD_BITS)
    const bit = 1 << (sequence % WORD_BITS)
    const bits = this.bitsOf(source, word)
    if (bits !== undefined && (bits & bit) !== 0) return 'repeat'
    if (bits === undefined && (word <= (this.floors.get(source)?.word ?? -1) || timeMs <= this.forgottenUpToMs))
      return 'unknown'
    this.set(source, word, (bits ?? 0) | bit, timeMs)
    return 'new'
  }

  /** For an event that is known to be new. */
  mark(source: string, sequence: number): void {
    const word = Math.floor(sequence / WORD_BITS)
    this.set(source, word, (this.bitsOf(source, word) ?? 0) | (1 << (sequence % WORD_BITS)), 0)
  }

  load(words: SeenWord[]): void {
    for (const { run, word, bits } of words) this.set(run, word, bits, 0)
  }

  /** Older words first, so that `load` ends with the newer. */
  save(): SeenWord[] {
    return [...this.old, ...this.young].flatMap(([run, { words }]) =>
      Array.from(words, ([word, bits]) => ({ run, word, bits })),
    )
  }

  private bitsOf(source: string, word: number): number | undefined {
    return this.young.get(source)?.words.get(word) ?? this.old.get(source)?.words.get(word)
  }

  private set(source: string, word: number, bits: number, timeMs: number): void {
    let run = this.young.get(source)
    if (run === undefined) this.young.set(source, (run = { words: new Map(), lastTimeMs: timeMs }))
    const before = run.words.size
    run.words.set(word, bits)
    run.lastTimeMs = Math.max(run.lastTimeMs, timeMs)
    this.youngWords += run.words.size - before
    if (2 * this.youngWords >= this.capacityWords) this.forgetOld()
  }

  private forgetOld(): void {
    for (const [source, { words, lastTimeMs }] of this.old) {
      let word = this.floors.get(source)?.word ?? -1
      for (const forgotten of words.keys()) word = Math.max(word, forgotten)
      this.floors.delete(source)
      this.floors.set(source, { word, lastTimeMs })
    }
    for (const [source, { lastTimeMs }] of this.floors) {
      if (this.floors.size <= MAX_FLOORS) break
      this.floors.delete(source)
      this.forgottenUpToMs = Math.max(this.forgottenUpToMs, lastTimeMs)
    }
    this.old = this.young
    this.young = new Map()
    this.youngWords = 0
  }
}
