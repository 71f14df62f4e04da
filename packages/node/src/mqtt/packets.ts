import { isUtf8 } from 'node:buffer'
import mqttPacket, { type Packet } from 'mqtt-packet'
import { messageOf, quote } from '../base/input-errors.js'

export type Qos = 0 | 1 | 2

/** A message on its way from a client, as a PUBLISH or a will. */
export interface Publication {
  topic: string
  payload: Buffer
  qos: Qos
  retain: boolean
}

export interface Connect {
  type: 'connect'
  clientId: string
  isClean: boolean
  keepAliveSeconds: number
  password: Buffer | undefined
  will: Publication | undefined
}

export type Acknowledgement = 'puback' | 'pubrec' | 'pubrel' | 'pubcomp'

export type ClientPacket =
  | Connect
  | { type: 'otherVersion'; level: number }
  | ({ type: 'publish'; packetId: number } & Publication)
  | { type: Acknowledgement; packetId: number }
  | { type: 'subscribe'; packetId: number; requests: { text: string; qos: Qos }[] }
  | { type: 'unsubscribe'; packetId: number; texts: string[] }
  | { type: 'pingreq' }
  | { type: 'disconnect' }

/** One whole packet within `bytes`. Its fixed header is from `start` to `body`. */
export interface Frame {
  bytes: Buffer
  start: number
  body: number
  end: number
}

/** The client broke the protocol or met a limit, and its connection is closed. */
export class ClientFault extends Error {}

export const CONNACK = { accepted: 0, badVersion: 1, badIdentifier: 2, unavailable: 3, notAuthorised: 5 } as const
export const SUBSCRIPTION_FAILED = 0x80
export const CONNECT_BYTE = 0x10

const LEVEL = 4
const PUBLISH_TYPE = 3
const FIRST_BYTES = { puback: 0x40, pubrec: 0x50, pubrel: 0x62, pubcomp: 0x70, unsuback: 0xb0 } as const
const ACKNOWLEDGEMENTS = new Map<number, Acknowledgement>(
  (['puback', 'pubrec', 'pubrel', 'pubcomp'] as const).map((type) => [FIRST_BYTES[type], type]),
)

// Its table of all 65,536 packet ids takes megabytes, and only speeds up packets that are written here.
mqttPacket.writeToStream.cacheNumbers = false

export const PINGRESP = mqttPacket.generate({ cmd: 'pingresp' })

/** PUBLISH and its acknowledgements are read here, since mqtt-packet would take longer than the rest of their way. */
export function readPacket(frame: Frame): ClientPacket {
  const { bytes, start, body, end } = frame
  const first = bytes[start] ?? 0
  if (first >> 4 === PUBLISH_TYPE) return readPublish(frame, first)
  const type = ACKNOWLEDGEMENTS.get(first)
  if (type !== undefined && end - body === 2) return { type, packetId: bytes.readUInt16BE(body) }
  const level = first === CONNECT_BYTE ? levelIn(bytes.subarray(body, end)) : LEVEL
  // What follows the level may have another form.
  if (level !== LEVEL) return { type: 'otherVersion', level }
  const whole = bytes.subarray(start, end)
  return checked(parse(whole), whole)
}

