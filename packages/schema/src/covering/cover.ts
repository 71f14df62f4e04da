import { isObject, type Json, type JsonObject } from '../base/json.js'
import { utf8Length } from '../base/utf8.js'
import { compileCondition } from '../filter/compile.js'
import type { Filter } from '../filter/filter.js'
import { boxAround, equalitiesOf, type Box, type Equality } from '../region/box.js'
import { encloses } from '../region/covers.js'
import { partsOf, regionOf, type Region } from '../region/region.js'
import { FALSE, NESTED, TRUE, type ValueSet } from '../region/values.js'

/** A filter in a forest in which each one covers all those below it. */
export class Cover {
  /** How often the filter was added and not yet removed. A merged filter, which nobody asked for, has 0. */
  wanted = 0
  parent: Cover | undefined
  children: Set<Cover> | undefined
  readonly bytes: number
  private knownEqualities: readonly Equality[] | undefined
  private knownRegion: Region | undefined
  private knownBox: Box | undefined
  private knownSample: JsonObject | null | undefined

  constructor(readonly filter: Filter) {
    this.bytes = utf8Length(filter.text)
  }

  get region(): Region {
    return (this.knownRegion ??= regionOf(this.filter))
  }

  get box(): Box {
    return (this.knownBox ??= boxAround(this.region))
  }

  get equalities(): readonly Equality[] {
    return (this.knownEqualities ??= equalitiesOf(this.box))
  }

  /** One event that the filter matches, or `null` if none is easily found. */
  get sample(): JsonObject | null {
    if (this.knownSample === undefined) this.knownSample = sampleOf(this)
    return this.knownSample
  }

  covers(other: Cover): boolean {
    const { text } = this.filter
    return text === '' || text === other.filter.text || encloses(this.region, other.region)
  }

  adopt(child: Cover): void {
    child.parent = this
    // Only tops are compared, and there can be very many below them.
    child.knownRegion = child.knownBox = child.knownEqualities = child.knownSample = undefined
    this.children ??= new Set()
    this.children.add(child)
  }
}

function sampleOf({ filter, region }: Cover): JsonObject | null {
  const [branch] = partsOf(region, 'any')
  if (!branch) return null
  let sample: JsonObject = {}
  for (const { attribute, values } of boxAround(branch).slice(0, 16)) {
    const placed = attribute.path.length <= 16 && withValue(sample, attribute.path, memberOf(values))
    if (isObject(placed)) sample = placed
  }
  // Not `filter.matches`, which would keep the compiled form of a filter that may never be run.
  return compileCondition(filter.root)(sample) === true ? sample : null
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
