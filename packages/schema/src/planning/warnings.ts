import { excerpt, printable } from '../base/display.js'
import { EventError } from '../base/errors.js'
import type { Scalar } from '../base/json.js'
import { closestName } from '../base/spelling.js'
import type { Attribute } from '../event/attribute.js'
import { parseTimestamp } from '../event/timestamp.js'
import type { Filter } from '../filter/filter.js'
import { quoteName } from '../filter/names.js'
import { print, printValue } from '../filter/print.js'
import { attributeFirst, childrenOf, literal } from '../filter/syntax.js'
import type { Arithmetic, Compare, Expression, Like, Literal, Matches, Reference } from '../filter/syntax.js'
import { isNothing, regionOf } from '../region/region.js'
import type { Schema } from '../schema/schema.js'
import { bindFilter } from './bind.js'

const MAX_WARNINGS = 10
/** Epoch milliseconds below this lie before March 1973, so the number is more likely a year or seconds. */
const IMPLAUSIBLE_MS = 1e11

/** What is probably a mistake in a valid filter: one line each, with a suggestion. */
export function filterWarnings(filter: Filter, schema: Schema | undefined): string[] {
  const review = new Review(schema)
  review.visit(filter.root)
  if (review.warnings.size === 0 && filter.text !== 'FALSE' && isNothing(regionOf(bindFilter(filter, schema)))) {
    return ['no event can match this filter: check the order of its bounds, and whether an AND should be an OR']
  }
  return [...review.warnings].slice(0, MAX_WARNINGS).map(printable)
}

class Review {
  readonly warnings = new Set<string>()
  private readonly declared: ReadonlyMap<string, Attribute>

  constructor(schema: Schema | undefined) {
    this.declared = new Map(schema?.attributes.map((attribute) => [attribute.spelling, attribute]))
  }

  visit(node: Expression): void {
    if (this.warnings.size >= MAX_WARNINGS) return
    if (node.kind === 'compare' && this.lacksQuotes(node)) return this.visit(node.left)
    if (node.kind === 'compare') this.checkCompare(node)
    else if (node.kind === 'attribute') this.checkDeclared(node)
    else if (node.kind === 'literal') this.checkSpelling(node)
    else if (node.kind === 'arithmetic') this.checkArithmetic(node)
    else if (node.kind === 'like' || node.kind === 'matches') this.checkPattern(node)
    else if (node.kind === 'in') for (const value of node.values) this.checkValue(node.subject, value, true)
    else if (node.kind === 'between') {
      for (const bound of [node.low, node.high])
        if (bound.kind === 'literal') this.checkValue(node.subject, bound.value)
    }
    if (node.kind === 'in' && node.lossy) this.checkSpelling(node.lossy)
    for (const child of childrenOf(node)) this.visit(child)
  }

  /** `origin = SFO` and `origin = "SFO"` both compare two attributes. */
  private lacksQuotes(node: Compare): boolean {
    const { operator, left, right } = node
    if (left.kind !== 'attribute' || right.kind !== 'attribute' || right.path.length > 1) return false
    const [word] = right.path
    if (this.declared.has(right.spelling) || (operator !== '=' && operator !== '<>' && !/^\d/.test(word))) return false
    const meant = show({ ...node, right: literal(word) })
    this.warnings.add(`${show(node)} compares two attributes; text goes in single quotes: did you mean ${meant}?`)
    return true
  }

  private checkCompare(node: Compare): void {
    const test = attributeFirst(node)
    if (!test) return
    if (test.value === null) {
      const meant = show({ kind: 'null', subject: test.attribute, negated: test.operator === '<>' })
      this.warnings.add(`${show(node)} is never true: did you mean ${meant}?`)
    } else this.checkValue(test.attribute, test.value, test.operator === '=' || test.operator === '<>')
    if (typeof test.value === 'string' && test.operator === '=' && /^%.|\D%$/.test(test.value)) {
      this.warnings.add(`= takes % as it is: did you mean ${show(test.attribute)} LIKE ${showValue(test.value)}?`)
    }
    if (/^[<>]=?$/.test(test.operator) && !this.attributeOf(test.attribute) && isQuotedNumber(test.value)) {
      this.warnings.add(`${show(node)} compares text, and is false for numbers: did you mean ${test.value}, unquoted?`)
    }
  }

  private checkDeclared({ spelling }: Reference): void {
    if (this.declared.size === 0 || this.declared.has(spelling)) return
    const names = [...this.declared.keys()]
    if (names.some((name) => name.startsWith(`${spelling}.`) || name.startsWith(`${spelling}[`))) return
    const meant = closestName(spelling, names) ?? names.find((name) => name.endsWith(`.${spelling}`))
    const remedy = meant ? `did you mean ${meant}?` : `it has ${excerpt(names.join(', '))}`
    this.warnings.add(`the schema does not declare ${excerpt(spelling)}: ${remedy}`)
  }

