import { describeValue } from '../base/display.js'
import type { FilterError } from '../base/errors.js'
import { isScalar, type Scalar } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { closestName } from '../base/spelling.js'
import { likeFault } from './like.js'
import { referenceTo } from './names.js'
import { junction, literal, type Comparison, type Expression, type Literal, type Operation } from './syntax.js'
import { readToken, syntaxError, type Token } from './tokens.js'
import { topicFault } from './topic.js'

/** The values of a filter's `:NAME` placeholders. */
export type FilterArguments = Readonly<Record<string, Scalar | null>>

const COMPARISONS: readonly Comparison[] = ['=', '<>', '<', '<=', '>', '>=']
const OPERATOR_WORDS = ['AND', 'OR', 'BETWEEN', 'LIKE', 'MATCHES', 'ESCAPE']

/** Recursive descent, with a method for each level of precedence, loosest first. */
export class Parser {
  private token: Token
  private depth = 0

  constructor(
    private readonly text: string,
    private readonly args: FilterArguments,
  ) {
    this.token = readToken(text, 0)
  }

  whole(): Expression {
    const first = this.token
    if (first.kind === 'end') return literal(true)
    const root = this.junction('or')
    if (this.token.kind !== 'end') throw this.unexpected('an operator, AND, OR or the end')
    return this.asCondition(root, first)
  }

  private junction(kind: 'and' | 'or'): Expression {
    const keyword = kind === 'or' ? 'OR' : 'AND'
    const operands: Expression[] = []
    do {
      const start = this.token
      const operand = kind === 'or' ? this.junction('and') : this.negation()
      operands.push(operands.length > 0 || this.sees(keyword) ? this.asCondition(operand, start) : operand)
    } while (this.accept(keyword))
    return junction(kind, operands)
  }

  private negation(): Expression {
    if (!this.accept('NOT')) return this.predicate()
    const start = this.token
    const operand = this.prefixed(() => this.negation())
    return { kind: 'not', operand: this.asCondition(operand, start) }
  }

  private predicate(): Expression {
    const start = this.token
    const subject = this.arithmetic('+', '-')
    const operator = COMPARISONS.find((symbol) => this.accept(symbol))
    if (operator) {
      const right = this.arithmetic('+', '-')
      if (subject.kind !== 'literal' || subject.value !== null)
        return { kind: 'compare', operator, left: subject, right }
      if (start.kind !== 'keyword') return subject
      throw this.fault(start, 'NULL is a keyword; write name IS NULL, or "NULL" for an attribute of that name')
    }
    if (this.accept('IS')) {
      const negated = this.accept('NOT')
      this.expect('NULL', 'NULL or NOT NULL after IS')
      return { kind: 'null', subject, negated }
    }
    const negated = this.accept('NOT')
    if (this.accept('BETWEEN')) {
      const low = this.arithmetic('+', '-')
      this.expect('AND', 'AND between the two bounds')
      return { kind: 'between', subject, negated, low, high: this.arithmetic('+', '-') }
    }
    if (this.accept('IN')) return { kind: 'in', subject, negated, ...this.list() }
    if (this.accept('LIKE')) return { kind: 'like', subject, negated, ...this.likePattern() }
    if (this.token.kind === 'word' && /^matches$/i.test(this.token.text)) {
      this.advance()
      return { kind: 'matches', subject, negated, pattern: this.topicPattern() }
    }
    if (negated) throw this.unexpected('BETWEEN, IN, LIKE or MATCHES after NOT')
    return subject
  }

  private list(): { values: Scalar[]; lossy: Literal | undefined } {
    this.expect('(', "a list such as ('a', 'b')")
    const values: Scalar[] = []
    let lossy: Literal | undefined
    do {
      const start = this.token
      if (this.sees(')')) throw this.unexpected('a value')
      const item = this.signed()
      if (item.kind !== 'literal' || item.value === null) {
        throw this.fault(start, "IN takes only numbers, TRUE, FALSE and text in 'single quotes'")
      }
      values.push(item.value)
      if (item.spelling) lossy ??= item
    } while (this.accept(','))
    this.expect(')', 'a comma or )')
    return { values, lossy }
  }

  private likePattern(): { pattern: string; escape: string | undefined } {
    const start = this.token
    const pattern = this.string("a pattern in single quotes, such as 'a%'")
    const escape = this.accept('ESCAPE') ? this.string("a character in single quotes, such as '!'") : undefined
    const fault = likeFault(pattern, escape)
    if (fault) throw this.fault(start, fault)
    return { pattern, escape }
  }

  private topicPattern(): string {
    const start = this.token
    const pattern = this.string("a pattern in single quotes, such as 'plant/+/temp/#'")
    const fault = topicFault(pattern)
    if (fault) throw this.fault(start, fault)
    return pattern
  }

  private string(expected: string): string {
    const start = this.token
    if (start.kind !== 'string' && start.kind !== 'placeholder') throw this.unexpected(expected)
    const node = this.primary()
    if (node.kind === 'literal' && typeof node.value === 'string') return node.value
    throw this.fault(start, `:${start.text} must be text here`)
  }

  private arithmetic(...operators: [Operation, Operation]): Expression {
    const operand = (): Expression => (operators[0] === '+' ? this.arithmetic('*', '/') : this.signed())
    const start = this.token
    const first = operand()
    const rest = []
    for (let operator; (operator = operators.find((symbol) => this.accept(symbol)));) {
      const next = this.token
      rest.push({ operator, operand: this.asNumber(operand(), next) })
    }
    return rest.length === 0 ? first : { kind: 'arithmetic', first: this.asNumber(first, start), rest }
  }

