import { isObject, type Json, type JsonObject } from '../base/json.js'
import { compileCondition } from '../filter/compile.js'
import type { Filter } from '../filter/filter.js'
import type { Expression } from '../filter/syntax.js'
import { boxAround } from '../region/box.js'
import { circleOf } from '../region/circle.js'
import type { Facet } from '../region/facet.js'
import { partsOf, type Region } from '../region/region.js'
import { FALSE, NESTED, TRUE, type ValueSet } from '../region/values.js'

/** Of constraints, of steps in a path, and of places in an array. */
const MOST = 16

type Change = (old: Json | undefined) => Json

/** One event that the filter matches, or `null` if none is easily found. It guesses, and then tries the guess. */
export function sampleOf(filter: Filter, region: Region): JsonObject | null {
  const [branch] = partsOf(region, 'any')
  if (!branch) return null
  let sample: JsonObject = {}
  const give = (facet: Facet, value: Json): void => {
    const path = attributeIn(facet.kind === 'attribute' ? facet : facet.source)
    const placed = path && path.length <= MOST && changed(sample, path, changeToHave(facet, value))
    if (isObject(placed)) sample = placed
  }
  for (const { facet, values } of boxAround(branch).slice(0, MOST)) give(facet, memberOf(values))
  for (const part of partsOf(branch, 'all').slice(0, MOST)) {
    const circle = part.kind === 'constraint' && circleOf(part)
    if (!circle) continue
    give(circle.latitude, circle.centre[0])
    give(circle.longitude, circle.centre[1])
  }
  // Not `filter.matches`, which would keep the compiled form of a filter that may never be run.
  return compileCondition(filter.root)(sample) === true ? sample : null
}

/** Most functions give back the results that they can give: `LOWER('a')` is `'a'`, and `ABS(3)` is 3. */
function attributeIn(node: Expression | undefined): readonly (string | number)[] | undefined {
  if (node?.kind === 'call') return attributeIn(node.operands[0])
  return node?.kind === 'attribute' ? node.path : undefined
}

function changeToHave(facet: Facet, value: Json): Change {
  if (facet.kind === 'words') return (old) => [old, value].filter((each) => typeof each === 'string').join(' ')
  if (facet.kind === 'elements') {
    return (old) => {
      const list = Array.isArray(old) ? old : []
      // Tests of different members are likely to be of one element.
      const shared = facet.path.length > 0 ? list.pop() : undefined
      return [...list, changed(shared, facet.path.slice(0, MOST), () => value)]
    }
  }
  const other = facet.kind === 'computed' && facet.source.kind === 'call' && facet.source.name === 'SIMILARITY'
  const text = other && facet.source.operands[1]
  return () => (text && text.kind === 'literal' ? text.value : value)
}

function memberOf({ flags, numbers, texts }: ValueSet): Json {
  return numbers[0] ?? texts[0] ?? (flags & TRUE ? true : flags & FALSE ? false : flags & NESTED ? {} : null)
}

function changed(container: Json | undefined, [step, ...rest]: readonly (string | number)[], change: Change): Json {
  if (step === undefined) return change(container)
  if (typeof step === 'number') {
    const list = Array.isArray(container) ? container : []
    if (step < MOST) list[step] = changed(list[step], rest, change)
    return list
  }
  const object = isObject(container) ? container : {}
  return { ...object, [step]: changed(Object.hasOwn(object, step) ? object[step] : undefined, rest, change) }
}
