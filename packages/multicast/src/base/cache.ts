import hashlru from 'hashlru'

/** It forgets what was used least recently. */
export interface Cache<Value> {
  get: (key: string) => Value | undefined
  set: (key: string, value: Value) => void
  remove: (key: string) => void
}

// The package is CommonJS, and its types say that it has a default export of its own.
const lru = hashlru as unknown as typeof hashlru.default

export function createCache<Value>(capacity: number): Cache<Value> {
  return lru(capacity / 2)
}
