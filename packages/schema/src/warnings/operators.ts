import type { Scalar } from '../base/json.js'
import { describeType, type AttributeType } from '../event/attribute.js'
import { isOnGlobe } from '../filter/distance.js'
import { print } from '../filter/print.js'
import { literal, someNode } from '../filter/syntax.js'
import type { Any, Call, Contains, Expression, FunctionName } from '../filter/syntax.js'
import type { Declarations } from '../planning/declarations.js'
import { lowerCase, upperCase } from '../text/characters.js'
import { wordsOf } from '../text/words.js'
import { didYouMean, show, showValue } from './wording.js'

const TEXTS: readonly AttributeType[] = ['string', 'path', 'timestamp']
const NUMBERS: readonly AttributeType[] = ['number', 'integer']
const SIGNATURES: Readonly<
  Record<FunctionName, { takes: readonly AttributeType[]; gives: AttributeType } | undefined>
> = {
  LOWER: { takes: TEXTS, gives: 'string' },
  UPPER: { takes: TEXTS, gives: 'string' },
  LENGTH: { takes: [...TEXTS, 'array'], gives: 'integer' },
  ABS: { takes: NUMBERS, gives: 'number' },
  FLOOR: { takes: NUMBERS, gives: 'integer' },
  ROUND: { takes: NUMBERS, gives: 'integer' },
  DISTANCE: { takes: NUMBERS, gives: 'number' },
  SIMILARITY: { takes: TEXTS, gives: 'number' },
  COALESCE: undefined,
}

/** GeoJSON puts the longitude first. */
const LATITUDE = /(^|[._ "])lat(itude)?"?$|coordinates\[1\]$/i
const LONGITUDE = /(^|[._ "])(lon|lng|long|longitude)"?$|coordinates\[0\]$/i
/** A radius below this is finer than most positions, and more likely counts kilometres. */
const LEAST_LIKELY_METRES = 10

export function resultTypeOf({ name }: Call): AttributeType | undefined {
  return SIGNATURES[name]?.gives
}

export function callWarning(call: Call, declared: Declarations): string | undefined {
  for (const operand of call.operands) {
    const known = declared.of(operand) ?? typeOfLiteral(operand)
    if (known === undefined || SIGNATURES[call.name]?.takes.includes(known.type) !== false) continue
    const remedy = known.type === 'array' ? 'test its elements with ANY' : 'give it a value of the type that it takes'
    return `${show(operand)} is of type ${describeType({ of: undefined, ...known })}, so ${call.name} of it gives NULL: ${remedy}`
  }
  return call.name === 'DISTANCE' ? placesWarning(call, declared) : undefined
}

function typeOfLiteral(term: Expression): { type: AttributeType } | undefined {
  if (term.kind !== 'literal' || term.value === null) return undefined
  return { type: typeof term.value === 'string' ? 'string' : typeof term.value === 'number' ? 'number' : 'boolean' }
}

function placesWarning(call: Call, declared: Declarations): string | undefined {
  const order = 'DISTANCE takes latitude, longitude, latitude, longitude'
  const misplaced = call.operands.find(
    (term, at) => 'path' in term && (at % 2 ? LATITUDE : LONGITUDE).test(print(term)),
  )
  if (misplaced) return `${order}: is ${show(misplaced)} in the wrong place?`
  for (const at of [0, 2]) {
    const [lat, lon] = call.operands.slice(at).map((term) => (term.kind === 'literal' ? term.value : undefined))
    if (typeof lat !== 'number' || typeof lon !== 'number') continue
    const [lats, lons] = call.operands.slice(2 - at).map((term) => declared.of(term))
    const isLikely = (north: number, east: number): boolean =>
      isOnGlobe(north, east) && isWithin(north, lats) && isWithin(east, lons)
    if (!isLikely(lat, lon) && isLikely(lon, lat)) {
      const where = isOnGlobe(lat, lon) ? "outside the schema's bounds" : 'not on the globe'
      const meant = { ...call, operands: call.operands.toSpliced(at, 2, literal(lon), literal(lat)) }
      return `${lat}, ${lon} is ${where}, since the latitude comes first: ${didYouMean(meant)}`
    }
    if (!isOnGlobe(lat, lon))
      return `${lat}, ${lon} is not on the globe, so DISTANCE gives NULL: write degrees, up to ±90 and ±180`
  }
  return undefined
}

function isWithin(value: number, { min = -Infinity, max = Infinity }: { min?: Scalar; max?: Scalar } = {}): boolean {
  return value >= Number(min) && value <= Number(max)
}

/** For a value that a call's result is compared with, or a pattern that it is to match. */
export function resultWarning({ name }: Call, value: Scalar): string | undefined {
  if (typeof value === 'string' && (name === 'LOWER' || name === 'UPPER')) {
    const meant = name === 'LOWER' ? lowerCase(value) : upperCase(value)
    if (meant !== value) return `${name} never gives ${showValue(value)}: did you mean ${showValue(meant)}?`
  }
  if (typeof value !== 'number') return undefined
  if (name === 'SIMILARITY' && value > 1) {
    const remedy = value <= 100 ? `did you mean ${Number(`${value}e-2`)}?` : 'compare it with a share such as 0.4'
    return `SIMILARITY runs from 0 to 1, and never reaches ${value}: ${remedy}`
  }
  if (name === 'DISTANCE' && value > 0 && value < LEAST_LIKELY_METRES)
    return `DISTANCE counts metres: if ${value} means kilometres, write ${Math.round(value * 1000)}`
  return undefined
}

export function containsWarning(node: Contains): string | undefined {
  const { subject, negated, text } = node
  const asPattern = (pattern: string): string =>
    didYouMean({ kind: 'like', subject, negated, pattern, escape: undefined, ignoresCase: true })
  if (wordsOf(text).length === 0) {
    const remedy = text.trim() === '' || /[%_*]/.test(text) ? 'give it letters or digits' : asPattern(`%${text}%`)
    return `${showValue(text)} has no word, so every text CONTAINS it: ${remedy}`
  }
  if (!/^[%*]|\D[%*]$/.test(text)) return undefined
  return `CONTAINS looks for whole words, and has no wildcards: ${asPattern(`%${text.replace(/^[%*]|[%*]$/g, '')}%`)}`
}

export function anyWarning({ variable, array, condition }: Any): string | undefined {
  if (someNode(condition, (node) => node.kind === 'element' && node.variable === variable)) return undefined
  const name = show({ kind: 'element', variable, path: [] })
  return `the condition of ANY ${name} tests no element of ${show(array)}: write ${name} or ${name}.NAME in it`
}
