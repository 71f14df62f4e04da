import type { DeliveredEvent } from '@siftcast/multicast'
import type { SiftcastEvent } from '../api/domain.js'

const THREE_DIGITS = Array.from({ length: 1000 }, (_, number) => `${number}`.padStart(3, '0'))

/**
 * Builds each id from a shared prefix and a table of endings. Printing each sequence number would fill V8's cache of
 * number texts, which only a full collection frees.
 */
export function eventsOf(delivered: readonly DeliveredEvent[]): SiftcastEvent[] {
  let shared = { publisher: '', run: '', thousands: 0, prefix: '' }
  return delivered.map(({ publisher, run, sequence, timeMs, cursor, schemaVersion, data, json, payload }) => {
    const thousands = Math.floor(sequence / 1000)
    if (thousands !== shared.thousands || run !== shared.run || publisher !== shared.publisher)
      shared = { publisher, run, thousands, prefix: `${publisher}.${run}.${thousands === 0 ? '' : thousands}` }
    const id = `${shared.prefix}${thousands === 0 ? sequence : (THREE_DIGITS[sequence % 1000] ?? '')}`
    return { id, publisher, time: timeMs, data, json, payload, cursor, schemaVersion }
  })
}
