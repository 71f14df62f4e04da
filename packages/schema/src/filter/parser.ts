import { describeValue } from '../base/display.js'
import type { Scalar } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { closestName } from '../base/spelling.js'
import { capitalsOf } from './cursor.js'
import { isFunctionName, PARAMETERS } from './functions.js'
import { referenceTo } from './names.js'
import { OperandReader } from './operands.js'
import { junction, literal, type Comparison, type Expression, type Literal, type Operation } from './syntax.js'
import type { Token } from './tokens.js'

const COMPARISONS: readonly Comparison[] = ['=', '<>', '<', '<=', '>', '>=']
const SUMS: readonly Operation[] = ['+', '-']
const PRODUCTS: readonly Operation[] = ['*', '/', '%']

/** Operators here that are functions in other dialects of SQL. */
const OPERATORS = new Map([
  ['ANY', "write 'a' IN tags, or ANY t IN tags SATISFIES (t > 1)"],
  ['CONTAINS', "write title CONTAINS 'word' for a text, or 'a' IN tags for an array"],
])

/** Recursive descent, with a method for each level of precedence, loosest first. */
export class Parser extends OperandReader {
  /** Those of the ANYs around this place. */
  private readonly variables: string[] = []
  /** What a `+` before a name became. */
  private plusses: Set<Expression> | undefined

  whole(): Expression {
    const first = this.token
    if (first.kind === 'end') return literal(true)
    const root = this.expression()
    if (this.token.kind !== 'end') throw this.unexpected('an operator, AND, OR or the end')
    return this.asCondition(root, first)
  }

  /** A value or a condition. It ends before the first token that cannot continue it. */
  protected expression(): Expression {
    return this.junction('or')
  }

  protected condition(): Expression {
    const start = this.token
    return this.asCondition(this.expression(), start)
  }

  /** What follows `name(`, up to and with its `)`. `name` is the word in capitals. */
  protected call(name: string, start: Token): Expression {
    if (!isFunctionName(name)) {
      const names = Object.keys(PARAMETERS)
      const meant = closestName(name, names)
      const remedy = meant ? `did you mean ${meant}?` : `there are ${names.join(', ')}`
      throw this.fault(start, `${describeValue(start.text)} is not a function; ${OPERATORS.get(name) ?? remedy}`)
    }
    const operands: Expression[] = []
    if (!this.sees(')')) {
      do operands.push(this.expression())
      while (this.accept(','))
    }
    this.expect(')', 'a comma or )')
    const parameters = PARAMETERS[name]
    if (name === 'COALESCE' ? operands.length > 0 : operands.length === parameters.length)
      return { kind: 'call', name, operands }
    throw this.fault(start, `${name} is written ${name}(${parameters.join(', ')})`)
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
    if (this.seesAny()) return this.any()
    const start = this.token
    const subject = this.arithmetic()
    const operator = COMPARISONS.find((symbol) => this.accept(symbol))
    if (operator) {
      const right = this.arithmetic()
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
      const low = this.arithmetic()
      this.expect('AND', 'AND between the two bounds')
      return { kind: 'between', subject, negated, low, high: this.arithmetic() }
    }
    if (this.accept('IN')) {
      if (isName(this.token)) return { kind: 'member', subject, negated, array: this.array() }
      return { kind: 'in', subject, negated, ...this.list() }
    }
    const ignoresCase = this.accept('ILIKE')
    if (ignoresCase || this.accept('LIKE'))
      return { kind: 'like', subject, negated, ignoresCase, ...this.likePattern() }
    if (this.accept('MATCHES')) return { kind: 'matches', subject, negated, pattern: this.topicPattern() }
    if (this.accept('CONTAINS')) {
      return {
        kind: 'contains',
        subject,
        negated,
        text: this.string("words in single quotes, such as 'storm warning'"),
      }
    }
    if (negated) throw this.unexpected('BETWEEN, IN, LIKE, ILIKE, MATCHES or CONTAINS after NOT')
    return subject
  }

  /** An attribute named `any` is never followed by a name and IN. */
  private seesAny(): boolean {
    if (!this.sees('ANY')) return false
    const next = this.after(this.token)
    return isName(next) && this.sees('IN', this.after(next))
  }

