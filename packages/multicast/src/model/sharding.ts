import { hashText, HOME_CELLS } from '@siftcast/schema'

/**
 * How a home cell's publishers are spread over its shards. Each segment of the cell and of its shards names the one under
 * which it began, and a publisher's batches under one generation all come before those under the next.
 */
export interface Sharding {
  generation: number
  /** With none, publishers use the home cell itself. */
  shards: number
  /** The most shards that the cell has ever had. */
  widest: number
  /** No shard has a recent entry, so a subscription that begins now need follow none. */
  dormant: boolean
  /** Below so many events a second, the shards merge. */
  mergeBelow: number
  /** This segment proclaims the generation. It has one position, and no entry. */
  marker: boolean
}

/** That of a cell which has never split. */
export const WHOLE: Readonly<Sharding> = {
  generation: 0,
  shards: 0,
  widest: 0,
  dormant: true,
  mergeBelow: 0,
  marker: false,
}

/** The newest that these segments or heads name. */
export function shardingOf(segments: readonly { sharding?: Sharding | undefined }[]): Sharding {
  let newest = WHOLE
  for (const { sharding } of segments) if (sharding !== undefined) newest = newerOf(newest, sharding)
  return newest
}

/**
 * For segments in the order of their epochs. One that names none is from before the first split, or was begun by a root that
 * had yet to learn of those before it. Clocks can put any of them out of turn, so it never gets more than a later one names.
 */
export function generationsOf(segments: readonly { sharding?: Sharding | undefined }[]): number[] {
  const named = segments.flatMap(({ sharding }) => sharding?.generation ?? [])
  let earlier = 0
  return segments.map(({ sharding }) => {
    if (sharding !== undefined) earlier++
    if (sharding !== undefined || earlier === 0) return sharding?.generation ?? 0
    const ceiling = Math.min(...named.slice(earlier))
    return Math.max(0, ...named.slice(0, earlier).filter((generation) => generation <= ceiling))
  })
}

export function newerOf(one: Sharding, other: Sharding): Sharding {
  const newer = other.generation >= one.generation ? other : one
  const widest = Math.max(one.widest, other.widest)
  return newer.widest === widest && !newer.marker ? newer : { ...newer, widest, marker: false }
}

/** From 1 up, by the next bits of the hash that chose the home cell. The home cell itself is 0. Wire format. */
export function shardFor(publisher: string, { shards }: Sharding): number {
  return shards === 0 ? 0 : 1 + (Math.floor(hashText(publisher) / HOME_CELLS) % shards)
}
