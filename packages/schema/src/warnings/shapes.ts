import { excerpt } from '../base/display.js'
import type { AttributeType } from '../event/attribute.js'
import type { Path } from '../event/path.js'
import { pathOfName, referenceTo, spellPath } from '../filter/names.js'
import { literal, mapChildren, type Expression, type Reference } from '../filter/syntax.js'
import { didYouMean, show } from './wording.js'

/** Other readings are sought only for paths up to this long, since that work grows as the square of the length. */
export const MAX_STEPS = 16

/** What a schema, or an event, shows of a term. */
export type TypeFinder = (term: Expression) => AttributeType | undefined

/** The terms that a test takes for single values. */
export function scalarsTestedBy(node: Expression): Expression[] {
  if (node.kind === 'compare') return [node.left, node.right]
  return 'subject' in node && node.kind !== 'null' ? [node.subject] : []
}

/** For a test of one value that meets an array, and for the reverse. */
export function shapeWarning(node: Expression, typeOf: TypeFinder): string | undefined {
  for (const term of scalarsTestedBy(node)) {
    if (typeOf(term) === 'array')
      return `${show(term)} is an array, and ${show(node)} tests none of its elements: ${didYouMean(onElements(node, term))}`
    const crossing = term.kind === 'attribute' ? crossingWarning(node, term, typeOf) : undefined
    if (crossing !== undefined) return crossing
  }
  if (node.kind !== 'member' && node.kind !== 'any') return undefined
  const type = typeOf(node.array)
  if (type === undefined || type === 'array') return undefined
  const remedy =
    node.kind === 'any'
      ? 'test it directly'
      : didYouMean({ kind: 'compare', operator: node.negated ? '<>' : '=', left: node.array, right: node.subject })
  return `${show(node.array)} is of type ${type}, not an array, so ${show(node)} is never true: ${remedy}`
}

/** `items.sku` asks an array for a name. */
function crossingWarning(test: Expression, term: Reference, typeOf: TypeFinder): string | undefined {
  const [key, ...rest] = term.path
  for (const [at, step] of rest.slice(0, MAX_STEPS).entries()) {
    const array = referenceTo([key, ...rest.slice(0, at)])
    if (typeof step === 'number' || typeOf(array) !== 'array') continue
    const meant = withAny(test, term, array, rest.slice(at))
    return `${show(array)} is an array, so there is no ${show(term)}: ${didYouMean(meant)}`
  }
  return undefined
}

function onElements(test: Expression, array: Expression): Expression {
  if (test.kind === 'contains') return { kind: 'member', subject: literal(test.text), negated: test.negated, array }
  if (test.kind !== 'compare' || (test.operator !== '=' && test.operator !== '<>'))
    return withAny(test, array, array, [])
  return {
    kind: 'member',
    subject: test.left === array ? test.right : test.left,
    negated: test.operator === '<>',
    array,
  }
}

function withAny(test: Expression, term: Expression, array: Expression, path: Path[number][]): Expression {
  const variable = 'each'
  const condition = mapChildren(test, (child) => (child === term ? { kind: 'element', variable, path } : child))
  return { kind: 'any', variable, array, condition }
}

/** The other reading of a dotted name: `"pos.lat"` for `pos.lat`, and the reverse. */
export function twinsOf(path: Path): Path[] {
  if (path.length > MAX_STEPS) return []
  const [key, ...rest] = path
  const split = path.flatMap((step) => (typeof step === 'string' && /[.[]/.test(step) ? pathOfName(step) : step))
  if (split.length > path.length) return [[String(split[0]), ...split.slice(1)]]
  const joined = (steps: Path[number][]): string =>
    steps.map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step)).join('')
  // Only the last steps are joined in `attributes."http.method"`.
  return rest.map((_, at) =>
    at === 0 ? [joined([...path])] : [key, ...rest.slice(0, at - 1), joined(rest.slice(at - 1))],
  )
}

/** Shows both spellings, where one is asked for and the other is there. */
export function twinWarning(asked: Path, present: Path): string {
  const [wrong, right] = [excerpt(spellPath(asked)), excerpt(spellPath(present))]
  const [nested, flat] = asked.length > present.length ? [wrong, right] : [right, wrong]
  return `${nested} is a nested attribute, and ${flat} has the dot in its name: did you mean ${right}?`
}
