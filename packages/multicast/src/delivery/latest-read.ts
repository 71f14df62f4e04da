import { EVERYTHING, readsOnly, type Filter } from '@siftcast/schema'
import { HOME_INDEX, homeCells, cellsOf, shardOf, shardsOf, type Cell } from '../model/cell.js'
import { BatchEvent } from '../model/event.js'
import { keyCellOf, keyFixedBy, keyReaderOf } from '../model/latest-key.js'
import { mayHavePublished } from '../model/schema-record.js'
import { shardingOf } from '../model/sharding.js'
import type { Answer, Entry, Head } from '../wire/messages.js'
import type { FeedParts } from './feed.js'
import { GAPS } from './gaps.js'
import { LatestPicker, originOf, type Picked } from './latest-picker.js'
import { LatestSource, type SourceOwner } from './latest-source.js'

type Step = (source: LatestSource, done: () => void) => void

/** The key cells have all values; or get all writes, though an empty one may lack values; or the home logs know more. */
export type Coverage = 'whole' | 'fed' | 'partial'

export interface LatestReadInit {
  domain: string
  filter: Filter
  latestBy: readonly string[]
  keyIndex: string
  /** The heads of the key cells, if they are known to be whole. */
  wholeAt?: Head[][] | undefined
  /** Live events will follow, from the heads that `onDone` is given. */
  goesLive: boolean
  onProgress: () => void
  /** The first value that a whole key cell shows of a key. */
  onFound?: (key: string, value: Picked) => void
  onGap: (reason: string) => void
  onRefused: (limit: string) => void
  /** What it went by has changed, so another read must take its place. */
  onOutdated: () => void
  onDone: (values: ReadonlyMap<string, Picked>, homeHeads: ReadonlyMap<number, Head[]>) => void
}

/**
 * One read of the latest values. A key cell that has all of its own picks first and filters second by itself. For the
 * keys of any other, the reader gathers from the home logs too, and picks here.
 */
export class LatestRead implements SourceOwner {
  isOver = false
  private readonly startedMs: number
  /** The home logs, and then the shards that they have named. */
  private readonly homes: LatestSource[]
  private readonly keys: LatestSource[]
  private readonly fixedKey: string | undefined
  private readonly keyOf: (event: BatchEvent) => string | undefined
  private readonly picker = new LatestPicker()
  /** The numbers of the key cells that have all their values, once that is known. */
  private whole: Set<number> | undefined
  /** The home logs have fed the key cells all that they have. */
  private isFed = false
  /** A home log has shown a value whose key cell is not whole. */
  private hasStrays = false
  /** The ids of the changes that the key cells have shown. */
  private readonly ranked = new Set<string>()

  constructor(
    private readonly parts: FeedParts,
    private readonly init: LatestReadInit,
  ) {
    const { domain, filter, latestBy, keyIndex } = init
    const sourceOf = (cell: Cell): LatestSource => this.sourceOf(cell)
    const key = (this.fixedKey = keyFixedBy(filter, latestBy))
    this.startedMs = parts.context.nowMs
    this.keyOf = keyReaderOf(latestBy)
    this.homes = homeCells(domain).map(sourceOf)
    this.keys = cellsOf(domain, keyIndex)
      .filter(({ number }) => key === undefined || number === keyCellOf(key))
      .map(sourceOf)
  }

  get elapsedMs(): number {
    return this.parts.context.nowMs - this.startedMs
  }

  /** Once it is done. */
  get coverage(): Coverage {
    const isFed = this.isFed && this.keys.every(({ isDenied, holdersAbsent }) => !isDenied && !holdersAbsent)
    // With few keys, some cells have had none.
    const mayLack = this.gathers && (this.hasStrays || this.gatheringFilter.text !== EVERYTHING.text)
    return !isFed ? 'partial' : mayLack || this.fixedKey !== undefined ? 'fed' : 'whole'
  }

  /** The latest event is picked first, so a root that does not pick for all may filter only by the key. */
  private get gatheringFilter(): Filter {
    const { filter, latestBy } = this.init
    return readsOnly(filter, latestBy) ? filter : EVERYTHING
  }

  private get gathers(): boolean {
    return this.keys.some(({ cell }) => this.whole?.has(cell.number) !== true)
  }

  begin(): void {
    const { fixedKey, homes, keys } = this
    const { wholeAt } = this.init
    if (wholeAt !== undefined) {
      for (const source of keys) source.learn(wholeAt[source.cell.number] ?? [])
      this.whole = new Set(wholeAt.keys())
      return this.readLatest()
    }
    if (fixedKey === undefined || this.init.goesLive) return this.survey()
    // All at once, so that one key takes one round trip.
    let isSure = true
    const step: Step = (source, done) => {
      if (source.cell.index === HOME_INDEX) return this.surveyHome(source, this.init.keyIndex, done)
      source.lookUp(fixedKey, (isVouchedFor) => {
        isSure = isVouchedFor
        done()
      })
    }
    inAll([...keys, ...homes], step, () => {
      this.isFed = homes.every(({ fedMs = -1 }) => fedMs >= this.elapsedMs)
      return isSure && this.isFed ? this.finish() : this.survey()
    })
  }

