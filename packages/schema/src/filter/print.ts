import type { Scalar } from '../base/json.js'
import type { Expression } from './syntax.js'

const OR = 1
const AND = 2
const NOT = 3
const PREDICATE = 4
const SUM = 5
const PRODUCT = 6
const SIGN = 7
const ATOM = 8

export function printValue(value: Scalar | null): string {
  return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value).toUpperCase().replace('E+', 'E')
}

/** The canonical spelling of an expression, in parentheses if it binds more loosely than `context`. */
export function print(node: Expression, context = OR): string {
  return precedenceOf(node) < context ? `(${printBare(node)})` : printBare(node)
}

function printBare(node: Expression): string {
  switch (node.kind) {
    case 'literal':
      return printValue(node.value)
    case 'attribute':
      return node.spelling
    case 'or':
      return node.operands.map((operand) => print(operand, AND)).join(' OR ')
    case 'and':
      return node.operands.map((operand) => print(operand, NOT)).join(' AND ')
    case 'not':
      return `NOT ${print(node.operand, NOT)}`
    case 'negate':
      return `-${print(node.operand, SIGN)}`
    case 'compare':
      return `${print(node.left, SUM)} ${node.operator} ${print(node.right, SUM)}`
    case 'null':
      return `${print(node.subject, SUM)} IS ${node.negated ? 'NOT ' : ''}NULL`
    case 'between':
      return `${printSubject(node)} BETWEEN ${print(node.low, SUM)} AND ${print(node.high, SUM)}`
    case 'in':
      return `${printSubject(node)} IN (${node.values.map(printValue).join(', ')})`
    case 'like': {
      const escape = node.escape === undefined ? '' : ` ESCAPE ${printValue(node.escape)}`
      return `${printSubject(node)} LIKE ${printValue(node.pattern)}${escape}`
    }
    case 'matches':
      return `${printSubject(node)} MATCHES ${printValue(node.pattern)}`
    case 'arithmetic': {
      const tighter = precedenceOf(node) + 1
      const rest = node.rest.map(({ operator, operand }) => ` ${operator} ${print(operand, tighter)}`)
      return print(node.first, tighter) + rest.join('')
    }
  }
}

function printSubject({ subject, negated }: { subject: Expression; negated: boolean }): string {
  return print(subject, SUM) + (negated ? ' NOT' : '')
}

function precedenceOf(node: Expression): number {
  switch (node.kind) {
    case 'or':
      return OR
    case 'and':
      return AND
    case 'not':
      return NOT
    case 'compare':
    case 'null':
    case 'between':
    case 'in':
    case 'like':
    case 'matches':
      return PREDICATE
    case 'arithmetic':
      return node.rest.some(({ operator }) => operator === '+' || operator === '-') ? SUM : PRODUCT
    case 'negate':
      return SIGN
    case 'literal':
    case 'attribute':
      return ATOM
  }
}
