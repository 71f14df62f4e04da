import { isBookmark } from '@siftcast/multicast'
import { LIMITS, obtain } from '@siftcast/schema'
import * as v from 'valibot'
import type { SiftcastEvent } from '../api/domain.js'
import type { StoredFlight } from './flights.js'
import type { Qos } from './packets.js'
import type { Standing } from './progress.js'
import type { StoredReceipts } from './receipts.js'

export interface StoredSubscription {
  filter: string
  qos: Qos
  sinceMs?: number | undefined
  retainedFrom?: string | undefined
}

export interface StoredSession extends Standing {
  subscriptions: StoredSubscription[]
  flights: StoredFlight[]
  /** Set once the connection has published at QoS 2, or while packet ids are in use. */
  receipts?: StoredReceipts | undefined
}

/** What the network keeps of a client. docs/mqtt.md has its stored form. */
export interface SessionRecord {
  /** Set while a peer serves the client, and has more to write. */
  connection?: string | undefined
  session?: StoredSession | undefined
}

const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const packetId = v.pipe(whole, v.minValue(1), v.maxValue(65_535))

const RECORD = v.object({
  connection: v.optional(v.string()),
  session: v.optional(
    v.object({
      subscriptions: v.array(
        v.object({
          filter: v.string(),
          qos: v.picklist([0, 1, 2]),
          sinceMs: v.optional(whole),
          retainedFrom: v.optional(v.string()),
        }),
      ),
      done: v.record(v.string(), v.array(whole)),
      flights: v.array(v.object({ packetId, event: v.string(), qos: v.picklist([1, 2]), isReleased: v.boolean() })),
      receipts: v.optional(v.object({ packetIds: v.array(packetId), upTo: whole })),
    }),
  ),
})

/** An id ends in a number, and those of one publisher share the rest. */
function byPrefix(ids: readonly string[]): Record<string, number[]> {
  const numbers = new Map<string, number[]>()
  for (const id of ids) {
    const dot = id.lastIndexOf('.')
    obtain(numbers, id.slice(0, dot), () => []).push(Number(id.slice(dot + 1)))
  }
  return Object.fromEntries(numbers)
}

export function writeRecord(
  client: string,
  { connection, session }: SessionRecord,
): { json: string; payload: Uint8Array | undefined } {
  if (session === undefined) return { json: JSON.stringify({ client, connection }), payload: undefined }
  const { position, done, ...rest } = session
  const textWith = (ids: readonly string[]): string =>
    JSON.stringify({ client, connection, session: { ...rest, done: byPrefix(ids) } })
  const json = textWith(done)
  // Without the ids, some messages are repeated and none is lost.
  const fits = Buffer.byteLength(json) + position.length <= LIMITS.eventBytes
  return { json: fits ? json : textWith([]), payload: position }
}

/** Undefined if something other than a gateway wrote it. */
export function readRecord({ data, payload }: SiftcastEvent): SessionRecord | undefined {
  const { success, output } = v.safeParse(RECORD, data)
  if (!success) return undefined
  const { connection, session } = output
  if (session === undefined) return { connection }
  if (payload === undefined || !isBookmark(payload)) return undefined
  const done = Object.entries(session.done).flatMap(([prefix, numbers]) => numbers.map((each) => `${prefix}.${each}`))
  return { connection, session: { ...session, done, position: payload } }
}
