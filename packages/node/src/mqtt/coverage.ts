import { obtain } from '@siftcast/schema'
import { filterOfTopic, type TopicFilter } from './topic-filter.js'

/** Each change has all of them parsed anew, and each event is tried on them. */
const MAX_PARTS = 128
/** How many levels of its topic a filter keeps, in ever wider steps. */
const DEPTHS = [Infinity, 3, 2, 1]

function partAt(depth: number, { pattern, filter }: TopicFilter): string {
  if (depth === Infinity) return filter
  const levels = pattern.split('/', depth + 1)
  return filterOfTopic(levels.length > depth ? `${levels.slice(0, depth).join('/')}/#` : pattern)
}

/** A few filters that match all that very many topic filters do. Most new ones change nothing, so they need no round trip. */
export class Coverage {
  private readonly counts = new Map<number, Map<string, number>>()

  count(topicFilter: TopicFilter, change: 1 | -1): void {
    for (const depth of DEPTHS) {
      const counts = obtain(this.counts, depth, () => new Map<string, number>())
      const part = partAt(depth, topicFilter)
      const count = (counts.get(part) ?? 0) + change
      if (count === 0) counts.delete(part)
      else counts.set(part, count)
    }
  }

  parts(): string[] {
    const narrowest = [...this.counts.values()].find(({ size }) => size <= MAX_PARTS)
    return narrowest === undefined && this.counts.size > 0 ? ['TRUE'] : [...(narrowest?.keys() ?? [])]
  }
}
