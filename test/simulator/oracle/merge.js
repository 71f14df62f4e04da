/** A clock that is set back by more than this starts a new order. */
const MAX_SET_BACK_MS = 20 * 60_000

/** When a batch is due in a fetch: at its time, but no earlier than the one before it. */
export function dueMsOf(timeMs, previousDueMs = 0) {
  return previousDueMs - timeMs > MAX_SET_BACK_MS ? timeMs : Math.max(timeMs, previousDueMs)
}

/** Two publishers' events of one millisecond may come either way round. */
function surelyPrecedes(one, other) {
  return one.dueMs < other.dueMs || (one.dueMs === other.dueMs && one.process === other.process && one.id < other.id)
}

/** Checks one fetch's order, and what its `until`, `after`, `before` and `last` let through. */
export class Merge {
  #untilMs
  #last
  #after
  #before
  #taken = []

  constructor({ window = {}, anchors = {} }, publications) {
    this.#untilMs = window.untilMs ?? Infinity
    this.#last = window.last ?? Infinity
    this.#after = publications.get(anchors.after)
    this.#before = publications.get(anchors.before)
  }

  /** Returns the publication that wrongly came just before this one, if one did. */
  take(publication) {
    const previous = this.#taken.at(-1)
    this.#taken.push(publication)
    return previous !== undefined && surelyPrecedes(publication, previous) ? previous : undefined
  }

  objectionTo(publication) {
    const [after, before] = [this.#after, this.#before]
    if (publication.timeMs >= this.#untilMs) return 'is newer than the fetch asked for'
    if (after && (after === publication || surelyPrecedes(publication, after))) return 'is not after its cursor'
    if (before && (before === publication || surelyPrecedes(before, publication))) return 'is not before its cursor'
    return this.#taken.length >= this.#last ? 'is more than the last so many' : undefined
  }

  /** Each of the `expired` may have been counted among the last, and have expired before it was delivered. */
  surelyWants(publication, expired) {
    if (publication.timeMs >= this.#untilMs) return false
    if (this.#after && !surelyPrecedes(this.#after, publication)) return false
    if (this.#before && !surelyPrecedes(publication, this.#before)) return false
    return (
      this.#taken.length + expired < this.#last ||
      (this.#taken.length > 0 && surelyPrecedes(this.#taken[0], publication))
    )
  }
}
