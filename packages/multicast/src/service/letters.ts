import { formatDuration, LIMITS } from '@siftcast/schema'
import { Batch, type BatchHeader, type Purpose } from '../model/batch.js'
import type { NewEvent } from '../model/event.js'
import type { GroupCall } from '../model/group.js'
import { mayPublish, strangerTo, type KnownSchemas } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { SignedEvent } from '../runtime/effects.js'

type Subject = Pick<BatchHeader, 'domain' | 'schemaVersion' | 'inReplyTo' | 'failed'>

/** Signs all that is no published event, such as a request. Each is a batch of one event, in a run that no published event has. */
export class Letters {
  private run: string | undefined
  private nextSequence = 0

  constructor(private readonly context: Context) {}

  sign(purpose: Exclude<Purpose, 'batch'>, subject: Subject, event: NewEvent): Batch {
    const { context } = this
    const id = { publisher: context.signer, run: (this.run ??= context.draw()), first: this.nextSequence++ }
    const fields = { ...subject, ...id, timeMs: Math.floor(context.wallMs), indices: [] }
    return Batch.sign(context.cryptography, fields, [event], purpose)
  }

  signCall(domain: string, call: GroupCall): Batch {
    return this.sign('group call', { domain, schemaVersion: 0 }, { json: JSON.stringify(call), data: {} })
  }
}

/** Why a request, or a call on a group, is not to be acted on. */
export function refusalOfLetter(context: Context, schemas: KnownSchemas, { header }: Batch): string | undefined {
  const { domain, publisher, timeMs } = header
  if (Math.abs(timeMs - context.wallMs) > LIMITS.clockSkewMs)
    return `the clocks of this peer and ${context.peer} differ by more than the limit of ${formatDuration(LIMITS.clockSkewMs)}; set both right`
  if (mayPublish(domain, schemas.get(domain), publisher)) return undefined
  context.counters.unauthorised++
  return strangerTo(domain, publisher)
}

export function idOf({ source, header }: Batch): string {
  return `${source}/${header.first}`
}

/** Undefined if what was signed is no event. */
export function eventIn({ header, events: [event] }: Batch): SignedEvent | undefined {
  const data = event?.takeData()
  if (event === undefined || data === undefined) return undefined
  const { publisher, run, first: sequence, timeMs } = header
  const schemaVersion = header.schemaVersion || undefined
  return { publisher, run, sequence, timeMs, schemaVersion, json: event.json, data, payload: event.copyPayload() }
}
