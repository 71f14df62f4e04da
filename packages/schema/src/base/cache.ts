import hashlru from 'hashlru'

export interface Cache<Value> {
  get(key: string): Value | undefined
  set(key: string, value: Value): void
  remove(key: string): void
}

/** Keeps at least the `size` entries that were used last, and at most twice as many. hashlru's own types are wrong. */
export const createCache = hashlru as unknown as <Value>(size: number) => Cache<Value>
