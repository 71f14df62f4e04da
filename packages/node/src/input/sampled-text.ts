import { setTimeout } from 'node:timers/promises'

/** How long to wait for more of a live stream, once its sample is usable. */
const PATIENCE_MS = 200

/** Text whose start can be looked at before it is read. */
export class SampledText {
  /** Whether the sample is all that there is. */
  hasEnded = false
  private readonly held: string[] = []
  /** The chunk that a sample stopped waiting for. */
  private next: Promise<IteratorResult<string>> | undefined

  constructor(
    private readonly chunks: AsyncIterator<string>,
    private readonly isLive: boolean,
  ) {}

  /** Reads until the sample is `enough` or the text ends. A live stream gets only `PATIENCE_MS` once `least` holds. */
  async sample(enough: (text: string) => boolean, least: (text: string) => boolean): Promise<string> {
    let sample = this.held.join('')
    let patience: Promise<undefined> | undefined
    while (!this.hasEnded && !enough(sample)) {
      if (this.isLive && least(sample)) patience ??= setTimeout(PATIENCE_MS, undefined, { ref: false })
      this.next ??= this.chunks.next()
      const next = await (patience === undefined ? this.next : Promise.race([this.next, patience]))
      if (next === undefined) break
      this.next = undefined
      if (next.done === true) this.hasEnded = true
      else {
        this.held.push(next.value)
        sample += next.value
      }
    }
    return sample
  }

  /** Empties the first lines of the sample, and gives the sample. The others keep their numbers. */
  blankLines(count: number): string {
    const sample = this.held
      .join('')
      .replace(new RegExp(`^(?:[^\\n]*\\n){0,${count}}`), (lines) => lines.replace(/[^\n]/g, ''))
    this.held.splice(0, Infinity, sample)
    return sample
  }

  /** All of the text, from its start. */
  async *read(): AsyncGenerator<string> {
    yield* this.held.splice(0)
    for (let next = await (this.next ?? this.chunks.next()); next.done !== true; next = await this.chunks.next()) {
      yield next.value
    }
  }
}
