import { HOME_CELLS } from '@siftcast/schema'
import type { CellPosition } from '../format/generated/siftcast.js'
import { homeCells, shardOf } from '../model/cell.js'
import { shardingOf } from '../model/sharding.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Head } from '../wire/messages.js'
import { Cursor, type Mark } from './cursor.js'
import { Generations } from './generations.js'
import { Reader, type ReaderOwner } from './reader.js'
import type { Terms } from './terms.js'

/** Where a feed begins. Logs go by their numbers. */
export interface Start {
  readonly cursors: ReadonlyMap<number, Cursor>
  /** Per home cell, the newest that may be read at once. */
  readonly generations: readonly number[]
  /** A log with no cursor is read from where it stands. Otherwise it is read whole, and the entries' ages tell what is owed. */
  readonly isFresh: boolean
}

export const FRESH: Start = { cursors: new Map(), generations: [], isFresh: true }

export function startAt(cells: readonly CellPosition[], terms: Terms): Start {
  return {
    cursors: new Map(cells.map((cell) => [cell.number, Cursor.resume(cell)])),
    generations: Array.from(
      { length: HOME_CELLS },
      (_, home) => cells.find(({ number }) => number === home)?.generation ?? 0,
    ),
    isFresh: terms.sinceMs === undefined && !terms.isResumed,
  }
}

export interface ReadersParts {
  context: Context
  requests: Requests
}

/** A feed's readers: one in each home log, and one in each shard that may have something for it. */
export class Readers {
  /** By the number of their log. */
  readonly all: Reader[] = []
  /** Nobody is owed anything yet. */
  isFresh: boolean
  /** Only of the home cells that have split. */
  private readonly generations: (Generations | undefined)[] = []

  constructor(
    private readonly parts: ReadersParts,
    private readonly owner: ReaderOwner,
    private readonly domain: string,
    private readonly start: Start,
  ) {
    this.isFresh = start.isFresh
    this.openUpTo(Math.floor(Math.max(0, ...start.cursors.keys()) / HOME_CELLS))
  }

  /** How many shards of each home cell it reads. */
  get shards(): number {
    return this.all.length / HOME_CELLS - 1
  }

  /** For a feed that goes on from here. */
  copy(): Start {
    return {
      cursors: new Map(this.all.flatMap(({ cell, cursor }) => (cursor ? [[cell.number, cursor.copy()]] : []))),
      generations: homeCells(this.domain).map(({ number }) => this.passedIn(number)),
      isFresh: this.isFresh,
    }
  }

  positionOf({ cell, cursor }: Reader): CellPosition | undefined {
    const generation = shardOf(cell) === 0 ? this.passedIn(cell.number) : 0
    const { number } = cell
    return cursor && { number, ...cursor.snapshot(this.parts.context.nowMs), generation: generation || undefined }
  }

  /** Once opened, a shard is read for good: after a partition it may bring events that no marker foretold. */
  onHeads(log: number, heads: Head[]): void {
    const home = log % HOME_CELLS
    const reader = this.all[log]
    const { generation } = shardingOf(heads)
    if (generation > 0)
      this.generations[home] ??= this.generationsOf(
        home,
        log === home && !reader?.cursor ? generation : this.passedIn(home),
      )
    this.generations[home]?.learn(heads, reader?.cursor, log === home)
    this.openUpTo(this.generations[home]?.shardsToRead ?? 0)
    reader?.onHeads(heads)
  }

  mayRead({ cell }: Reader, mark: Mark): boolean {
    return this.generations[cell.number % HOME_CELLS]?.allows(mark) !== false
  }

  onAdvanced({ cell }: Reader): void {
    this.generations[cell.number % HOME_CELLS]?.onAdvanced()
  }

  close(): void {
    for (const part of [...this.all, ...this.generations]) part?.close()
  }

  private passedIn(home: number): number {
    return this.generations[home]?.passed ?? this.start.generations[home] ?? 0
  }

  private generationsOf(home: number, beganAt: number): Generations {
    const readers = (): Reader[] => this.all.filter(({ cell }) => cell.number % HOME_CELLS === home)
    return new Generations(
      this.parts.context,
      { readers, onPassed: (reader) => this.owner.onAdvanced(reader) },
      beganAt,
    )
  }

  private openUpTo(shards: number): void {
    const { context, requests } = this.parts
    const { cursors } = this.start
    for (let shard = this.shards + 1; shard <= shards; shard++) {
      for (const cell of homeCells(this.domain, shard)) {
        const cursor = cursors.get(cell.number) ?? (this.isFresh ? undefined : Cursor.resume({ cursors: [] }))
        this.all.push(new Reader(context, requests, this.owner, cell, cursor))
      }
    }
  }
}