  private signed(): Expression {
    if (!this.sees('-') && !this.sees('+')) return this.primary()
    const sign = this.advance()
    const start = this.token
    const operand = this.asNumber(start.kind === 'number' ? this.primary() : this.prefixed(() => this.signed()), start)
    if (sign.text === '+') return operand
    if (operand.kind !== 'literal') return { kind: 'negate', operand }
    return typeof operand.value === 'number' ? literal(-operand.value) : operand
  }

  private primary(): Expression {
    if (this.accept('(')) {
      const inner = this.nested(() => this.junction('or'))
      this.expect(')', 'a closing )')
      return inner
    }
    if (this.accept('TRUE')) return literal(true)
    if (this.accept('FALSE')) return literal(false)
    if (this.accept('NULL')) return literal(null)
    switch (this.token.kind) {
      case 'string':
        return literal(this.advance().text)
      case 'number':
        return this.number(this.advance())
      case 'placeholder':
        return this.argument(this.advance())
      case 'word':
      case 'quoted':
        return this.attribute()
      case 'keyword':
        throw this.unexpected('a name or a value', 'a name that is a keyword goes in "double quotes"')
      case 'symbol':
      case 'end':
        throw this.unexpected('a name or a value')
    }
  }

  private number(token: Token): Literal {
    const digits = token.text.replace(/^0x/i.test(token.text) ? /l$/i : /[lfd]$/i, '')
    const value = Number(digits)
    if (!Number.isFinite(value)) throw this.fault(token, 'this number is too large')
    const isLossy = /^\d+$/.test(digits) && String(value) !== digits
    return isLossy ? { kind: 'literal', value, spelling: digits } : literal(value)
  }

  private argument(token: Token): Literal {
    const name = token.text
    const value: unknown = Object.hasOwn(this.args, name) ? this.args[name] : undefined
    if (value === undefined) throw this.fault(token, `:${name} has no value; give it one, as with --arg ${name}=VALUE`)
    const isSound =
      typeof value === 'string' ? value.isWellFormed() : typeof value !== 'number' || Number.isFinite(value)
    if (value === null || (isScalar(value) && isSound)) return literal(value)
    throw this.fault(token, `:${name} must be text, a finite number, a boolean or null, not ${describeValue(value)}`)
  }

  private attribute(): Expression {
    const path: [string, ...(string | number)[]] = [this.advance().text]
    while (this.sees('.') || this.sees('[')) {
      const isName = this.advance().text === '.'
      const { kind, start, end } = this.token
      // After a dot, a keyword is just a name.
      const text = kind === 'keyword' ? this.text.slice(start, end) : this.token.text
      if (isName && kind !== 'word' && kind !== 'quoted' && kind !== 'keyword')
        throw this.unexpected('a name after the dot')
      if (!isName && (kind !== 'number' || !/^\d{1,9}$/.test(text))) throw this.unexpected('a position such as [0]')
      this.advance()
      path.push(isName ? text : Number(text))
      if (!isName) this.expect(']', 'a closing ]')
    }
    return referenceTo(path)
  }

  private asCondition(node: Expression, start: Token): Expression {
    const isValue = node.kind === 'literal' && node.value !== null && typeof node.value !== 'boolean'
    if (!isValue && node.kind !== 'arithmetic' && node.kind !== 'negate') return node
    throw this.fault(start, 'this is a value, not a condition; compare it with something, as in mag >= 4')
  }

  private asNumber(node: Expression, start: Token): Expression {
    if (node.kind === 'attribute' || node.kind === 'arithmetic' || node.kind === 'negate') return node
    if (node.kind === 'literal' && (node.value === null || typeof node.value === 'number')) return node
    throw this.fault(start, 'arithmetic takes numbers only')
  }

  /** `NOT (a)` and `-(a)` are one level, so that printing a filter with such parentheses makes it no deeper. */
  private prefixed(parse: () => Expression): Expression {
    return this.sees('(') ? parse() : this.nested(parse)
  }

  private nested(parse: () => Expression): Expression {
    if (++this.depth > LIMITS.filterDepth) {
      throw this.fault(
        this.token,
        `it passes the depth limit of ${LIMITS.filterDepth} levels (filterDepth); flatten it`,
      )
    }
    const node = parse()
    this.depth--
    return node
  }

  private sees(text: string): boolean {
    return this.token.text === text && (this.token.kind === 'keyword' || this.token.kind === 'symbol')
  }

  private advance(): Token {
    const token = this.token
    this.token = readToken(this.text, token.end)
    return token
  }

  private accept(text: string): boolean {
    const isThere = this.sees(text)
    if (isThere) this.advance()
    return isThere
  }

  private expect(text: string, expected: string): void {
    if (!this.accept(text)) throw this.unexpected(expected)
  }

  private unexpected(expected: string, remedy?: string): FilterError {
    const { kind, text, start, end } = this.token
    const found = kind === 'end' ? 'the end' : describeValue(this.text.slice(start, end))
    if (kind === 'word') {
      const meant = closestName(text, OPERATOR_WORDS)
      remedy = meant
        ? `did you mean ${meant}?`
        : `text goes in 'single quotes', and a name with spaces in "double quotes"`
    }
    return this.fault(this.token, `expected ${expected}, but found ${found}${remedy ? `; ${remedy}` : ''}`)
  }

  private fault(token: Token, problem: string): FilterError {
    return syntaxError(this.text, token.start, problem)
  }
}