  private checkValue(subject: Expression, value: Scalar | null, isEquality = false): void {
    const attribute = this.attributeOf(subject)
    if (!attribute || value === null || this.warnings.size >= MAX_WARNINGS) return
    const name = show(subject)
    if (attribute.type === 'array') return
    if (attribute.type === 'timestamp') return this.checkTimestamp(name, value)
    const expected = { string: 'string', path: 'string', number: 'number', integer: 'number', boolean: 'boolean' }
    if (typeof value !== expected[attribute.type]) {
      const meant = convert(value, expected[attribute.type])
      const remedy = meant === undefined ? 'compare it with a value of that type' : `did you mean ${showValue(meant)}?`
      this.warnings.add(
        `${name} is of type ${attribute.type}, so comparing it with ${showValue(value)} is false: ${remedy}`,
      )
    } else if (isEquality && attribute.enum && !attribute.enum.has(value)) {
      const allowed = [...attribute.enum].map(printValue)
      const meant = closestName(printValue(value), allowed)
      const remedy = meant ? `did you mean ${meant}?` : `it has ${excerpt(allowed.join(', '))}`
      this.warnings.add(`${showValue(value)} is not in the enum of ${name}: ${remedy}`)
    }
  }

  private checkTimestamp(name: string, value: Scalar): void {
    try {
      const ms = parseTimestamp(typeof value === 'boolean' ? String(value) : value)
      if (typeof value !== 'number' || ms <= 0 || ms >= IMPLAUSIBLE_MS) return
      const reading = `${value} counts milliseconds and means ${new Date(ms).toISOString()}`
      this.warnings.add(`${name} is a timestamp, so ${reading}: write a date in quotes, such as '2018-02-03'`)
    } catch (error) {
      if (!(error instanceof EventError)) throw error
      this.warnings.add(`${name} is a timestamp, but ${error.message}`)
    }
  }

  private checkSpelling({ value, spelling }: Literal): void {
    if (spelling === undefined) return
    const reading = `${excerpt(spelling)} is read as the number ${printValue(value)}`
    this.warnings.add(`${reading}: if it is a code, keep it as text and write ${showValue(spelling)}`)
  }

  private checkArithmetic(node: Arithmetic): void {
    const terms = childrenOf(node)
    const written = terms.map((term) => (term.kind === 'literal' && term.spelling) || print(term))
    const joined = node.rest.every(({ operator }) => operator === '-') ? written.join('-') : ''
    if (/^\d{4}-\d\d?-\d\d?$/.test(joined)) {
      this.warnings.add(`${joined} is a subtraction: did you mean the date '${joined}'?`)
    } else if (joined && this.declared.has(quoteName(joined))) {
      this.warnings.add(`${excerpt(joined)} is a subtraction: did you mean the name ${excerpt(quoteName(joined))}?`)
    }
    for (const term of terms) {
      const type = this.attributeOf(term)?.type
      if (!type || type === 'number' || type === 'integer') continue
      this.warnings.add(`${show(term)} is of type ${type}, so arithmetic on it gives NULL: compare it directly`)
    }
  }

  private checkPattern(node: Like | Matches): void {
    const type = this.attributeOf(node.subject)?.type
    if (type === 'number' || type === 'integer' || type === 'boolean') {
      this.warnings.add(`${show(node.subject)} is of type ${type}, and patterns match only text: use = or BETWEEN`)
    }
    const wildcard = node.kind === 'like' ? '%' : '+'
    if (node.pattern.includes('*') && !node.pattern.includes(wildcard)) {
      const meant = showValue(node.pattern.replace(/\.?\*/g, wildcard))
      this.warnings.add(`* is no wildcard in ${node.kind.toUpperCase()}: did you mean ${meant}?`)
    }
  }

  private attributeOf(node: Expression): Attribute | undefined {
    return node.kind === 'attribute' ? this.declared.get(node.spelling) : undefined
  }
}

function isQuotedNumber(value: unknown): value is string {
  return typeof value === 'string' && Number.isFinite(Number(value)) && String(Number(value)) === value
}

function convert(value: Scalar, type: string): Scalar | undefined {
  const text = String(value)
  if (type === 'string') return text
  if (type === 'number') return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined
  return /^(?:true|yes|1)$/i.test(text) ? true : /^(?:false|no|0)$/i.test(text) ? false : undefined
}

function show(node: Expression): string {
  return excerpt(print(node))
}

function showValue(value: Scalar): string {
  return excerpt(printValue(value))
}
