import type { Filter } from '../filter/filter.js'
import { LIMITS } from '../limits.js'
import { hullOf } from '../region/box.js'
import { filterAround } from '../region/widen.js'
import { hashText } from '../text/hash.js'
import { utf8Length } from '../text/utf8.js'
import { Cover } from './cover.js'
import { choosePairs } from './pairing.js'

export interface CoverChanges {
  added: Filter[]
  removed: Filter[]
}

/** Merging leaves this share of the bounds in use, so that the next few members need no merge. */
const FILL_AFTER_MERGE = 0.75
/** With less room than this each, fewer merged filters say more than many do. */
const USEFUL_FILTER_BYTES = 96
const FEW_TOPS = 4
const NONE: readonly never[] = []

/**
 * The filters wanted below a node of a tree, and the bounded set to ask its parent for.
 *
 * Members hang below a filter that covers them, and only the tops of that forest are sent. A new member is compared
 * with the tops alone, whose number is bounded, so the work grows in step with the members.
 */
export class CoverSet {
  private readonly members = new Map<string, Cover>()
  private memberBytes = 0
  private tops: readonly Cover[] = NONE
  /** New members, and those whose cover has left. */
  private unplaced: Set<Cover> | undefined
  private sent: readonly Filter[] = NONE
  /** `undefined` while nothing is merged. */
  private departuresSinceMerge: number | undefined
  private isChanged = false

  /** `current()` never holds more than `maxFilters` filters, or more than `maxBytes` of text in all. */
  constructor(
    private readonly maxFilters: number,
    private readonly maxBytes: number,
  ) {}

  /** The number of distinct members. */
  get size(): number {
    return this.members.size
  }

  add(filter: Filter): void {
    let member = this.members.get(filter.text)
    if (!member) {
      this.members.set(filter.text, (member = new Cover(filter)))
      this.memberBytes += utf8Length(filter.text)
      this.unplace(member)
    }
    member.wanted++
  }

  remove(filter: Filter): void {
    const member = this.members.get(filter.text)
    if (!member || --member.wanted > 0) return
    this.members.delete(filter.text)
    this.memberBytes -= utf8Length(filter.text)
    if (this.departuresSinceMerge !== undefined) this.departuresSinceMerge++
    this.isChanged = true
    // A merged filter with one child left says no more than that child.
    const parent = this.cut(member)
    if (parent?.wanted === 0 && (parent.children?.size ?? 0) <= 1) this.dissolve(parent)
  }

  /** Brings `current()` up to date, so that it covers every member, and says how it changed. */
  takeChanges(): CoverChanges {
    if (!this.isChanged) return { added: [], removed: [] }
    if (this.mayNarrow()) this.startAfresh()
    this.placeAll()
    this.isChanged = false
    const [before, after] = [this.sent, this.tops.map(({ filter }) => filter)]
    this.sent = after
    return { added: without(after, before), removed: without(before, after) }
  }

  /** The set as of the last `takeChanges()`. */
  current(): Filter[] {
    return [...this.sent]
  }

  private unplace(cover: Cover): void {
    cover.parent = undefined
    this.unplaced ??= new Set()
    this.unplaced.add(cover)
    this.isChanged = true
  }

  /** Takes a filter out of the forest, hands its children up, and returns its parent. */
  private cut(cover: Cover): Cover | undefined {
    const { parent } = cover
    if (parent) parent.children?.delete(cover)
    else if (!this.unplaced?.delete(cover)) this.tops = this.tops.filter((top) => top !== cover)
    for (const child of cover.children ?? NONE) {
      if (parent) parent.adopt(child)
      else this.unplace(child)
    }
    return parent
  }

  private dissolve(merged: Cover): void {
    let next: Cover | undefined = merged
    while (next?.wanted === 0 && (next.children?.size ?? 0) <= 1) next = this.cut(next)
  }

  /** Merging anew is worth its cost once a good part of the members has left, or when the rest fit as they are. */
  private mayNarrow(): boolean {
    if (!this.departuresSinceMerge) return false
    const allFit = this.members.size <= this.maxFilters && this.memberBytes <= this.maxBytes
    return allFit || this.departuresSinceMerge * 4 >= this.members.size
  }

  private startAfresh(): void {
    this.tops = NONE
    this.unplaced = undefined
    this.departuresSinceMerge = undefined
    for (const member of this.members.values()) {
      member.children = undefined
      this.unplace(member)
    }
  }

  private placeAll(): void {
    // In order of arrival, nested filters would all hang from the widest, and move again each time that one left.
    const scrambled = Array.from(this.unplaced ?? NONE, (cover) => ({ cover, rank: hashText(cover.filter.text) }))
    this.unplaced = undefined
    for (const { cover } of scrambled.sort((a, b) => a.rank - b.rank)) {
      this.place(cover)
      if (this.tops.length > 4 * this.maxFilters) this.mergeDownTo(2 * this.maxFilters)
    }
    if (this.tops.length > this.maxFilters || this.topBytes() > this.maxBytes) this.fitBounds()
  }

  private place(cover: Cover): void {
    const isOneOfMany = this.tops.length > FEW_TOPS
    const wider = this.tops.find((top) => top.covers(cover, isOneOfMany))
    if (wider) return wider.adopt(cover)
    const rest: Cover[] = []
    for (const top of this.tops) {
      if (cover.covers(top, isOneOfMany)) cover.adopt(top)
      else rest.push(top)
    }
    this.tops = rest.concat(cover)
  }

  private fitBounds(): void {
    this.mergeDownTo(this.mergedCount())
    if (this.topBytes() <= this.maxBytes) return
    const shareBytes = this.maxBytes / this.tops.length
    const large = this.tops.filter(({ filter }) => utf8Length(filter.text) > shareBytes)
    this.replace(
      large.map((top) => [top]),
      shareBytes,
    )
  }

  private mergedCount(): number {
    return Math.max(1, Math.floor(FILL_AFTER_MERGE * Math.min(this.maxFilters, this.maxBytes / USEFUL_FILTER_BYTES)))
  }

  private mergeDownTo(count: number): void {
    while (this.tops.length > Math.max(1, count)) {
      this.replace(choosePairs(this.tops, this.tops.length - count), this.maxBytes / this.mergedCount())
    }
  }

  /** Puts one wider filter in the place of each group of tops. */
  private replace(groups: readonly (readonly Cover[])[], maxBytes: number): void {
    const replaced = new Set(groups.flat())
    this.tops = this.tops.filter((top) => !replaced.has(top))
    this.departuresSinceMerge ??= 0
    for (const group of groups) {
      const merged = new Cover(
        filterAround(hullOf(group.map(({ box }) => box)), Math.min(maxBytes, LIMITS.filterBytes)),
      )
      for (const cover of group) merged.adopt(cover)
      this.place(merged)
    }
  }

  private topBytes(): number {
    return this.tops.reduce((bytes, { filter }) => bytes + utf8Length(filter.text), 0)
  }
}

function without(filters: readonly Filter[], others: readonly Filter[]): Filter[] {
  const texts = new Set(others.map(({ text }) => text))
  return filters.filter(({ text }) => !texts.has(text))
}