export function isTopicName(topic: string): boolean {
  return topic !== '' && !/[+#\0]/.test(topic)
}

function checkTopic(topic: string): string {
  if (isTopicName(topic)) return topic
  throw new ClientFault(`a topic name must not be empty, or have +, # or U+0000, as ${quote(topic)} does`)
}

function checkQos(qos: number): Qos {
  if (qos === 0 || qos === 1 || qos === 2) return qos
  throw new ClientFault(`there is no QoS ${qos}`)
}

function checkPacketId(packetId: number | undefined): number {
  if (packetId !== undefined && packetId > 0) return packetId
  throw new ClientFault('a packet identifier is missing or 0')
}

function readPublish({ bytes, body, end }: Frame, first: number): ClientPacket {
  const qos = checkQos((first >> 1) & 3)
  const topicEnd = body + 2 + (end - body < 2 ? 0 : bytes.readUInt16BE(body))
  const payloadStart = topicEnd + (qos === 0 ? 0 : 2)
  if (payloadStart > end) throw new ClientFault('a PUBLISH ends within its header')
  const topic = bytes.toString('utf8', body + 2, topicEnd)
  if (topic.includes('\ufffd') && !isUtf8(bytes.subarray(body + 2, topicEnd)))
    throw new ClientFault(`the topic ${quote(topic)} is not UTF-8`)
  return {
    type: 'publish',
    topic: checkTopic(topic),
    qos,
    retain: (first & 1) === 1,
    packetId: qos === 0 ? 0 : checkPacketId(bytes.readUInt16BE(topicEnd)),
    payload: bytes.subarray(payloadStart, end),
  }
}

function levelIn(body: Buffer): number {
  const nameEnd = 2 + (body[1] ?? 0)
  const name = body.toString('latin1', 2, nameEnd)
  const level = body[nameEnd]
  if (level !== undefined && (name === 'MQTT' || (name === 'MQIsdp' && level !== LEVEL))) return level
  throw new ClientFault(`the protocol is ${quote(name)}, not MQTT`)
}

function parse(whole: Buffer): Packet {
  let result: unknown = 'it is cut short'
  let packet: Packet | undefined
  try {
    const parser = mqttPacket.parser()
    parser.on('packet', (parsed) => (packet = parsed)).on('error', (error: unknown) => (result = error))
    parser.parse(whole)
  } catch (error) {
    result = error
  }
  if (packet === undefined) throw new ClientFault(`a packet is malformed: ${messageOf(result)}`)
  return packet
}

/** The rules that mqtt-packet leaves to its user. */
function checked(packet: Packet, whole: Buffer): ClientPacket {
  // It puts U+FFFD in the place of bytes that are not UTF-8.
  const text = (value: string): string => {
    if (!value.includes('\0') && (!value.includes('\ufffd') || whole.includes(value))) return value
    throw new ClientFault(`the text ${quote(value)} is not UTF-8, or has U+0000`)
  }
  const some = <Item>(items: Item[]): Item[] => {
    if (items.length > 0) return items
    throw new ClientFault(`a ${packet.cmd.toUpperCase()} has no topic filter`)
  }
  switch (packet.cmd) {
    case 'connect': {
      const { clientId, clean = true, keepalive = 0, username, password, will } = packet
      if (username !== undefined) text(username)
      else if (password !== undefined) throw new ClientFault('a password needs a user name, which may be any')
      return {
        type: 'connect',
        clientId: text(clientId),
        isClean: clean,
        keepAliveSeconds: keepalive,
        password,
        will: will && {
          topic: checkTopic(text(will.topic)),
          // Copied, since it is kept for long.
          payload: Buffer.from(will.payload),
          qos: checkQos(will.qos ?? 0),
          retain: will.retain === true,
        },
      }
    }
    case 'subscribe': {
      const requests = some(packet.subscriptions).map(({ topic, qos }) => ({ text: text(topic), qos }))
      return { type: 'subscribe', packetId: checkPacketId(packet.messageId), requests }
    }
    case 'unsubscribe': {
      const texts = some(packet.unsubscriptions).map(text)
      return { type: 'unsubscribe', packetId: checkPacketId(packet.messageId), texts }
    }
    case 'pingreq':
    case 'disconnect':
      if (packet.length === 0) return { type: packet.cmd }
      break
    default:
  }
  throw new ClientFault(`this ${packet.cmd.toUpperCase()} is malformed, or not for a client to send`)
}

export function connack(returnCode: number, sessionPresent = false): Buffer {
  return mqttPacket.generate({ cmd: 'connack', returnCode, sessionPresent })
}

export function suback(packetId: number, granted: number[]): Buffer {
  return mqttPacket.generate({ cmd: 'suback', messageId: packetId, granted })
}

export const ACKNOWLEDGEMENT_BYTES = 4

/** This and `writePublishHeader` give the offset after what they wrote. */
export function writeAcknowledgement(
  into: Buffer,
  at: number,
  type: keyof typeof FIRST_BYTES,
  packetId: number,
): number {
  into[at] = FIRST_BYTES[type]
  into[at + 1] = 2
  return into.writeUInt16BE(packetId, at + 2)
}

export interface PublishHeader {
  qos: Qos
  packetId: number
  isRetained: boolean
  isRepeat: boolean
}

/** Its type, up to four bytes of length, the topic's length and the packet id. */
export const PUBLISH_HEADER_BYTES = 9

export function writePublishHeader(
  into: Buffer,
  at: number,
  { qos, packetId, isRetained, isRepeat }: PublishHeader,
  topic: Uint8Array,
  payloadBytes: number,
): number {
  into[at++] = (PUBLISH_TYPE << 4) | (isRepeat ? 8 : 0) | (qos << 1) | (isRetained ? 1 : 0)
  let length = 2 + topic.length + (qos === 0 ? 0 : 2) + payloadBytes
  for (; length > 127; length >>= 7) into[at++] = (length & 127) | 128
  into[at++] = length
  into.set(topic, into.writeUInt16BE(topic.length, at))
  at += 2 + topic.length
  return qos === 0 ? at : into.writeUInt16BE(packetId, at)
}
