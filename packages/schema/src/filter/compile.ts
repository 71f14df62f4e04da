import { isScalar, type Json, type JsonObject } from '../base/json.js'
import { plainKeyOf, readerOf, readPath } from '../event/path.js'
import { compileContains } from '../text/words.js'
import { compileCall, type Term, type Value } from './functions.js'
import { compileLike } from './like.js'
import { Scope } from './scope.js'
import type { Any, Arithmetic, Between, Compare, Comparison, Expression, Member, Operation, Test } from './syntax.js'
import { compileTopic } from './topic.js'

/** `null` is unknown. */
type Truth = boolean | null
export type Condition = (data: JsonObject) => Truth

export function compileCondition(node: Expression, scope?: Scope): Condition {
  switch (node.kind) {
    case 'and':
    case 'or':
      return compileJunction(
        node.operands.map((operand) => compileCondition(operand, scope)),
        node.kind === 'or',
      )
    case 'not': {
      const operand = compileCondition(node.operand, scope)
      return (data) => {
        const truth = operand(data)
        return truth === null ? null : !truth
      }
    }
    case 'compare':
      return compileCompare(node, scope)
    case 'between':
      return compileBetween(node, scope)
    case 'in': {
      const values = new Set<Value>(node.values)
      return compileTest(node, scope, (value) => values.has(value))
    }
    case 'member':
      return compileMember(node, scope)
    case 'any':
      return compileAny(node, scope)
    case 'like':
      return compileTest(node, scope, ifText(compileLike(node.pattern, node.escape, node.ignoresCase)))
    case 'matches':
      return compileTest(node, scope, ifText(compileTopic(node.pattern)))
    case 'contains':
      return compileTest(node, scope, ifText(compileContains(node.text)))
    case 'null': {
      const subject = compileValue(node.subject, scope)
      return (data) => isNull(subject(data)) !== node.negated
    }
    case 'literal':
    case 'attribute':
    case 'element':
    case 'call':
    case 'arithmetic':
    case 'negate':
      return compileTest({ subject: node, negated: false }, scope, (value) => value === true)
  }
}

/** A condition's value is its truth. */
export function compileValue(node: Expression, scope?: Scope): Term {
  switch (node.kind) {
    case 'literal':
      return () => node.value
    case 'attribute':
      return scope ? scope.metered(readerOf(node.path)) : readerOf(node.path)
    case 'element': {
      const owner = scope?.of(node.variable)
      if (!owner) throw new Error(`${node.variable} is outside its ANY`)
      return owner.metered(() => readPath(owner.element, node.path))
    }
    case 'call':
      return compileCall(
        node,
        node.operands.map((operand) => compileValue(operand, scope)),
      )
    case 'arithmetic':
      return compileArithmetic(node, scope)
    case 'negate': {
      const operand = compileValue(node.operand, scope)
      return (data) => {
        const value = operand(data)
        return typeof value === 'number' ? -value : null
      }
    }
    default:
      return compileCondition(node, scope)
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

function compileTest(node: Test, scope: Scope | undefined, passes: (value: Json) => boolean): Condition {
  const subject = compileValue(node.subject, scope)
  return (data) => {
    const value = subject(data)
    return isNull(value) ? null : passes(value) !== node.negated
  }
}

function ifText(fits: (text: string) => boolean): (value: Json) => boolean {
  return (value) => typeof value === 'string' && fits(value)
}

function compileMember(node: Member, scope?: Scope): Condition {
  const [subject, array] = [compileValue(node.subject, scope), compileValue(node.array, scope)]
  return (data) => {
    const value = subject(data)
    const elements = array(data)
    if (isNull(value) || !Array.isArray(elements)) return null
    return (isScalar(value) && elements.includes(value)) !== node.negated
  }
}

function compileAny(node: Any, outer?: Scope): Condition {
  const scope = new Scope(node, outer)
  const [array, condition] = [compileValue(node.array, outer), compileCondition(node.condition, scope)]
  return (data) => {
    const elements = array(data)
    return Array.isArray(elements) ? scope.some(elements, condition, data) : null
  }
}

function compileCompare({ operator, left, right }: Compare, scope?: Scope): Condition {
  const key = keyOf(left)
  if (key !== undefined && right.kind === 'literal') return compileAgainstLiteral(key, operator, right.value)
  const [first, second] = [compileValue(left, scope), compileValue(right, scope)]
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

function compileBetween(node: Between, scope?: Scope): Condition {
  const key = keyOf(node.subject)
  const [from, to] = [node.low, node.high].map((bound) => bound.kind === 'literal' && bound.value)
  if (key !== undefined && !node.negated && typeof from === 'number' && typeof to === 'number') {
    return compileRange(key, from, to)
  }
  const [subject, low, high] = [
    compileValue(node.subject, scope),
    compileValue(node.low, scope),
    compileValue(node.high, scope),
  ]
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

function compileArithmetic(node: Arithmetic, scope?: Scope): Term {
  const first = compileValue(node.first, scope)
  const rest = node.rest.map(({ operator, operand }) => ({ operator, operand: compileValue(operand, scope) }))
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
    case '%':
      return left % right
  }
}

function keyOf(node: Expression): string | undefined {
  return node.kind === 'attribute' ? plainKeyOf(node.path) : undefined
}

function isNull(value: Value): value is null | undefined {
  return value === undefined || value === null
}
