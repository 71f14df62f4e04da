import { print } from '../filter/print.js'
import { childrenOf, junction, type Expression, type Reference } from '../filter/syntax.js'
import { nextNumber } from './spans.js'
import { ABSENT, ALL_TEXTS, ofNumbers, PRESENT, type ValueSet } from './values.js'

/** The value of an expression, such as `LOWER(name)`. */
export interface Computed {
  readonly kind: 'computed'
  readonly spelling: string
  readonly source: Expression
}

/** What each element of an array has at a path, which may be empty. */
export interface Elements {
  readonly kind: 'elements'
  readonly spelling: string
  readonly source: Expression
  readonly path: readonly (string | number)[]
}

/** Each word of a text. */
export interface Words {
  readonly kind: 'words'
  readonly spelling: string
  readonly source: Expression
}

/** What a filter can test in an event. Facets with equal spellings are equal. */
export type Facet = Reference | Computed | Elements | Words

/** A merged filter puts brackets around a facet, which must not carry it past the limit on depth. */
const MAX_DEPTH = 8
/** A filter names a text or an array once, but the name is repeated for each of its words or members. */
const MAX_WHOLE_CHARS = 256
const VARIABLE = 'e'

const RESULTS = {
  LOWER: ALL_TEXTS,
  UPPER: ALL_TEXTS,
  LENGTH: ofNumbers([0]),
  ABS: ofNumbers([0]),
  FLOOR: ofNumbers([-Infinity]),
  ROUND: ofNumbers([-Infinity]),
  COALESCE: PRESENT,
  DISTANCE: ofNumbers([0]),
  SIMILARITY: ofNumbers([0, nextNumber(1)]),
}

/** `undefined` for an expression that is not worth reasoning about. */
export function facetOf(source: Expression): Reference | Computed | undefined {
  if (source.kind === 'attribute') return source
  if (source.kind === 'literal' || isDeeperThan(MAX_DEPTH, source)) return undefined
  return { kind: 'computed', spelling: print(source), source }
}

export function elementsOf(source: Expression, path: Elements['path']): Elements | undefined {
  const spelling = spellEach(JSON.stringify(path), source)
  return spelling === undefined ? undefined : { kind: 'elements', spelling, source, path }
}

export function wordsIn(source: Expression): Words | undefined {
  const spelling = spellEach('word', source)
  return spelling === undefined ? undefined : { kind: 'words', spelling, source }
}

/** Whether an event can have many values of it. A constraint on such a facet asks that one of them pass. */
export function isPlural(facet: Facet): facet is Elements | Words {
  return facet.kind === 'elements' || facet.kind === 'words'
}

/** All the results that it can have. Without this, `NOT ABS(x) >= 5` would seem to allow texts. */
export function possibleValuesOf({ source }: Computed): ValueSet {
  const present = source.kind === 'call' ? RESULTS[source.name] : PRESENT
  return { ...present, flags: present.flags | ABSENT }
}

/** The condition that one of the elements passes the test that `write` gives. */
export function anyElement(
  { source: array, path }: Elements,
  write: (element: Expression) => Expression | undefined,
): Expression | undefined {
  const condition = write({ kind: 'element', variable: VARIABLE, path })
  return condition && { kind: 'any', variable: VARIABLE, array, condition }
}

export function anyWord({ source: subject }: Words, words: readonly string[]): Expression {
  return junction(
    'or',
    words.map((text) => ({ kind: 'contains', subject, negated: false, text })),
  )
}

function spellEach(part: string, source: Expression): string | undefined {
  const whole = facetOf(source)?.spelling
  return whole !== undefined && whole.length <= MAX_WHOLE_CHARS ? `each ${part} of ${whole}` : undefined
}

function isDeeperThan(depth: number, node: Expression): boolean {
  return depth < 0 || childrenOf(node).some((child) => isDeeperThan(depth - 1, child))
}
