// The simulator's domain keeps its latest values by `kind`.

/** Whether `one` is surely the newer of two values of a kind. Between publishers, a tie may go either way. */
export function supersedes(one, other) {
  if (one.data.kind !== other.data.kind) return false
  return one.timeMs === other.timeMs ? one.process === other.process && one.id > other.id : one.timeMs > other.timeMs
}

/** Whether `one` may be picked in place of the `other`. */
export function maySupersede(one, other) {
  return one !== other && one.data.kind === other.data.kind && !supersedes(other, one)
}
