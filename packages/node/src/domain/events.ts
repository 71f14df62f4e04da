import type { Attachment as Reference, DeliveredEvent, SignedEvent } from '@siftcast/multicast'
import type { Attachment, SiftcastEvent } from '../api/domain.js'

export type AttachmentOpener = (publisher: string, attachment: Reference) => Attachment

const THREE_DIGITS = Array.from({ length: 1000 }, (_, number) => `${number}`.padStart(3, '0'))

/**
 * Builds each id from a shared prefix and a table of endings. Printing each sequence number would fill V8's cache of
 * number texts, which only a full collection frees.
 */
export function eventsOf(delivered: readonly DeliveredEvent[], openAttachment: AttachmentOpener): SiftcastEvent[] {
  let shared = { publisher: '', run: '', thousands: 0, prefix: '' }
  return delivered.map(
    ({ publisher, run, sequence, timeMs, cursor, schemaVersion, data, json, payload, attachment }) => {
      const thousands = Math.floor(sequence / 1000)
      if (thousands !== shared.thousands || run !== shared.run || publisher !== shared.publisher)
        shared = { publisher, run, thousands, prefix: `${publisher}.${run}.${thousands === 0 ? '' : thousands}` }
      const id = `${shared.prefix}${thousands === 0 ? sequence : (THREE_DIGITS[sequence % 1000] ?? '')}`
      const event = { id, publisher, time: timeMs, data, json, payload, cursor, schemaVersion }
      return attachment === undefined ? event : { ...event, attachment: openAttachment(publisher, attachment) }
    },
  )
}

/** A request or a reply, which is in no log and so has no cursor. */
export function eventOf({ run, sequence, timeMs, ...event }: SignedEvent): SiftcastEvent {
  return { id: `${event.publisher}.${run}.${sequence}`, time: timeMs, ...event }
}
