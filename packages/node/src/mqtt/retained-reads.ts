import { filter } from '@siftcast/schema'
import type { Gap, SiftcastEvent } from '../api/domain.js'
import type { BulkDomain } from '../api/internal.js'
import { Limiter } from '../base/waiting.js'
import type { Subscription } from './subscription.js'
import { filterOfParts, filterOfTopic } from './topic-filter.js'

const READS_AT_ONCE = 8
const CLIENTS_PER_READ = 64

/** In the order of their topics. */
type Found = [topic: string, event: SiftcastEvent][]

interface Read {
  parts: Set<string>
  onGaps: ((reason: string) => void)[]
  found: Promise<Found>
}

/** Conditions are left to the gateway, which has warned of their mistakes already. */
function partOf({ pattern, retainedFrom }: Subscription): string {
  return retainedFrom ? `${filterOfTopic(pattern)} AND ${filter`topic >= ${retainedFrom}`}` : filterOfTopic(pattern)
}

/** Fetches retained messages. All but a single topic has the holders go through them all, so such clients share a fetch. */
export class RetainedReads {
  private readonly limiter = new Limiter(READS_AT_ONCE)
  /** It has yet to begin, so it will show what is held by now. */
  private shared: Read | undefined

  constructor(private readonly domain: BulkDomain) {}

  /** It may give those of other subscriptions too. */
  read(subscriptions: readonly Subscription[], onGap: (reason: string) => void): Promise<Found> {
    const isOneTopic = subscriptions.length === 1 && !/[+#]/.test(subscriptions[0]?.pattern ?? '')
    const read = isOneTopic ? this.queue() : (this.shared ??= this.queue())
    for (const subscription of subscriptions) read.parts.add(partOf(subscription))
    if (read.onGaps.push(onGap) === CLIENTS_PER_READ) this.shared = undefined
    return read.found
  }

  private queue(): Read {
    const run = async (): Promise<Found> => {
      await new Promise(setImmediate)
      if (this.shared === read) this.shared = undefined
      return this.fetch(read)
    }
    const read: Read = { parts: new Set(), onGaps: [], found: this.limiter.run(run) }
    return read
  }

  private async fetch({ parts, onGaps }: Read): Promise<Found> {
    const onGap = ({ reason }: Gap): void => onGaps.forEach((tell) => tell(reason))
    const found: Found = []
    for await (const event of await this.domain.openFetch(filterOfParts([...parts]), { latest: true, onGap }))
      if (typeof event.data.topic === 'string') found.push([event.data.topic, event])
    return found.sort(([a], [b]) => (a < b ? -1 : 1))
  }
}
