import type { Json, JsonObject } from '../base/json.js'
import { countCodePoints, lowerCase, upperCase } from '../text/characters.js'
import { similarity, trigramsOf } from '../text/words.js'
import { distance } from './distance.js'
import type { Call, FunctionName } from './syntax.js'

/** `null` and `undefined` are both NULL. */
export type Value = Json | undefined
export type Term = (data: JsonObject) => Value

/** What each function takes, as an error shows it. Only COALESCE takes any number. */
export const PARAMETERS: Readonly<Record<FunctionName, readonly string[]>> = {
  LOWER: ['text'],
  UPPER: ['text'],
  LENGTH: ['text or array'],
  ABS: ['number'],
  FLOOR: ['number'],
  ROUND: ['number'],
  COALESCE: ['value', '…'],
  DISTANCE: ['lat', 'lon', 'lat', 'lon'],
  SIMILARITY: ['text', 'text'],
}

const NULL: Term = () => null

export function isFunctionName(name: string): name is FunctionName {
  return Object.hasOwn(PARAMETERS, name)
}

/** `terms` are the call's operands, compiled. */
export function compileCall({ name, operands }: Call, terms: readonly Term[]): Term {
  const [first = NULL, second = NULL, third = NULL, fourth = NULL] = terms
  switch (name) {
    case 'LOWER':
      return ofText(first, lowerCase)
    case 'UPPER':
      return ofText(first, upperCase)
    case 'LENGTH':
      return (data) => lengthOf(first(data))
    case 'ABS':
      return ofNumber(first, Math.abs)
    case 'FLOOR':
      return ofNumber(first, Math.floor)
    case 'ROUND':
      return ofNumber(first, (value) => Math.sign(value) * Math.round(Math.abs(value)))
    case 'COALESCE':
      return (data) => terms.reduce<Value>((value, term) => value ?? term(data), null)
    case 'DISTANCE':
      return (data) =>
        distance(degrees(first(data)), degrees(second(data)), degrees(third(data)), degrees(fourth(data)))
    case 'SIMILARITY': {
      const one = compileTrigrams(first, operands[0]?.kind === 'literal')
      const other = compileTrigrams(second, operands[1]?.kind === 'literal')
      return (data) => {
        const [these, those] = [one(data), other(data)]
        return these && those && similarity(these, those)
      }
    }
  }
}

function ofText<Result>(term: Term, change: (text: string) => Result): (data: JsonObject) => Result | null {
  return (data) => {
    const value = term(data)
    return typeof value === 'string' ? change(value) : null
  }
}

function ofNumber(term: Term, change: (value: number) => number): Term {
  return (data) => {
    const value = term(data)
    return typeof value === 'number' ? change(value) : null
  }
}

function lengthOf(value: Value): number | null {
  if (typeof value === 'string') return countCodePoints(value)
  return Array.isArray(value) ? value.length : null
}

function degrees(value: Value): number {
  return typeof value === 'number' ? value : NaN
}

function compileTrigrams(term: Term, isConstant: boolean): (data: JsonObject) => Set<string> | null {
  const read = ofText(term, trigramsOf)
  if (!isConstant) return read
  const trigrams = read({})
  return () => trigrams
}
