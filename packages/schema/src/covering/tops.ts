import type { Filter } from '../filter/filter.js'
import type { Cover } from './cover.js'
import { TopIndex } from './top-index.js'

export interface CoverChanges {
  added: Filter[]
  removed: Filter[]
}

/** Up to this many tops, comparing with each is cheaper than keeping an index. */
const FEW_TOPS = 12

/** A top is a filter that no other covers. These are all tops, with their changes since they were last sent. */
export class Tops {
  /** The length of their texts together. */
  bytes = 0
  private covers: Cover[] = []
  private index: TopIndex | undefined
  private unsent: Map<string, { filter: Filter; isAdded: boolean }> | undefined

  get all(): readonly Cover[] {
    return this.covers
  }

  add(cover: Cover): void {
    // A push would reserve room for 16 more, in each of very many small sets.
    if (this.covers.length < FEW_TOPS) this.covers = this.covers.concat(cover)
    else this.covers.push(cover)
    this.bytes += cover.bytes
    this.index?.add(cover)
    if (this.covers.length > FEW_TOPS) this.index ??= new TopIndex(this.covers)
    this.note(cover.filter, true)
  }

  remove(cover: Cover): void {
    this.covers.splice(this.covers.lastIndexOf(cover), 1)
    this.bytes -= cover.bytes
    if (this.covers.length <= FEW_TOPS / 2) this.index = undefined
    this.index?.remove(cover)
    this.note(cover.filter, false)
  }

  /** A top that covers this filter. */
  above(cover: Cover): Cover | undefined {
    return (this.index?.mayBeAbove(cover) ?? this.covers).find((top) => top.covers(cover))
  }

  /** The tops that this filter covers. */
  below(cover: Cover): Cover[] {
    return (this.index?.mayBeBelow(cover) ?? this.covers).filter((top) => cover.covers(top))
  }

  /** The filters as of the last `takeChanges()`. */
  sent(): Filter[] {
    const kept = this.covers.map(({ filter }) => filter).filter(({ text }) => !this.unsent?.has(text))
    return this.unsent ? kept.concat(this.changes().removed) : kept
  }

  takeChanges(): CoverChanges {
    const changes = this.changes()
    this.unsent = undefined
    return changes
  }

  /** Takes the place of `others`, so that the next changes lead from what they last sent to these. */
  succeed(others: Tops): void {
    this.unsent = undefined
    for (const filter of others.sent()) this.note(filter, false)
    for (const { filter } of this.covers) this.note(filter, true)
  }

  private changes(): CoverChanges {
    const changes: CoverChanges = { added: [], removed: [] }
    for (const { filter, isAdded } of this.unsent?.values() ?? []) changes[isAdded ? 'added' : 'removed'].push(filter)
    return changes
  }

  /** No two tops have the same text, so a second change to a text undoes the first. */
  private note(filter: Filter, isAdded: boolean): void {
    this.unsent ??= new Map()
    if (!this.unsent.delete(filter.text)) this.unsent.set(filter.text, { filter, isAdded })
  }
}
