import type { JsonObject } from '../base/json.js'
import { utf8Length } from '../base/utf8.js'
import type { Filter } from '../filter/filter.js'
import { boxAround, equalitiesOf, type Box, type Equality } from '../region/box.js'
import { encloses } from '../region/covers.js'
import { regionOf, type Region } from '../region/region.js'
import { sampleOf } from './sample.js'

/** True only if `outer` matches all that `inner` does. It may be false when it cannot tell. */
export function filterCovers(outer: Filter, inner: Filter): boolean {
  return new Cover(outer).covers(new Cover(inner))
}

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
    if (this.knownSample === undefined) this.knownSample = sampleOf(this.filter, this.region)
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
