import type { Head, Scan } from '../wire/messages.js'

/** A scan names this many of a log's newest segments. Older ones are closed, and are read whole. */
const MAX_HEADS = 64

/** The heads that say where a log stood when a scan began. */
export function horizonOf(heads: readonly Head[]): Head[] {
  const marker = heads.findLast(({ sharding }) => sharding !== undefined)
  return heads.filter((head, at) => head.open || head === marker || at >= heads.length - MAX_HEADS)
}

/** How much of a segment that is now `length` long lies within the horizon. One that a partition has since given back lies beyond it. */
export function lengthWithin(horizon: readonly Head[], epoch: string, length: number): number {
  const isUnnamed = epoch < (horizon.at(-MAX_HEADS)?.epoch ?? '')
  return horizon.find((head) => head.epoch === epoch)?.length ?? (isUnnamed ? length : 0)
}

/** Whether a root with these lengths has all that the scan still needs. One that has just taken over may not. Markers are not needed. */
export function reachesHorizon({ heads, unread }: Scan, lengthOf: (epoch: string) => number): boolean {
  const needed = heads.filter(({ epoch, sharding }) => epoch >= (unread?.epoch ?? '') && sharding?.marker !== true)
  return needed.every(({ epoch, length }) => lengthOf(epoch) >= length)
}
