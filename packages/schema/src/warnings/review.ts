import { excerpt, printable } from '../base/display.js'
import type { Scalar } from '../base/json.js'
import { closestName } from '../base/spelling.js'
import type { Filter } from '../filter/filter.js'
import { quoteName, spellPath } from '../filter/names.js'
import { print, printValue } from '../filter/print.js'
import { attributeFirst, childrenOf, literal } from '../filter/syntax.js'
import type { Arithmetic, Compare, Expression, Like, Literal, Matches, Member, Reference } from '../filter/syntax.js'
import { bindFilter } from '../planning/bind.js'
import { Declarations, type Declared } from '../planning/declarations.js'
import { isNothing, regionOf } from '../region/region.js'
import type { Schema } from '../schema/schema.js'
import { anyWarning, callWarning, containsWarning, resultTypeOf, resultWarning } from './operators.js'
import { MAX_STEPS, shapeWarning, twinsOf, twinWarning } from './shapes.js'
import { valueWarning } from './values.js'
import { didYouMean, show, showValue } from './wording.js'

export const MAX_WARNINGS = 10

/** What is probably a mistake in a valid filter: one line each, with a suggestion. */
export function filterWarnings(filter: Filter, schema: Schema | undefined): string[] {
  const warnings = new Set<string>()
  new Review(Declarations.in(schema), warnings).visit(filter.root)
  if (warnings.size === 0 && filter.text !== 'FALSE' && isNothing(regionOf(bindFilter(filter, schema)))) {
    return ['no event can match this filter: check the order of its bounds, and whether an AND should be an OR']
  }
  return [...warnings].slice(0, MAX_WARNINGS).map(printable)
}

class Review {
  constructor(
    private readonly declared: Declarations,
    private readonly warnings: Set<string>,
    /** The undeclared names that were looked into, each at the cost of a pass over the schema. */
    private readonly sought = new Set<string>(),
  ) {}

