import { hashText } from '../base/hash.js'
import { LIMITS } from '../base/limits.js'
import type { Filter } from '../filter/filter.js'
import { Cover } from './cover.js'
import { merge } from './merge.js'
import { choosePairs } from './pairing.js'
import { Tops } from './tops.js'

/** Merging leaves this share of the bounds in use, so that the next few members need no merge. */
const FILL_AFTER_MERGE = 0.75
/** But one round frees no more places than this, so that it is over quickly. */
const MAX_FREED = 64
/** A merged filter with fewer bytes than this is too vague, so fewer and larger ones are made. */
const USEFUL_FILTER_BYTES = 96
/** A member that leaves more children than this stays as their cover, since moving them all would take long. */
const MAX_MOVED_CHILDREN = 4096
const NONE: readonly never[] = []

/**
 * Filters that hang below one that covers them. A new member is compared with the tops alone, which are indexed and
 * bounded in number, so the work grows in step with the members.
 */
export class Forest {
  readonly members = new Map<string, Cover>()
  private memberBytes = 0
  readonly tops = new Tops()
  /** New members, and those whose cover has left. */
  private unplaced: Set<Cover> | undefined
  /** `undefined` while nothing is merged. */
  private departuresSinceMerge: number | undefined
  private hasDepartedTop = false

  /** Once settled, it never has more than `maxFilters` tops, or more than `maxBytes` of text in all. */
  constructor(
    private readonly maxFilters: number,
    private readonly maxBytes: number,
  ) {}

  /** Merging anew is worth its cost once a good part of the members has left, or when the rest fit as they are. */
  get isTooWide(): boolean {
    if (this.hasDepartedTop) return true
    if (!this.departuresSinceMerge) return false
    const allFit = this.members.size <= this.maxFilters && this.memberBytes <= this.maxBytes
    return allFit || this.departuresSinceMerge * 4 >= this.members.size
  }

  add(filter: Filter, times = 1): void {
    let member = this.members.get(filter.text)
    if (!member) {
      this.members.set(filter.text, (member = new Cover(filter)))
      this.memberBytes += member.bytes
      this.unplace(member)
    }
    member.wanted += times
  }

  remove(filter: Filter): void {
    const member = this.members.get(filter.text)
    if (!member || --member.wanted > 0) return
    this.members.delete(filter.text)
    this.memberBytes -= member.bytes
    if (this.departuresSinceMerge !== undefined) this.departuresSinceMerge++
    if ((member.children?.size ?? 0) > MAX_MOVED_CHILDREN) {
      this.hasDepartedTop ||= member.parent === undefined
      this.departuresSinceMerge ??= 1
      return
    }
    // A merged filter with one child left says no more than that child.
    let parent = this.cut(member)
    while (parent?.wanted === 0 && (parent.children?.size ?? 0) <= 1) parent = this.cut(parent)
  }

  /** Brings the tops up to date, so that they cover every member. */
  settle(): void {
    if (!this.unplaced) return
    // In order of arrival, nested filters would all hang from the widest, and move again each time that one left.
    const scrambled = Array.from(this.unplaced, (cover) => ({ cover, rank: hashText(cover.filter.text) }))
    this.unplaced = undefined
    for (const { cover } of scrambled.sort((a, b) => a.rank - b.rank)) {
      this.place(cover)
      if (this.tops.all.length > 4 * this.maxFilters) this.mergeDownTo(2 * this.maxFilters)
    }
    if (this.tops.all.length > this.maxFilters || this.tops.bytes > this.maxBytes) this.fitBounds()
  }

  private unplace(cover: Cover): void {
    cover.parent = undefined
    this.unplaced ??= new Set()
    this.unplaced.add(cover)
  }

  /** Takes a filter out of the forest, hands its children up, and returns its parent. */
  private cut(cover: Cover): Cover | undefined {
    const { parent } = cover
    if (parent) parent.children?.delete(cover)
    else if (!this.unplaced?.delete(cover)) this.tops.remove(cover)
    for (const child of cover.children ?? NONE) {
      if (parent) parent.adopt(child)
      else this.unplace(child)
    }
    return parent
  }

  private place(cover: Cover): void {
    const wider = this.tops.above(cover)
    if (wider) return wider.adopt(cover)
    for (const top of this.tops.below(cover)) {
      this.tops.remove(top)
      cover.adopt(top)
    }
    this.tops.add(cover)
  }

  private fitBounds(): void {
    this.mergeDownTo(this.mergedCount())
    if (this.tops.bytes <= this.maxBytes) return
    const shareBytes = this.maxBytes / this.tops.all.length
    const large = this.tops.all.filter(({ bytes }) => bytes > shareBytes).map((top) => [top])
    this.replace(large, shareBytes)
  }

  private mergedCount(): number {
    const room = Math.min(this.maxFilters, this.maxBytes / USEFUL_FILTER_BYTES)
    return Math.floor(Math.max(1, FILL_AFTER_MERGE * room, room - MAX_FREED))
  }

  private mergeDownTo(count: number): void {
    while (this.tops.all.length > Math.max(1, count)) {
      this.replace(choosePairs(this.tops.all, this.tops.all.length - count), this.maxBytes / this.mergedCount())
    }
  }

  /** Puts one wider filter in the place of each group of tops. */
  private replace(groups: readonly (readonly Cover[])[], maxBytes: number): void {
    for (const top of groups.flat()) this.tops.remove(top)
    this.departuresSinceMerge ??= 0
    for (const group of groups) {
      const merged = new Cover(merge(group, Math.min(maxBytes, LIMITS.filterBytes)))
      for (const cover of group) merged.adopt(cover)
      this.place(merged)
    }
  }
}