  private any(): Expression {
    const start = this.advance()
    if (this.variables.length >= LIMITS.anyDepth) {
      throw this.fault(start, `it passes the limit of ${LIMITS.anyDepth} ANYs inside each other (anyDepth)`)
    }
    const variable = this.advance().text
    this.advance()
    const array = this.array()
    this.expect('SATISFIES', 'SATISFIES and a condition in parentheses')
    this.expect('(', 'a condition in parentheses after SATISFIES')
    this.variables.push(variable)
    const condition = this.nested(() => this.condition())
    this.variables.pop()
    this.expect(')', 'a closing )')
    return { kind: 'any', variable, array, condition }
  }

  private array(): Expression {
    if (!isName(this.token)) throw this.unexpected('the name of an array')
    const array = this.name()
    if (!COMPARISONS.some((symbol) => this.sees(symbol))) return array
    // As in `Speed in knots < 100`.
    throw this.unexpected('no comparison after IN and an array', 'a name with spaces goes in "double quotes"')
  }

  private list(): { values: Scalar[]; lossy: Literal | undefined } {
    this.expect('(', "a list such as ('a', 'b'), or the name of an array")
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

  private arithmetic(operators = SUMS): Expression {
    const operand = (): Expression => (operators === SUMS ? this.arithmetic(PRODUCTS) : this.signed())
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
    if (sign.text === '+') return this.plus(operand)
    if (operand.kind !== 'literal') return { kind: 'negate', operand }
    return typeof operand.value === 'number' ? literal(-operand.value) : operand
  }

  /** `+a` is `a` if that is a number, and otherwise NULL. So is `--a`, which every release reads alike. */
  private plus(operand: Expression): Expression {
    if (operand.kind === 'literal' || operand.kind === 'arithmetic' || operand.kind === 'negate') return operand
    // Two signs would print deeper than the one that was read.
    if (operand.kind === 'call')
      return { kind: 'arithmetic', first: operand, rest: [{ operator: '*', operand: literal(1) }] }
    const node = this.nested(() =>
      this.nested((): Expression => ({ kind: 'negate', operand: { kind: 'negate', operand } })),
    )
    ;(this.plusses ??= new Set()).add(node)
    return node
  }

  private primary(): Expression {
    if (this.accept('(')) {
      const inner = this.nested(() => this.expression())
      this.expect(')', 'a closing )')
      return inner
    }
    if (!isName(this.token)) return this.constant()
    const start = this.advance()
    if (start.kind === 'quoted' || !this.accept('(')) return this.name(start)
    return this.nested(() => this.call(capitalsOf(start), start))
  }

  /** An attribute or an element, with its path. */
  protected name(first = this.advance()): Expression {
    const path = this.path(first)
    if (!this.variables.includes(first.text)) return referenceTo(path)
    return { kind: 'element', variable: first.text, path: path.slice(1) }
  }

  private asCondition(node: Expression, start: Token): Expression {
    if (!isNeverTruth(node)) return node
    if (this.plusses?.has(node)) return { kind: 'compare', operator: '=', left: node, right: literal(true) }
    throw this.fault(start, 'this is a value, not a condition; compare it with something, as in mag >= 4')
  }

  private asNumber(node: Expression, start: Token): Expression {
    if (['attribute', 'element', 'call', 'arithmetic', 'negate'].includes(node.kind)) return node
    if (node.kind === 'literal' && (node.value === null || typeof node.value === 'number')) return node
    throw this.fault(start, 'arithmetic takes numbers only')
  }

  /** `NOT (a)` and `-(a)` are one level, so that printing a filter with such parentheses makes it no deeper. */
  private prefixed(parse: () => Expression): Expression {
    return this.sees('(') ? parse() : this.nested(parse)
  }
}

function isName({ kind }: Token): boolean {
  return kind === 'word' || kind === 'quoted'
}

function isNeverTruth(node: Expression): boolean {
  if (node.kind === 'literal') return node.value !== null && typeof node.value !== 'boolean'
  return node.kind === 'call' ? node.name !== 'COALESCE' : node.kind === 'arithmetic' || node.kind === 'negate'
}
