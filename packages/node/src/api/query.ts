import type { JsonObject } from '@siftcast/schema'
import type { Disposal } from './disposal.js'
import type { AbortOptions, Gap } from './domain.js'

export interface QueryOptions extends AbortOptions {
  /** Begins with the stored events that were published from this time on. It is given as for `fetch`. */
  since?: Date | number | string | undefined
  /** Ends the query with the events that were published before this time. */
  until?: Date | number | string | undefined
  /** The attribute that holds each event's time for windows and sequences, in place of `event.time`. */
  time?: string | undefined
  /**
   * How long a result waits for events that come out of order.
   * @default 10_000
   */
  latenessMs?: number | undefined
  /** Called when an input may have missed events. Without it, the iterator throws a `GapError`. */
  onGap?: ((gap: Gap) => void) | undefined
}

/** The results of a running query. Read it with one `for await` loop. Leaving the loop closes it, and so does `await using`. */
export interface Query extends AsyncIterable<JsonObject>, Disposal {
  /** Once this resolves, every event published from then on counts. If it rejects, so does the loop. */
  readonly ready: Promise<void>
  /** Ends the loop. Results that are not final yet are dropped. */
  close(options?: AbortOptions): Promise<void>
}
