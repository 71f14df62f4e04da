import type { Scalar } from '../base/json.js'
import { quoteName, spellPath } from './names.js'
import type { Expression, Test } from './syntax.js'

const OR = 1
const AND = 2
const NOT = 3
const PREDICATE = 4
const SUM = 5
const PRODUCT = 6
const SIGN = 7

export function printValue(value: Scalar | null): string {
  return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value).toUpperCase().replace('E+', 'E')
}

/** The canonical spelling of an expression, in parentheses if it binds more loosely than `context`. */
export function print(node: Expression, context = OR): string {
  switch (node.kind) {
    case 'literal':
      return printValue(node.value)
    case 'attribute':
      return node.spelling
    case 'element':
      return spellPath([node.variable, ...node.path])
    case 'any':
      return bracket(
        PREDICATE,
        context,
        `ANY ${quoteName(node.variable)} IN ${print(node.array)} SATISFIES (${print(node.condition)})`,
      )
    case 'call':
      return `${node.name}(${node.operands.map((operand) => print(operand)).join(', ')})`
    case 'member':
      return printTest(node, context, `IN ${print(node.array)}`)
    case 'contains':
      return printTest(node, context, `CONTAINS ${printValue(node.text)}`)
    case 'or':
    case 'and': {
      const [level, keyword] = node.kind === 'or' ? [OR, ' OR '] : [AND, ' AND ']
      return bracket(level, context, node.operands.map((operand) => print(operand, level + 1)).join(keyword))
    }
    case 'not':
      return bracket(NOT, context, `NOT ${print(node.operand, NOT)}`)
    case 'negate':
      return `-${print(node.operand, SIGN)}`
    case 'compare':
      return bracket(PREDICATE, context, `${print(node.left, SUM)} ${node.operator} ${print(node.right, SUM)}`)
    case 'null':
      return bracket(PREDICATE, context, `${print(node.subject, SUM)} IS ${node.negated ? 'NOT ' : ''}NULL`)
    case 'between':
      return printTest(node, context, `BETWEEN ${print(node.low, SUM)} AND ${print(node.high, SUM)}`)
    case 'in':
      return printTest(node, context, `IN (${node.values.map(printValue).join(', ')})`)
    case 'like': {
      const escape = node.escape === undefined ? '' : ` ESCAPE ${printValue(node.escape)}`
      return printTest(node, context, `${node.ignoresCase ? 'ILIKE' : 'LIKE'} ${printValue(node.pattern)}${escape}`)
    }
    case 'matches':
      return printTest(node, context, `MATCHES ${printValue(node.pattern)}`)
    case 'arithmetic': {
      const level = node.rest.some(({ operator }) => operator === '+' || operator === '-') ? SUM : PRODUCT
      const rest = node.rest.map(({ operator, operand }) => ` ${operator} ${print(operand, level + 1)}`)
      return bracket(level, context, print(node.first, level + 1) + rest.join(''))
    }
  }
}

function printTest({ subject, negated }: Test, context: number, test: string): string {
  return bracket(PREDICATE, context, `${print(subject, SUM)}${negated ? ' NOT' : ''} ${test}`)
}

function bracket(level: number, context: number, text: string): string {
  return level < context ? `(${text})` : text
}
