import { type Filter, FilterError, filterWarnings, parseFilter, type Schema } from '@siftcast/schema'
import { quote, UsageError } from '../base/input-errors.js'
import { isCode, isJsonNumber } from '../input/numbers.js'

type Value = string | number | boolean
type Trial = { args: Record<string, Value>; faults: number }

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
  return parseFilter(text, bestReading(text, readings, schema).args)
}

/** The arguments that the filter can do without. */
export function unusedArguments(text: string, readings: ArgumentReadings): string[] {
  const without = (name: string): ArgumentReadings => new Map([...readings].filter(([other]) => other !== name))
  return [...readings.keys()].filter((name) => bestReading(text, without(name)).faults < Infinity)
}

/**
 * An argument that could be text or a number, as `10001` could, takes the type of what it is compared with: that is
 * the reading which draws fewer warnings.
 */
function bestReading(text: string, readings: ArgumentReadings, schema?: Schema): Trial {
  let best = trialOf(text, Object.fromEntries([...readings].map(([name, [first]]) => [name, first])), schema)
  for (const [name, [, other]] of readings) {
    if (other === undefined || best.faults === 0) continue
    const trial = trialOf(text, { ...best.args, [name]: other }, schema)
    if (trial.faults < best.faults) best = trial
  }
  return best
}

function trialOf(text: string, args: Trial['args'], schema: Schema | undefined): Trial {
  try {
    return { args, faults: filterWarnings(parseFilter(text, args), schema).length }
  } catch (error) {
    if (error instanceof FilterError) return { args, faults: Infinity }
    throw error
  }
}
