import { keyOfNewEvent } from '@siftcast/multicast'
import { hash } from 'node:crypto'
import type { SiftcastEvent, ViewChange } from '../../api/domain.js'
import { quote } from '../../base/input-errors.js'
import { envelopeOf } from '../../output/event-writer.js'
import type { Reading } from '../exchange.js'
import { HttpError } from '../failure.js'
import type { Audience } from '../gateway/audience.js'
import { serveHistory } from '../gateway/history.js'
import { serveEvents } from '../gateway/streams.js'
import { serveView } from '../gateway/views.js'
import type { KnownDomains } from './known-domains.js'

/** As the gateway's route of that name, but each event has its cursor, and each change of a view its key. */
export async function serveReading(
  { audience, known }: { audience: Audience; known: KnownDomains },
  reading: Reading,
  name: string,
  route: string,
): Promise<void> {
  const domain = await known.open(name, reading.signal)
  const needsHistory = route !== 'events' || reading.query.has('since') || reading.query.has('latest')
  // The gateway would advise giving it a history.
  if (needsHistory && known.isUnknown(name))
    throw new HttpError('ERR_NO_HISTORY', `nothing is known of the domain ${quote(name)}; check its name`)
  if (route === 'history') return serveHistory(audience, reading, name)
  const dataOf = (event: SiftcastEvent): string => `data: ${envelopeOf(event, true)}\n\n`
  if (route === 'events') {
    return serveEvents(audience, reading, name, (event) => {
      known.confirm(name)
      return dataOf(event)
    })
  }
  return serveView(audience, reading, name, ({ type, event }: ViewChange) => {
    const { json, data } = event
    const key = keyOfNewEvent(domain.schema?.history?.latestBy ?? [], { json, data }) ?? event.id
    return `event: ${type}\nkey: ${hash('sha256', key, 'base64url')}\n${dataOf(event)}`
  })
}
