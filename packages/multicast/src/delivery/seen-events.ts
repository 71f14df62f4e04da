import { homeCellOf } from '@siftcast/schema'
import type { SeenRun } from '../format/generated/siftcast.js'
import { WORD_BITS, Words } from './words.js'

const SAVED_WORD_BYTES = 12
const MAX_FLOORS = 16_384

interface Run {
  readonly words: Words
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
  /** The newest event of any run that was forgotten altogether. It is per home cell, as a replay reads each at its own pace. */
  private forgottenUpToMs: Map<number, number> | undefined

  constructor(private readonly capacityWords: number) {}

  add(source: string, sequence: number, timeMs: number): 'new' | 'repeat' | 'unknown' {
    const word = Math.floor(sequence / WORD_BITS)
    const bit = 1 << (sequence % WORD_BITS)
    const bits = this.bitsOf(source, word)
    if (bits !== undefined && (bits & bit) !== 0) return 'repeat'
    if (bits === undefined && this.mayHaveForgotten(source, word, timeMs)) return 'unknown'
    this.set(source, word, (bits ?? 0) | bit, timeMs)
    return 'new'
  }

  /** Whether `add` would take it for new. */
  lacks(source: string, sequence: number, timeMs: number): boolean {
    const word = Math.floor(sequence / WORD_BITS)
    const bits = this.bitsOf(source, word)
    return bits === undefined
      ? !this.mayHaveForgotten(source, word, timeMs)
      : (bits & (1 << (sequence % WORD_BITS))) === 0
  }

  /** For an event that is known to be new. */
  mark(source: string, sequence: number): void {
    const word = Math.floor(sequence / WORD_BITS)
    this.set(source, word, (this.bitsOf(source, word) ?? 0) | (1 << (sequence % WORD_BITS)), 0)
  }

  load(runs: SeenRun[]): void {
    for (const { source, words } of runs) {
      const view = new DataView(words.buffer, words.byteOffset, words.length)
      for (let at = 0; at + SAVED_WORD_BYTES <= words.length; at += SAVED_WORD_BYTES) {
        this.set(source, view.getFloat64(at), view.getUint32(at + 8), 0)
      }
    }
  }

  /** Older words first, so that `load` ends with the newer. */
  save(): SeenRun[] {
    return [...this.old, ...this.young].map(([source, { words }]) => {
      const view = new DataView(new ArrayBuffer(words.size * SAVED_WORD_BYTES))
      let at = 0
      words.forEach((bits, word) => {
        view.setFloat64(at, word)
        view.setUint32(at + 8, bits)
        at += SAVED_WORD_BYTES
      })
      return { source, words: new Uint8Array(view.buffer) }
    })
  }

  private mayHaveForgotten(source: string, word: number, timeMs: number): boolean {
    return word <= (this.floors.get(source)?.word ?? -1) || timeMs <= this.forgottenMs(source)
  }

  private forgottenMs(source: string): number {
    return this.forgottenUpToMs?.get(cellOf(source)) ?? -Infinity
  }

  private bitsOf(source: string, word: number): number | undefined {
    return this.young.get(source)?.words.get(word) ?? this.old.get(source)?.words.get(word)
  }

  private set(source: string, word: number, bits: number, timeMs: number): void {
    let run = this.young.get(source)
    if (run === undefined) this.young.set(source, (run = { words: new Words(), lastTimeMs: timeMs }))
    const before = run.words.size
    run.words.set(word, bits)
    run.lastTimeMs = Math.max(run.lastTimeMs, timeMs)
    this.youngWords += run.words.size - before
    if (2 * this.youngWords >= this.capacityWords) this.forgetOld()
  }

  private forgetOld(): void {
    for (const [source, { words, lastTimeMs }] of this.old) {
      let word = this.floors.get(source)?.word ?? -1
      words.forEach((_bits, forgotten) => (word = Math.max(word, forgotten)))
      this.floors.delete(source)
      this.floors.set(source, { word, lastTimeMs })
    }
    for (const [source, { lastTimeMs }] of this.floors) {
      if (this.floors.size <= MAX_FLOORS) break
      this.floors.delete(source)
      this.forgottenUpToMs ??= new Map()
      this.forgottenUpToMs.set(cellOf(source), Math.max(this.forgottenMs(source), lastTimeMs))
    }
    this.old = this.young
    this.young = new Map()
    this.youngWords = 0
  }
}

function cellOf(source: string): number {
  return homeCellOf(source.slice(0, source.lastIndexOf('/')))
}
