/** Work that waits for the disk now and then. Promises would not do: the core has no clock, not even their queue. */
export type Steps<Result = void> = Generator<(resume: () => void) => void, Result, void>

/** Waits for what `start` calls back with, at once or later. */
export function* wait<Result = void>(start: (done: (result: Result) => void) => void): Steps<Result> {
  const results: Result[] = []
  yield (resume) => start((result) => (results.push(result), resume()))
  return results[0] as Result
}

/** Steps that need not wait follow each other in a loop, so any number of them fit on the stack. */
export function run(steps: Steps): void {
  let turns = 0
  const resume = (): void => {
    if (++turns > 1) return
    for (; turns > 0; turns--) steps.next().value?.(resume)
  }
  resume()
}
