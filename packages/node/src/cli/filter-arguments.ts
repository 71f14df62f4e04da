import { type Filter, FilterError, filterWarnings, parseFilter, type Schema } from '@siftcast/schema'
import { quote, UsageError } from '../base/input-errors.js'
import { isCode, isJsonNumber } from '../input/numbers.js'

type Value = string | number | boolean
type Trial = { args: Record<string, Value>; faults: number }

/** The warnings that a text draws with these arguments. It throws a `FilterError` if it cannot be read with them. */
export type Faults = (args: Trial['args']) => readonly string[]

/** What each `--arg` may stand for, the likelier reading first. */
type ArgumentReadings = ReadonlyMap<string, readonly [Value, Value?]>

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
  if (!isJsonNumber(text)) return [text]
  return isCode(text) ? [text, Number(text)] : [Number(text), text]
}

export function fillFilter(text: string, readings: ArgumentReadings, schema: Schema | undefined): Filter {
  return parseFilter(text, bestReading(readings, faultsOfFilter(text, schema)).args)
}

export function faultsOfFilter(text: string, schema?: Schema): Faults {
  return (args) => filterWarnings(parseFilter(text, args), schema)
}

/** The arguments that a filter or a query can do without. */
export function unusedArguments(readings: ArgumentReadings, faultsOf: Faults): string[] {
  const without = (name: string): ArgumentReadings => new Map([...readings].filter(([other]) => other !== name))
  return [...readings.keys()].filter((name) => bestReading(without(name), faultsOf).faults < Infinity)
}

/**
 * An argument that could be text or a number, as `10001` could, takes the type of what it is compared with: that is
 * the reading which draws fewer warnings.
 */
export function bestReading(readings: ArgumentReadings, faultsOf: Faults): Trial {
  let best = trialOf(Object.fromEntries([...readings].map(([name, [first]]) => [name, first])), faultsOf)
  for (const [name, [, other]] of readings) {
    if (other === undefined || best.faults === 0) continue
    const trial = trialOf({ ...best.args, [name]: other }, faultsOf)
    if (trial.faults < best.faults) best = trial
  }
  return best
}

function trialOf(args: Trial['args'], faultsOf: Faults): Trial {
  try {
    return { args, faults: faultsOf(args).length }
  } catch (error) {
    if (error instanceof FilterError) return { args, faults: Infinity }
    throw error
  }
}
