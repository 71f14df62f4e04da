import type { Scalar } from '../base/json.js'
import type { Path } from '../event/path.js'

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>='
export type Operation = '+' | '-' | '*' | '/' | '%'
export type FunctionName =
  'LOWER' | 'UPPER' | 'LENGTH' | 'ABS' | 'FLOOR' | 'ROUND' | 'COALESCE' | 'DISTANCE' | 'SIMILARITY'

export interface Literal {
  readonly kind: 'literal'
  readonly value: Scalar | null
  /** How a number was written, kept only where reading it lost something that deserves a warning. */
  readonly spelling?: string
}

export interface Reference {
  readonly kind: 'attribute'
  readonly path: Path
  /** The path as a filter spells it; equal paths have equal spellings. */
  readonly spelling: string
}

/** What the variable of an enclosing ANY stands for, or a part of it. */
export interface Element {
  readonly kind: 'element'
  readonly variable: string
  /** The steps after the variable, if any. */
  readonly path: readonly (string | number)[]
}

export interface Any {
  readonly kind: 'any'
  readonly variable: string
  /** An attribute or an element. */
  readonly array: Expression
  readonly condition: Expression
}

export interface Call {
  readonly kind: 'call'
  readonly name: FunctionName
  readonly operands: readonly Expression[]
}

export interface Compare {
  readonly kind: 'compare'
  readonly operator: Comparison
  readonly left: Expression
  readonly right: Expression
}

export interface Test {
  readonly subject: Expression
  readonly negated: boolean
}

export type Between = Test & { readonly kind: 'between'; readonly low: Expression; readonly high: Expression }
/** `lossy` is the first value that has a `spelling`. */
export type In = Test & {
  readonly kind: 'in'
  readonly values: readonly Scalar[]
  readonly lossy?: Literal | undefined
}
export type Like = Test & {
  readonly kind: 'like'
  readonly pattern: string
  readonly escape: string | undefined
  readonly ignoresCase: boolean
}
/** `array` is an attribute or an element. */
export type Member = Test & { readonly kind: 'member'; readonly array: Expression }
export type Contains = Test & { readonly kind: 'contains'; readonly text: string }
export type Matches = Test & { readonly kind: 'matches'; readonly pattern: string }
export type IsNull = Test & { readonly kind: 'null' }

/** A run of operations of one precedence. It is flat, like AND and OR, so a long one is not deep. */
export interface Arithmetic {
  readonly kind: 'arithmetic'
  readonly first: Expression
  readonly rest: readonly { readonly operator: Operation; readonly operand: Expression }[]
}

export type Expression =
  | Literal
  | Reference
  | Element
  | Any
  | Call
  | Member
  | Contains
  | Compare
  | Between
  | In
  | Like
  | Matches
  | IsNull
  | Arithmetic
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Expression[] }
  | { readonly kind: 'not' | 'negate'; readonly operand: Expression }

export function literal(value: Scalar | null): Literal {
  return { kind: 'literal', value: value === 0 ? 0 : value }
}

/** Joins conditions, taking in the operands of those of the same kind. */
export function junction(kind: 'and' | 'or', conditions: readonly Expression[]): Expression {
  if (conditions.length <= 1) return conditions[0] ?? literal(kind === 'and')
  const isNested = conditions.some((node) => node.kind === kind)
  const operands = isNested ? conditions.flatMap((node) => (node.kind === kind ? node.operands : node)) : conditions
  // Copied, because a list that was built by pushing holds spare room.
  return { kind, operands: operands.slice() }
}

export function childrenOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case 'literal':
    case 'attribute':
    case 'element':
      return []
    case 'any':
      return [node.array, node.condition]
    case 'member':
      return [node.subject, node.array]
    case 'call':
    case 'and':
    case 'or':
      return node.operands
    case 'not':
    case 'negate':
      return [node.operand]
    case 'compare':
      return [node.left, node.right]
    case 'between':
      return [node.subject, node.low, node.high]
    case 'in':
    case 'like':
    case 'matches':
    case 'contains':
    case 'null':
      return [node.subject]
    case 'arithmetic':
      return [node.first, ...node.rest.map(({ operand }) => operand)]
  }
}

/** A copy of the node with each child changed, in the order of `childrenOf`. */
export function mapChildren(node: Expression, change: (child: Expression) => Expression): Expression {
  switch (node.kind) {
    case 'literal':
    case 'attribute':
    case 'element':
      return node
    case 'any':
      return withoutCapture({ ...node, array: change(node.array), condition: change(node.condition) })
    case 'member':
      return { ...node, subject: change(node.subject), array: change(node.array) }
    case 'call':
    case 'and':
    case 'or':
      return { ...node, operands: node.operands.map((operand) => change(operand)) }
    case 'not':
    case 'negate':
      return { ...node, operand: change(node.operand) }
    case 'compare':
      return { ...node, left: change(node.left), right: change(node.right) }
    case 'between':
      return { ...node, subject: change(node.subject), low: change(node.low), high: change(node.high) }
    case 'in':
    case 'like':
    case 'matches':
    case 'contains':
    case 'null':
      return { ...node, subject: change(node.subject) }
    case 'arithmetic': {
      const first = change(node.first)
      return {
        ...node,
        first,
        rest: node.rest.map(({ operator, operand }) => ({ operator, operand: change(operand) })),
      }
    }
  }
}

/** Whether the node, or any below it, passes. */
export function someNode(node: Expression, passes: (node: Expression) => boolean): boolean {
  return passes(node) || childrenOf(node).some((child) => someNode(child, passes))
}

/** A change may bring in an attribute named like the variable, which in print would hide it. The variable gives way. */
function withoutCapture(any: Any): Any {
  const hasAttribute = (name: string): boolean =>
    someNode(any.condition, (node) => node.kind === 'attribute' && node.path[0] === name)
  if (!hasAttribute(any.variable)) return any
  let variable = `${any.variable}_`
  const isNamesake = (node: Expression): boolean => 'variable' in node && node.variable === variable
  while (hasAttribute(variable) || someNode(any.condition, isNamesake)) variable += '_'
  const rename = (node: Expression): Expression => {
    if (!('variable' in node) || node.variable !== any.variable) return mapChildren(node, rename)
    return node.kind === 'any' ? { ...node, array: rename(node.array) } : { ...node, variable }
  }
  return { ...any, variable, condition: rename(any.condition) }
}

/** `a BETWEEN x AND y` as the two comparisons that define it. */
export function expandBetween({ subject: left, low, high, negated }: Between): Expression {
  return junction(negated ? 'or' : 'and', [
    { kind: 'compare', operator: negated ? '<' : '>=', left, right: low },
    { kind: 'compare', operator: negated ? '>' : '<=', left, right: high },
  ])
}

const MIRRORED = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const

/** A comparison with a literal, turned so that the literal is on the right. */
export function literalLast({
  operator,
  left,
  right,
}: Compare): { subject: Expression; operator: Comparison; value: Scalar | null } | undefined {
  if (right.kind === 'literal') return { subject: left, operator, value: right.value }
  return left.kind === 'literal' ? { subject: right, operator: MIRRORED[operator], value: left.value } : undefined
}

/** The same, if what is compared is an attribute. */
export function attributeFirst(
  node: Compare,
): { attribute: Reference; operator: Comparison; value: Scalar | null } | undefined {
  const test = literalLast(node)
  return test?.subject.kind === 'attribute' ? { ...test, attribute: test.subject } : undefined
}
