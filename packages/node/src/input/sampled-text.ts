/** How long to wait for more of a live stream, once its sample is usable. */
const PATIENCE_MS = 200

/** Text whose start can be looked at before it is read. */
export class SampledText {
  readonly #chunks: AsyncIterator<string>
  readonly #isLive: boolean
  readonly #held: string[] = []
  #next: Promise<IteratorResult<string>> | undefined
  #sample = ''
  #hasEnded = false

  constructor(chunks: AsyncIterable<string>, isLive: boolean) {
    this.#chunks = chunks[Symbol.asyncIterator]()
    this.#isLive = isLive
  }

  /** Whether the sample is all that there is. */
  get hasEnded(): boolean {
    return this.#hasEnded
  }

  /** Reads until the sample is `enough` or the text ends. A live stream gets only `PATIENCE_MS` once `least` holds. */
  async sample(enough: (text: string) => boolean, least: (text: string) => boolean): Promise<string> {
    let timer: NodeJS.Timeout | undefined
    let patience: Promise<undefined> | undefined
    try {
      while (!this.#hasEnded && !enough(this.#sample)) {
        if (this.#isLive && least(this.#sample)) {
          patience ??= new Promise((resolve) => (timer = setTimeout(() => resolve(undefined), PATIENCE_MS)))
        }
        this.#next ??= this.#chunks.next()
        const next = await (patience === undefined ? this.#next : Promise.race([this.#next, patience]))
        if (next === undefined) break
        this.#next = undefined
        if (next.done === true) this.#hasEnded = true
        else this.#hold(next.value)
      }
      return this.#sample
    } finally {
      clearTimeout(timer)
    }
  }

  /** All of the text, from its start. */
  async *read(): AsyncGenerator<string> {
    this.#sample = ''
    yield* this.#held.splice(0)
    for (let next = await (this.#next ?? this.#chunks.next()); next.done !== true; next = await this.#chunks.next()) {
      yield next.value
    }
  }

  #hold(chunk: string): void {
    this.#held.push(chunk)
    this.#sample += chunk
  }
}
