import { type Filter, FilterError, filterWarnings, parseFilter, type Schema } from '@siftcast/schema'
import { quote, UsageError } from '../base/input-errors.js'
import { isCode, JSON_NUMBER } from '../input/numbers.js'

type Value = string | number | boolean

/** What each `--arg` may stand for, the likelier reading first. */
export type ArgumentReadings = ReadonlyMap<string, readonly [Value, Value?]>

export function readArguments(pairs: readonly string[]): ArgumentReadings {
  const readings = new Map<string, readonly [Value, Value?]>()
  for (const pair of pairs) {
    const [, name, asString, text = ''] = /^:?([^=:]+)(:string)?=(.*)$/s.exec(pair) ?? []
    if (name === undefined) throw new UsageError(`--arg ${quote(pair)} must be NAME=VALUE or NAME:string=VALUE`)
    if (readings.has(name)) throw new UsageError(`--arg ${quote(name)} is given twice; remove one`)
    readings.set(name, asString === undefined ? readingsOfValue(text) : [text])
  }
  return readings
}

function readingsOfValue(text: string): readonly [Value, Value?] {
  if (text === 'true' || text === 'false') return [text === 'true', text]
  if (!JSON_NUMBER.test(text) || !Number.isFinite(Number(text))) return [text]
  return isCode(text) ? [text, Number(text)] : [Number(text), text]
}

/**
 * Parses a filter with its arguments. One that could be text or a number, as `10001` could, takes the type of what
 * it is compared with: that is the reading which draws fewer warnings.
 */
export function fillFilter(text: string, readings: ArgumentReadings, schema: Schema | undefined): Filter {
  const likeliest = Object.fromEntries([...readings].map(([name, [first]]) => [name, first]))
  let best = { args: likeliest, faults: faultsOf(text, likeliest, schema) }
  for (const [name, [, other]] of readings) {
    if (other === undefined || best.faults === 0) continue
    const args = { ...best.args, [name]: other }
    const faults = faultsOf(text, args, schema)
    if (faults < best.faults) best = { args, faults }
  }
  return parseFilter(text, best.args)
}

/** The arguments that the filter can do without. */
export function unusedArguments(text: string, readings: ArgumentReadings): string[] {
  const canDoWithout = (name: string): boolean => {
    const others = [...readings].filter(([other]) => other !== name)
    return !isRefused(() => fillFilter(text, new Map(others), undefined))
  }
  return [...readings.keys()].filter(canDoWithout)
}

function faultsOf(text: string, args: Record<string, Value>, schema: Schema | undefined): number {
  return isRefused(() => parseFilter(text, args)) ? Infinity : filterWarnings(parseFilter(text, args), schema).length
}

function isRefused(parse: () => Filter): boolean {
  try {
    parse()
    return false
  } catch (error) {
    if (error instanceof FilterError) return true
    throw error
  }
}
