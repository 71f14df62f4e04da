import type { Aggregate } from './syntax.js'
import { bytesOf, exactOf, parsedOf, type Value } from './value.js'

/** One aggregate for all the groups of a window, by their numbers. Lists of numbers cost far less than an object for each. */
export interface Accumulator {
  /** Makes room for the next group. */
  open(): void
  /** It is never given NULL. Gives the bytes by which it has grown. */
  add(group: number, value: Value): number
  resultOf(group: number): Value
}

class Count implements Accumulator {
  private readonly counts: number[] = []

  open(): void {
    this.counts.push(0)
  }

  add(group: number): number {
    this.counts[group] = this.resultOf(group) + 1
    return 0
  }

  resultOf(group: number): number {
    return this.counts[group] ?? 0
  }
}

/** It keeps what rounding drops (Neumaier's method), so that the order in which events come hardly matters. */
class Sum implements Accumulator {
  /** Three for each group: the count, the sum, and what that has dropped. */
  private readonly numbers: number[] = []

  constructor(private readonly isMean: boolean) {}

  open(): void {
    this.numbers.push(0, 0, 0)
  }

  add(group: number, value: Value): number {
    const term = parsedOf(value)
    if (typeof term !== 'number') return 0
    const { numbers } = this
    const at = 3 * group
    const before = numbers[at + 1] ?? 0
    const sum = before + term
    const dropped = Math.abs(before) >= Math.abs(term) ? before - sum + term : term - sum + before
    numbers[at] = (numbers[at] ?? 0) + 1
    numbers[at + 1] = sum
    numbers[at + 2] = (numbers[at + 2] ?? 0) + dropped
    return 0
  }

  resultOf(group: number): Value {
    const [count = 0, sum = 0, dropped = 0] = this.numbers.slice(3 * group, 3 * group + 3)
    const result = (sum + dropped) / (this.isMean ? count : 1)
    return count > 0 && Number.isFinite(result) ? result : null
  }
}

class Extreme implements Accumulator {
  private readonly values: Value[] = []

  constructor(private readonly isGreatest: boolean) {}

  open(): void {
    this.values.push(null)
  }

  add(group: number, value: Value): number {
    const held = this.values[group]
    if (typeof parsedOf(value) === 'object') return 0
    if (held !== null && !(this.isGreatest ? isLess(held, value) : isLess(value, held))) return 0
    this.values[group] = value
    return bytesOf(value) - bytesOf(held)
  }

  resultOf(group: number): Value {
    return this.values[group]
  }
}

/** Booleans come before numbers, and those before text, as do the names of their types. */
function isLess(one: Value, other: Value): boolean {
  const [type, otherType] = [typeof parsedOf(one), typeof parsedOf(other)]
  return type === otherType ? (exactOf(one) ?? 0) < (exactOf(other) ?? 0) : type < otherType
}

export function accumulatorFor({ name }: Aggregate): Accumulator {
  if (name === 'COUNT') return new Count()
  return name === 'SUM' || name === 'AVG' ? new Sum(name === 'AVG') : new Extreme(name === 'MAX')
}