  onEntry(source: LatestSource, entry: Entry, isFresh: boolean): void {
    const { context, schemas } = this.parts
    const { filter, goesLive, domain, onFound } = this.init
    const isHome = source.cell.index === HOME_INDEX
    const origin = originOf(isHome ? { ...entry, stamp: undefined } : entry, context.nowMs)
    const { batch } = origin
    if (!mayHavePublished(schemas.get(domain), batch.header))
      return void (context.counters.unauthorised += batch.length)
    const idOf = ({ place }: BatchEvent): string => `${batch.source}/${batch.header.first + place}`
    BatchEvent.decodeAhead(batch.events)
    for (const event of batch.events) {
      const key = this.keyOf(event)
      if (key === undefined) continue
      const isNew = isFresh && goesLive && !this.ranked.has(idOf(event))
      if (!isHome) {
        if (isNew) this.ranked.add(idOf(event))
        if (onFound && this.whole?.has(source.cell.number) && !this.picker.has(key)) onFound(key, { origin, event })
        this.picker.offer(key, origin, event)
      } else if (this.whole?.has(keyCellOf(key)) === true) {
        // Its key cell showed only the changes that match.
        if (isNew && matches(filter, event)) this.picker.offerAsLast(key, origin, event)
      } else {
        this.hasStrays = true
        if (isNew) this.picker.offerAsLast(key, origin, event)
        else this.picker.offer(key, origin, event)
      }
    }
  }

  onGap(reason: string): void {
    this.init.onGap(reason)
  }

  onProgress(): void {
    this.init.onProgress()
  }

  onDenied({ cell }: LatestSource, answer: Answer, goOnWithout: () => void): void {
    if (cell.index === HOME_INDEX && answer.type === 'refused') this.init.onRefused(answer.reason)
    else if (this.whole === undefined) goOnWithout()
    else this.init.onOutdated()
  }

  private sourceOf(cell: Cell): LatestSource {
    return new LatestSource(this.parts.context, this.parts.requests, this, cell)
  }

  /** Also surveys the shards that the answer names for the first time. */
  private surveyHome(source: LatestSource, keyIndex: string | undefined, done: () => void): void {
    const { homes } = this
    source.survey(keyIndex, () => {
      const named = shardOf(source.cell) === 0 ? shardsOf(source.cell, shardingOf(source.heads).widest) : []
      const news = named
        .filter(({ id }) => !homes.some(({ cell }) => cell.id === id))
        .map((cell) => this.sourceOf(cell))
      homes.push(...news)
      inAll(news, (shard, surveyed) => shard.survey(keyIndex, surveyed), done)
    })
  }

  /** The key cells come first, so that all which the home logs take after their heads is among the key cells' changes. */
  private survey(): void {
    const { homes, keys, init, parts } = this
    const sinceMs = parts.context.nowMs
    const surveyHomes = (): void =>
      inAll(
        homes,
        (source, done) => this.surveyHome(source, init.keyIndex, done),
        () => {
          const fedMs = Math.min(...homes.map((source) => source.fedMs ?? -1))
          // The key cells were still being back-filled when they named their heads.
          if (fedMs >= 0 && fedMs < parts.context.nowMs - sinceMs) return init.onOutdated()
          const whole = keys.filter(
            ({ heads, holdersAbsent, isDenied }) => heads.length > 0 && !holdersAbsent && !isDenied,
          )
          this.isFed = fedMs >= 0
          this.whole = new Set(this.isFed ? whole.map(({ cell }) => cell.number) : [])
          this.readLatest()
        },
      )
    inAll(keys, surveyOf, surveyHomes)
  }

  private readLatest(): void {
    const { fixedKey, gathers } = this
    const step: Step = (source, done) => {
      const read = (): void => source.read('latest', this.filterFor(source), done)
      if (source.cell.index !== HOME_INDEX)
        return fixedKey === undefined ? read() : source.lookUp(fixedKey, (isSure) => (isSure ? done() : read()))
      if (gathers) return read()
      source.skip()
      done()
    }
    inAll([...this.keys, ...this.homes], step, () => this.readChanges())
  }

  /** The home logs come last here. They have each event before its key cell does, so no value lies beyond their heads. */
  private readChanges(): void {
    const { keys } = this
    const homes = this.gathers || this.init.goesLive ? this.homes : []
    const read: Step = (source, done) => source.read('changes', this.filterFor(source), done)
    const surveyHome: Step = (source, done) => this.surveyHome(source, undefined, done)
    const readHomes = (): void => inAll(homes, read, () => this.finish())
    inAll(keys, surveyOf, () => inAll(homes, surveyHome, () => inAll(keys, read, readHomes)))
  }

  private filterFor({ cell }: LatestSource): Filter {
    const picks = cell.index === HOME_INDEX ? !this.gathers : this.whole?.has(cell.number) === true
    return picks ? this.init.filter : this.gatheringFilter
  }

  private finish(): void {
    const { homes, keys, init } = this
    if ([...homes, ...keys].some(({ holdersAbsent }) => holdersAbsent)) init.onGap(GAPS.holdersAbsent)
    // At that bound, a home log gives up what its key cells hold.
    const isBounded = this.parts.schemas.get(init.domain)?.schema.history?.bytes !== undefined
    if (isBounded && keys.some(({ isDenied }) => isDenied) && homes.some(({ mayHaveShed }) => mayHaveShed))
      init.onGap('some latest values may be kept only behind a peer of the first release, or one at its limits')
    init.onDone(
      this.picker.takeOnly((event) => matches(init.filter, event)),
      new Map(homes.map(({ cell, heads }) => [cell.number, heads])),
    )
  }
}

const surveyOf: Step = (source, done) => source.survey(undefined, done)

function matches(filter: Filter, { data }: BatchEvent): boolean {
  return data !== undefined && filter.matches(data)
}

/** Takes a step in all the sources that can be asked, side by side. */
function inAll(sources: readonly LatestSource[], step: Step, then: () => void): void {
  let left = 1
  const done = (): void => (--left === 0 ? then() : undefined)
  for (const source of sources.filter(({ isDenied }) => !isDenied)) {
    left++
    step(source, done)
  }
  done()
}
