import type { Scalar } from '../base/json.js'
import type { Path } from '../event/path.js'

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>='
export type Operation = '+' | '-' | '*' | '/'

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
export type Like = Test & { readonly kind: 'like'; readonly pattern: string; readonly escape: string | undefined }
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
      return []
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
    case 'null':
      return [node.subject]
    case 'arithmetic':
      return [node.first, ...node.rest.map(({ operand }) => operand)]
  }
}

/** `a BETWEEN x AND y` as the two comparisons that define it. */
export function expandBetween({ subject: left, low, high, negated }: Between): Expression {
  return junction(negated ? 'or' : 'and', [
    { kind: 'compare', operator: negated ? '<' : '>=', left, right: low },
    { kind: 'compare', operator: negated ? '>' : '<=', left, right: high },
  ])
}

const MIRRORED = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const

/** A comparison of an attribute with a literal, turned so that the attribute is on the left. */
export function attributeFirst({
  operator,
  left,
  right,
}: Compare): { attribute: Reference; operator: Comparison; value: Scalar | null } | undefined {
  if (left.kind === 'attribute' && right.kind === 'literal') return { attribute: left, operator, value: right.value }
  if (left.kind !== 'literal' || right.kind !== 'attribute') return undefined
  return { attribute: right, operator: MIRRORED[operator], value: left.value }
}
