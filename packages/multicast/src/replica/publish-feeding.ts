import type { EntryPlace } from '../log/resends.js'
import type { Batch } from '../model/batch.js'
import type { Answer } from '../wire/messages.js'
import type { KeyFeeder } from './key-feeder.js'
import { Feeding } from './key-lane.js'

/** What one `publish` at a home root needs of the key cells. Each step gives true to go on, undefined to wait, or a refusal. */
export class PublishFeeding {
  private feeder: KeyFeeder | undefined
  private trial: Feeding | undefined
  private feeding: Feeding | undefined

  constructor(
    private readonly batch: Batch,
    private readonly presentFeeder: () => KeyFeeder | undefined,
  ) {}

  /** Before the append, so that a removal which is refused has no effect. */
  verdict(): Answer | true | undefined {
    const feeder = this.follow()
    if (feeder === undefined || !this.batch.removes) return true
    return this.outcomeOf((this.trial ??= feeder.tryWays(this.batch)))
  }

  reserve(entry: EntryPlace): void {
    if (this.feeding !== undefined) this.feeding.isAbandoned = true
    this.feeding = this.follow()?.reserve(entry)
  }

  /** Once the home log's holders have the entry. A resend is fed too: back-filling may have ranked it by its time. */
  feed({ appendedMs, timeMs }: EntryPlace): Answer | true | undefined {
    const feeder = this.follow()
    // An outbox's resend has a new time, with which it would win over all that came since.
    if (feeder === undefined || timeMs !== this.batch.header.timeMs) return true
    const feeding = (this.feeding ??= new Feeding())
    if (feeding.awaited === undefined) {
      feeder.feed(feeding, this.batch, appendedMs, true)
      if (feeding.isOver) feeder.settle()
    }
    return this.outcomeOf(feeding)
  }

  abandon(): void {
    for (const feeding of [this.trial, this.feeding]) if (feeding !== undefined) feeding.isAbandoned = true
  }

  /** It starts over if the domain's `latestBy` has changed. */
  private follow(): KeyFeeder | undefined {
    const feeder = this.presentFeeder()
    if (feeder !== this.feeder) this.trial = this.feeding = undefined
    return (this.feeder = feeder)
  }

  /** Behind the first release, values are acknowledged unfed, as they are there. It would not honour a removal. */
  private outcomeOf({ isOver, obstacle }: Feeding): Answer | true | undefined {
    if (!isOver) return undefined
    if (obstacle === undefined || (obstacle.isFirstRelease && !this.batch.removes)) return true
    return { type: 'refused', reason: obstacle.reason }
  }
}
