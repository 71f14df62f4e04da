import type { SiftcastEvent, ViewChange } from '../api/domain.js'

interface Untold {
  /** Of the value that the loop has for the key, if it has one. */
  toldId: string | undefined
  last: SiftcastEvent
}

/** The values of a view, and how they differ from what its loop was last told. */
export class NetChanges {
  readonly values = new Map<string, SiftcastEvent>()
  /** In the order in which the keys first changed, so that a busy one holds up no other. */
  private readonly untold = new Map<string, Untold>()
  /** Kept between calls, since a new one would pass over the places of all that were taken. */
  private order: Iterator<[string, Untold], undefined> | undefined

  set(key: string, event: SiftcastEvent | undefined): void {
    const { values, untold } = this
    const before = values.get(key)
    const last = event ?? before
    if (last === undefined) return
    if (event === undefined) values.delete(key)
    else values.set(key, event)
    const { toldId } = untold.get(key) ?? { toldId: before?.id }
    if (toldId === event?.id) untold.delete(key)
    else untold.set(key, { toldId, last })
    // An idle iterator would keep alive every table that the map has outgrown.
    this.order = undefined
  }

  take(): ViewChange | undefined {
    const next = (this.order ??= this.untold.entries()).next().value
    if (next === undefined) return (this.order = undefined)
    const [key, { toldId, last }] = next
    this.untold.delete(key)
    return { type: toldId === undefined ? 'enter' : this.values.has(key) ? 'update' : 'leave', event: last }
  }
}
