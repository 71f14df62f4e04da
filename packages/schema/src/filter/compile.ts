import { isScalar, type Json, type JsonObject } from '../base/json.js'
import { plainKeyOf, readerOf } from '../event/path.js'
import { compileLike } from './like.js'
import type { Arithmetic, Between, Compare, Comparison, Expression, Operation, Test } from './syntax.js'
import { compileTopic } from './topic.js'

/** `null` and `undefined` are both NULL. */
type Value = Json | undefined
/** `null` is unknown. */
type Truth = boolean | null
export type Condition = (data: JsonObject) => Truth
type Term = (data: JsonObject) => Value

export function compileCondition(node: Expression): Condition {
  switch (node.kind) {
    case 'and':
    case 'or':
      return compileJunction(node.operands.map(compileCondition), node.kind === 'or')
    case 'not': {
      const operand = compileCondition(node.operand)
      return (data) => {
        const truth = operand(data)
        return truth === null ? null : !truth
      }
    }
    case 'compare':
      return compileCompare(node)
    case 'between':
      return compileBetween(node)
    case 'in': {
      const values = new Set<Value>(node.values)
      return compileTest(node, (value) => values.has(value))
    }
    case 'like':
    case 'matches': {
      const fits = node.kind === 'like' ? compileLike(node.pattern, node.escape) : compileTopic(node.pattern)
      return compileTest(node, (value) => typeof value === 'string' && fits(value))
    }
    case 'null': {
      const subject = compileTerm(node.subject)
      return (data) => isNull(subject(data)) !== node.negated
    }
    case 'literal':
    case 'attribute':
    case 'arithmetic':
    case 'negate':
      return compileTest({ subject: node, negated: false }, (value) => value === true)
  }
}

function compileTerm(node: Expression): Term {
  switch (node.kind) {
    case 'literal':
      return () => node.value
    case 'attribute':
      return readerOf(node.path)
    case 'arithmetic':
      return compileArithmetic(node)
    case 'negate': {
      const operand = compileTerm(node.operand)
      return (data) => {
        const value = operand(data)
        return typeof value === 'number' ? -value : null
      }
    }
    default:
      return compileCondition(node)
  }
}

/** `decisive` is the truth that settles the whole: true for OR, and false for AND. */
function compileJunction(operands: readonly Condition[], decisive: boolean): Condition {
  return (data) => {
    let result: Truth = !decisive
    for (const operand of operands) {
      const truth = operand(data)
      if (truth === decisive) return decisive
      if (truth === null) result = null
    }
    return result
  }
}

function compileTest(node: Test, passes: (value: Json) => boolean): Condition {
  const subject = compileTerm(node.subject)
  return (data) => {
    const value = subject(data)
    return isNull(value) ? null : passes(value) !== node.negated
  }
}

function compileCompare({ operator, left, right }: Compare): Condition {
  const key = keyOf(left)
  if (key !== undefined && right.kind === 'literal') return compileAgainstLiteral(key, operator, right.value)
  const [first, second] = [compileTerm(left), compileTerm(right)]
  return (data) => compare(first(data), operator, second(data))
}

/** The two commonest conditions get a single closure each. */
function compileAgainstLiteral(key: string, operator: Comparison, constant: Value): Condition {
  return (data) => compare(data[key], operator, constant)
}

function compileRange(key: string, low: number, high: number): Condition {
  return (data) => {
    const value = data[key]
    return typeof value === 'number' ? low <= value && value <= high : isNull(value) ? null : false
  }
}

function compileBetween(node: Between): Condition {
  const key = keyOf(node.subject)
  const [from, to] = [node.low, node.high].map((bound) => bound.kind === 'literal' && bound.value)
  if (key !== undefined && !node.negated && typeof from === 'number' && typeof to === 'number') {
    return compileRange(key, from, to)
  }
  const [subject, low, high] = [compileTerm(node.subject), compileTerm(node.low), compileTerm(node.high)]
  const { negated } = node
  return (data) => {
    const value = subject(data)
    const first = compare(value, negated ? '<' : '>=', low(data))
    if (first === negated) return first
    const second = compare(value, negated ? '>' : '<=', high(data))
    return second === negated || first !== null ? second : null
  }
}

function compare(left: Value, operator: Comparison, right: Value): Truth {
  if (isNull(left) || isNull(right)) return null
  if (typeof left !== typeof right || !isScalar(left)) return false
  if (operator === '=') return left === right
  if (operator === '<>') return left !== right
  if (typeof left === 'boolean') return false
  switch (operator) {
    case '<':
      return left < right
    case '<=':
      return left <= right
    case '>':
      return left > right
    case '>=':
      return left >= right
  }
}

function compileArithmetic(node: Arithmetic): Term {
  const first = compileTerm(node.first)
  const rest = node.rest.map(({ operator, operand }) => ({ operator, operand: compileTerm(operand) }))
  return (data) => {
    let result = first(data)
    for (const { operator, operand } of rest) {
      const value = operand(data)
      if (typeof result !== 'number' || typeof value !== 'number') return null
      result = calculate(result, operator, value)
    }
    return Number.isNaN(result) ? null : result
  }
}

function calculate(left: number, operator: Operation, right: number): number {
  switch (operator) {
    case '+':
      return left + right
    case '-':
      return left - right
    case '*':
      return left * right
    case '/':
      return right === 0 ? NaN : left / right
  }
}

function keyOf(node: Expression): string | undefined {
  return node.kind === 'attribute' ? plainKeyOf(node.path) : undefined
}

function isNull(value: Value): value is null | undefined {
  return value === undefined || value === null
}
