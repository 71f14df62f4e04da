import hashlru from 'hashlru'

export interface Cache<Value> {
  get(key: string): Value | undefined
  set(key: string, value: Value): void
  remove(key: string): void
}

// The package's own types are wrong.
const lru = hashlru as unknown as <Value>(half: number) => Cache<Value>

/** Keeps at most `capacity` entries, among them the half that were used last. */
export function createCache<Value>(capacity: number): Cache<Value> {
  return lru(capacity / 2)
}

/** The key's value, which is made and kept if there is none yet. */
export function obtain<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: (key: Key) => NoInfer<Value>,
): Value {
  let value = map.get(key)
  if (value === undefined) map.set(key, (value = create(key)))
  return value
}
