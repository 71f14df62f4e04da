import { isScalar, type Json, type Scalar } from '../base/json.js'

/** A value with its JSON text, which may have digits that parsing lost. */
export class Written {
  constructor(
    readonly parsed: Json,
    readonly text: string,
  ) {}
}

/** What an expression gives. `null` and `undefined` are both NULL. */
export type Value = Json | undefined | Written

/** Equal values have the same key in a `Map`. */
export type Key = Scalar | null

/** Begins each key that spells a value out. Text that begins so itself is spelt out too. */
const SPELT = '\0'
const WHOLE_NUMBER = /^(-?\d+)(?:\.0*)?$/

export function mayBeRounded(value: Json | undefined): value is Json {
  return typeof value === 'number' ? Math.abs(value) > Number.MAX_SAFE_INTEGER : typeof value === 'object' && !!value
}

export function parsedOf(value: Value): Json {
  return value instanceof Written ? value.parsed : (value ?? null)
}

export function jsonOf(value: Value): string {
  if (typeof value === 'number') return Number.isFinite(value) ? String(value) : 'null'
  return value instanceof Written ? value.text : JSON.stringify(value ?? null)
}

/** A number, with all the digits of a large whole one. */
export function exactOf(value: Value): Json | bigint {
  if (!(value instanceof Written) || typeof value.parsed !== 'number') return parsedOf(value)
  const [, digits] = WHOLE_NUMBER.exec(value.text) ?? []
  return Number.isFinite(value.parsed) ? BigInt(digits ?? value.parsed) : value.parsed
}

export function isOwnKey(value: Value): value is Scalar {
  return typeof value === 'string' ? value[0] !== SPELT : isScalar(value)
}

export function keyOf(values: readonly Value[]): Key {
  const value = values[0]
  return values.length === 1 && isOwnKey(value) ? value : SPELT + values.map(spell).join()
}

function spell(value: Value): string {
  const exact = exactOf(value)
  return typeof exact === 'number' || typeof exact === 'bigint' ? String(exact) : JSON.stringify(exact)
}

/** About the memory that a value takes beyond its slot. */
export function bytesOf(value: Value): number {
  if (value instanceof Written) return 64 + 4 * value.text.length
  if (typeof value === 'string') return 16 + 2 * value.length
  return typeof value === 'object' && value !== null ? 2 * jsonOf(value).length : 0
}
