import { parseFilter, type Filter } from '../filter/filter.js'
import type { Cover } from './cover.js'
import { Forest } from './forest.js'
import type { CoverChanges } from './tops.js'

/** The members that one call places anew: a few milliseconds of work. */
const SLICE = 256
/** The parts of one filter that stands for many. Every event that it is tried on pays for them. */
const MAX_PARTS = 16
const MAX_PARTS_BYTES = 4096

/** The filters wanted below a node of a tree, and the bounded set to ask its parent for. */
export class CoverSet {
  private forest: Forest
  /** A narrower forest that grows beside the one in use, and the members that it has yet to take. */
  private next: { forest: Forest; members: Iterator<Cover, undefined> } | undefined

  /** `current()` never holds more than `maxFilters` filters, or more than `maxBytes` of text in all. */
  constructor(
    private readonly maxFilters: number,
    private readonly maxBytes: number,
  ) {
    this.forest = new Forest(maxFilters, maxBytes)
  }

  /** Members have left, and calls of `narrow` would make the set tighter. */
  get isNarrowing(): boolean {
    return this.next !== undefined || this.forest.isTooWide
  }

  add(filter: Filter): void {
    this.forest.add(filter)
    if (this.next?.forest.members.has(filter.text)) this.next.forest.add(filter)
  }

  remove(filter: Filter): void {
    this.forest.remove(filter)
    this.next?.forest.remove(filter)
  }

  /** Brings `current()` up to date, so that it covers every member, and says how it changed. */
  takeChanges(): CoverChanges {
    while (this.forest.members.size <= SLICE && this.isNarrowing) this.narrow()
    this.forest.settle()
    return this.forest.tops.takeChanges()
  }

  /** Does one slice of narrowing, and says whether that was the last. */
  narrow(): boolean {
    if (!this.isNarrowing) return true
    this.next ??= { forest: new Forest(this.maxFilters, this.maxBytes), members: this.forest.members.values() }
    const { forest, members } = this.next
    for (let taken = 0; taken <= SLICE; taken++) {
      const member = members.next().value
      if (member === undefined) {
        forest.tops.succeed(this.forest.tops)
        this.forest = forest
        this.next = undefined
        return true
      }
      forest.add(member.filter, member.wanted)
    }
    forest.settle()
    forest.tops.takeChanges()
    return false
  }

  /** The set as of the last `takeChanges()`. */
  current(): Filter[] {
    return this.forest.tops.sent()
  }
}

/** One filter that matches all that any of these does, and little else. */
export function filterCovering(filters: readonly Filter[]): Filter {
  if (filters.length === 1 && filters[0]) return filters[0]
  const parts = new CoverSet(MAX_PARTS, MAX_PARTS_BYTES)
  for (const filter of filters) parts.add(filter)
  const texts = parts.takeChanges().added.map(({ text }) => text || 'TRUE')
  // OR binds last, so the parts need no brackets, which could carry one past the limit on depth.
  return parseFilter(texts.join(' OR ') || 'FALSE')
}
