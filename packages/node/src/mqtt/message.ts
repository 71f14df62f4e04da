import { isUtf8 } from 'node:buffer'
import { endOfValue, findMember } from '@siftcast/schema'
import type { SiftcastEvent } from '../api/domain.js'
import { isTopicName, type Publication, type Qos } from './packets.js'

/** That of an event with no `qos`, which says that it is held. */
const USUAL_QOS = 1
const MAX_TOPIC_BYTES = 65_535
/** What a waiting message costs beside its bytes. */
const OVERHEAD_BYTES = 384
/** The bytes that JSON text can begin with. To rule out other text by them saves an exception for each message. */
const JSON_STARTS = new Set(Buffer.from('{["-0123456789tfn \t\r\n'))
const EMPTY = new Uint8Array()

/** An event as MQTT clients get it. All the clients that wait for it share it. */
export interface Message {
  readonly id: string
  readonly topic: string
  readonly topicBytes: Uint8Array
  readonly payload: Uint8Array
  readonly qos: Qos
  readonly time: number
  /** By `performance.now`. */
  readonly expiresMs: number | undefined
  readonly weight: number
  /** How many clients wait for it. */
  holders: number
}

/** The payload's own text, which keeps every digit, if that is JSON. */
export function valueIn(payload: Buffer): string | undefined {
  if (!JSON_STARTS.has(payload[0] ?? 0)) return undefined
  const text = payload.toString()
  if (text.includes('\ufffd') && !isUtf8(payload)) return undefined
  try {
    JSON.parse(text)
    return text
  } catch {
    return undefined
  }
}

/** The JSON of a message's event. `receipt` is for `Receipts`. */
export function eventOf({ topic, qos }: Publication, value: string | undefined, receipt?: string): string {
  let json = `{"topic":${JSON.stringify(topic)}`
  if (value !== undefined) json += `,"value":${value}`
  if (qos !== USUAL_QOS) json += `,"qos":${qos}`
  return receipt === undefined ? `${json}}` : `${json},"receipt":"${receipt}"}`
}

/** Neighbouring events mostly have one topic. */
let last = { topic: '', bytes: EMPTY as Uint8Array | undefined }

function bytesOfTopic(topic: string): Uint8Array | undefined {
  if (topic === last.topic && topic !== '') return last.bytes
  const bytes = Buffer.from(topic)
  last = { topic, bytes: isTopicName(topic) && bytes.length <= MAX_TOPIC_BYTES ? bytes : undefined }
  return last.bytes
}

function payloadOf({ payload, json, data }: SiftcastEvent): Uint8Array {
  if (payload !== undefined || data.value === undefined) return payload ?? EMPTY
  const start = findMember(json, json.indexOf('{'), 'value')
  return Buffer.from(json.slice(start, endOfValue(json, start)).trimEnd())
}

/** Undefined for a native event whose topic MQTT cannot carry. */
export function messageIn(event: SiftcastEvent, expiresMs?: number): Message | undefined {
  const { topic, qos } = event.data
  if (typeof topic !== 'string') return undefined
  const topicBytes = bytesOfTopic(topic)
  if (topicBytes === undefined) return undefined
  const payload = payloadOf(event)
  return {
    id: event.id,
    topic,
    topicBytes,
    payload,
    qos: qos === 0 || qos === 2 ? qos : USUAL_QOS,
    time: event.time,
    expiresMs,
    weight: OVERHEAD_BYTES + 2 * topicBytes.length + payload.length,
    holders: 0,
  }
}

export function lowerQos(one: Qos, other: Qos): Qos {
  return one < other ? one : other
}
