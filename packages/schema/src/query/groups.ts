import { accumulatorFor, type Accumulator } from './aggregates.js'
import { precedes, type Moment } from './row.js'
import type { Grouping } from './syntax.js'
import { bytesOf, keyOf, type Key, type Value } from './value.js'

const GROUP_BYTES = 128
const VALUE_BYTES = 32

/** The groups of one window, numbered as they come. */
export class Groups {
  /** About the memory that they take. */
  bytes = 0
  private readonly numbers = new Map<Key, number>()
  private readonly keys: Value[][]
  private readonly accumulators: Accumulator[]
  /** Of each group's first row. */
  private readonly firsts: Moment[] = []
  private latest: Moment | undefined

  constructor({ keys, aggregates }: Grouping) {
    this.keys = keys.map(() => [])
    this.accumulators = aggregates.map(accumulatorFor)
  }

  add(keys: readonly Value[], operands: readonly Value[], moment: Moment): void {
    const key = keyOf(keys)
    const group = this.numbers.get(key) ?? this.open(key, keys, moment)
    if (this.latest === undefined || precedes(this.latest, moment)) this.latest = moment
    else if (precedes(moment, this.firsts[group] ?? moment)) this.firsts[group] = copyOf(moment)
    for (let at = 0; at < operands.length; at++) {
      const value = operands[at]
      if (value !== null && value !== undefined) this.bytes += this.accumulators[at]?.add(group, value) ?? 0
    }
  }

  /** The groups' numbers, in the order of their first rows. */
  inOrder(): number[] {
    const { firsts } = this
    return firsts.map((_, group) => group).sort((a, b) => (precedes(firsts[a] as Moment, firsts[b] as Moment) ? -1 : 1))
  }

  keyOf(group: number, at: number): Value {
    return this.keys[at]?.[group]
  }

  aggregateOf(group: number, at: number): Value {
    return this.accumulators[at]?.resultOf(group)
  }

  private open(key: Key, values: readonly Value[], moment: Moment): number {
    const group = this.firsts.push(copyOf(moment)) - 1
    this.numbers.set(key, group)
    this.bytes += GROUP_BYTES + VALUE_BYTES * (values.length + this.accumulators.length)
    for (let at = 0; at < values.length; at++) {
      this.keys[at]?.push(values[at])
      this.bytes += 2 * bytesOf(values[at])
    }
    for (const accumulator of this.accumulators) accumulator.open()
    return group
  }
}

/** Without the event that it may be part of. */
function copyOf({ timeMs, order }: Moment): Moment {
  return { timeMs, order }
}