  visit(node: Expression): void {
    if (this.warnings.size >= MAX_WARNINGS) return
    if (node.kind === 'compare' && this.lacksQuotes(node)) return this.visit(node.left)
    const misshapen = shapeWarning(node, (term) => this.declared.of(term)?.type)
    if (misshapen !== undefined) return this.add(misshapen)
    if (node.kind === 'member') return this.visitMember(node)
    if (node.kind === 'any') {
      this.add(anyWarning(node))
      this.visit(node.array)
      return new Review(this.declared.inside(node), this.warnings, this.sought).visit(node.condition)
    }
    if (node.kind === 'contains') this.add(this.textWarning(node.subject) ?? containsWarning(node))
    else if (node.kind === 'call') this.add(callWarning(node, this.declared))
    else if (node.kind === 'compare') this.checkCompare(node)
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

  private add(warning: string | undefined): void {
    if (warning !== undefined) this.warnings.add(warning)
  }

  private visitMember(node: Member): void {
    const { subject, array } = node
    const isWord = subject.kind === 'attribute' && subject.path.length === 1 && !this.declared.of(subject)
    if (isWord && this.declared.of(array)) {
      const meant = didYouMean({ ...node, subject: literal(subject.path[0]) })
      return this.add(`${show(node)} looks for the attribute ${show(subject)}; text goes in single quotes: ${meant}`)
    }
    const elements = this.declared.ofElements(array)
    if (elements && subject.kind === 'literal' && subject.value !== null)
      this.add(valueWarning(`each element of ${show(array)}`, elements, subject.value, true))
    for (const child of childrenOf(node)) this.visit(child)
  }

  /** `origin = SFO` and `origin = "SFO"` both compare two attributes. */
  private lacksQuotes(node: Compare): boolean {
    const { operator, left, right } = node
    if (left.kind !== 'attribute' || right.kind !== 'attribute' || right.path.length > 1) return false
    const [word] = right.path
    if (this.declared.of(right) || (operator !== '=' && operator !== '<>' && !/^\d/.test(word))) return false
    const meant = show({ ...node, right: literal(word) })
    this.warnings.add(`${show(node)} compares two attributes; text goes in single quotes: did you mean ${meant}?`)
    return true
  }

  private checkCompare(node: Compare): void {
    const test = attributeFirst(node)
    if (!test) {
      const [subject, other] = node.left.kind === 'literal' ? [node.right, node.left] : [node.left, node.right]
      if (other.kind === 'literal')
        this.checkValue(subject, other.value, node.operator === '=' || node.operator === '<>')
      return
    }
    if (test.value === null) {
      const meant = show({ kind: 'null', subject: test.attribute, negated: test.operator === '<>' })
      this.warnings.add(`${show(node)} is never true: did you mean ${meant}?`)
    } else this.checkValue(test.attribute, test.value, test.operator === '=' || test.operator === '<>')
    if (typeof test.value === 'string' && test.operator === '=' && /^%.|\D%$/.test(test.value)) {
      this.warnings.add(`= takes % as it is: did you mean ${show(test.attribute)} LIKE ${showValue(test.value)}?`)
    }
    if (/^[<>]=?$/.test(test.operator) && !this.declared.of(test.attribute) && isQuotedNumber(test.value)) {
      this.warnings.add(`${show(node)} compares text, and is false for numbers: did you mean ${test.value}, unquoted?`)
    }
  }

  private checkDeclared({ spelling, path }: Reference): void {
    const { attributes } = this.declared
    if (attributes.size === 0 || attributes.has(spelling) || this.sought.has(spelling)) return
    this.sought.add(spelling)
    const steps = path.slice(0, MAX_STEPS)
    if (steps.some((step, at) => typeof step === 'number' && this.declared.at(path, at)?.type === 'array')) return
    const twin = twinsOf(path).find((each) => attributes.has(spellPath(each)))
    if (twin) return this.add(twinWarning(path, twin))
    const names = [...attributes.keys()]
    if (names.some((name) => name.startsWith(`${spelling}.`) || name.startsWith(`${spelling}[`))) return
    const meant = closestName(spelling, names) ?? names.find((name) => name.endsWith(`.${spelling}`))
    const remedy = meant ? `did you mean ${meant}?` : `it has ${excerpt(names.join(', '))}`
    this.warnings.add(`the schema does not declare ${excerpt(spelling)}: ${remedy}`)
  }

  private checkValue(subject: Expression, value: Scalar | null, isEquality = false): void {
    if (value === null || this.warnings.size >= MAX_WARNINGS) return
    if (subject.kind === 'call' && (isEquality || typeof value === 'number')) this.add(resultWarning(subject, value))
    const declared = this.typeOf(subject)
    if (declared) this.add(valueWarning(show(subject), declared, value, isEquality))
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
    } else if (joined && this.declared.attributes.has(quoteName(joined))) {
      this.warnings.add(`${excerpt(joined)} is a subtraction: did you mean the name ${excerpt(quoteName(joined))}?`)
    }
    if (node.rest.some(({ operator, operand }) => operator === '-' && operand.kind === 'negate'))
      this.warnings.add(`${show(node)} is a subtraction: only a query has comments, and with a space after the --`)
    if (
      node.rest.some(
        ({ operator, operand }) => '/%'.includes(operator) && operand.kind === 'literal' && operand.value === 0,
      )
    )
      this.warnings.add(`${show(node)} divides by 0, which gives NULL: check the divisor`)
    for (const term of terms) {
      const type = this.typeOf(term)?.type
      if (!type || type === 'number' || type === 'integer') continue
      this.warnings.add(`${show(term)} is of type ${type}, so arithmetic on it gives NULL: compare it directly`)
    }
  }

  private checkPattern(node: Like | Matches): void {
    this.add(this.textWarning(node.subject))
    const ignoresCase = node.kind === 'like' && node.ignoresCase
    if (node.subject.kind === 'call' && !ignoresCase) this.add(resultWarning(node.subject, node.pattern))
    const wildcard = node.kind === 'like' ? '%' : '+'
    if (node.pattern.includes('*') && !node.pattern.includes(wildcard)) {
      const meant = showValue(node.pattern.replace(/\.?\*/g, wildcard))
      this.warnings.add(
        `* is no wildcard in ${ignoresCase ? 'ILIKE' : node.kind.toUpperCase()}: did you mean ${meant}?`,
      )
    }
  }

  private textWarning(subject: Expression): string | undefined {
    const type = this.typeOf(subject)?.type
    if (type !== 'number' && type !== 'integer' && type !== 'boolean') return undefined
    return `${show(subject)} is of type ${type}, and patterns match only text: use = or BETWEEN`
  }

  private typeOf(term: Expression): Declared | undefined {
    if (term.kind !== 'call') return this.declared.of(term)
    const type = resultTypeOf(term)
    if (type !== undefined) return { type }
    // A COALESCE of a timestamp is bound as one.
    return term.operands.some((each) => this.typeOf(each)?.type === 'timestamp') ? { type: 'timestamp' } : undefined
  }
}

function isQuotedNumber(value: unknown): value is string {
  return typeof value === 'string' && Number.isFinite(Number(value)) && String(Number(value)) === value
}
