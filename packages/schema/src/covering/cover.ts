import type { Filter } from '../filter/filter.js'
import { isObject, type Json, type JsonObject } from '../json.js'
import { boxAround, equalitiesOf, type Box, type Equality } from '../region/box.js'
import { covers, keptRegionOf } from '../region/covers.js'
import { partsOf } from '../region/region.js'
import { FALSE, NESTED, TRUE, type ValueSet } from '../region/values.js'
import { utf8Length } from '../text/utf8.js'

/** A filter in a forest in which each one covers all those below it. */
export class Cover {
  /** How often the filter was added and not yet removed. A merged filter, which nobody asked for, has 0. */
  wanted = 0
  parent: Cover | undefined
  children: Set<Cover> | undefined
  readonly bytes: number
  private knownEqualities: readonly Equality[] | undefined
  private knownBox: Box | undefined
  private knownSample: JsonObject | null | undefined

  constructor(readonly filter: Filter) {
    this.bytes = utf8Length(filter.text)
  }

  get box(): Box {
    return (this.knownBox ??= boxAround(keptRegionOf(this.filter)))
  }

  get equalities(): readonly Equality[] {
    return (this.knownEqualities ??= equalitiesOf(this.box))
  }

  /** One event that the filter matches, or `null` if none is easily found. */
  get sample(): JsonObject | null {
    if (this.knownSample === undefined) this.knownSample = sampleOf(this.filter)
    return this.knownSample
  }

  covers(other: Cover): boolean {
    return covers(this.filter, other.filter)
  }

  adopt(child: Cover): void {
    child.parent = this
    // Only tops are compared, and there can be very many below them.
    child.knownBox = child.knownEqualities = child.knownSample = undefined
    this.children ??= new Set()
    this.children.add(child)
  }
}

function sampleOf(filter: Filter): JsonObject | null {
  const [branch] = partsOf(keptRegionOf(filter), 'any')
  if (!branch) return null
  let sample: JsonObject = {}
  for (const { attribute, values } of boxAround(branch).slice(0, 16)) {
    const placed = attribute.path.length <= 16 && withValue(sample, attribute.path, memberOf(values))
    if (isObject(placed)) sample = placed
  }
  return filter.matches(sample) ? sample : null
}

function memberOf({ flags, numbers, texts }: ValueSet): Json {
  return numbers[0] ?? texts[0] ?? (flags & TRUE ? true : flags & FALSE ? false : flags & NESTED ? {} : null)
}

function withValue(container: Json | undefined, [step, ...rest]: readonly (string | number)[], value: Json): Json {
  if (step === undefined) return value
  if (typeof step === 'number') {
    const list = Array.isArray(container) ? container : []
    if (step < 16) list[step] = withValue(list[step], rest, value)
    return list
  }
  const object = isObject(container) ? container : {}
  return { ...object, [step]: withValue(Object.hasOwn(object, step) ? object[step] : undefined, rest, value) }
}
