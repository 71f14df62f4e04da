import { obtain } from '@siftcast/schema'
import { MQTT_LIMITS } from './limits.js'
import type { Message } from './message.js'
import type { Outgoing } from './output.js'
import type { Qos } from './packets.js'

const MAX_PACKET_ID = 65_535

/** The next message for a client. */
export interface Offer {
  message: Message
  qos: Qos
  isRetained: boolean
  /** The client has it: at QoS 0 once it is sent, and else once it says so. */
  onDone: (() => void) | undefined
}

/** A QoS 1 or 2 message whose packet id is in use. Once it is released, only the id is left to be given back. */
export interface StoredFlight {
  packetId: number
  event: string
  qos: 1 | 2
  isReleased: boolean
}

type Flight = StoredFlight & Pick<Offer, 'onDone'>

/** The packet ids of one session's messages to its client. */
export class Flights {
  private readonly byPacketId = new Map<number, Flight>()
  /** Those of an earlier connection, by event, until they have been read from the network again. */
  private readonly earlier = new Map<string, Flight[]>()
  private earlierCount = 0
  private lastPacketId = 0

  constructor(stored: readonly StoredFlight[]) {
    for (const each of stored) {
      const flight = { ...each, onDone: undefined }
      this.byPacketId.set(flight.packetId, flight)
      this.lastPacketId = flight.packetId
      if (flight.isReleased) continue
      obtain(this.earlier, flight.event, () => []).push(flight)
      this.earlierCount++
    }
  }

  get hasRoom(): boolean {
    const { size } = this.byPacketId
    return size - this.earlierCount < MQTT_LIMITS.window && size < MAX_PACKET_ID
  }

  get hasEarlier(): boolean {
    return this.earlierCount > 0
  }

  begin({ message, qos, isRetained, onDone }: Offer): Outgoing {
    const repeated = this.hasEarlier ? this.earlier.get(message.id)?.shift() : undefined
    if (repeated !== undefined) {
      this.earlierCount--
      repeated.onDone = onDone
      return { message, qos: repeated.qos, packetId: repeated.packetId, isRetained, isRepeat: true }
    }
    if (qos === 0) {
      onDone?.()
      return { message, qos, packetId: 0, isRetained, isRepeat: false }
    }
    do this.lastPacketId = (this.lastPacketId % MAX_PACKET_ID) + 1
    while (this.byPacketId.has(this.lastPacketId))
    const packetId = this.lastPacketId
    this.byPacketId.set(packetId, { packetId, event: message.id, qos, isReleased: false, onDone })
    return { message, qos, packetId, isRetained, isRepeat: false }
  }

  /** Says whether the answer fits the flight. */
  answer(type: 'puback' | 'pubrec' | 'pubcomp', packetId: number): boolean {
    const flight = this.byPacketId.get(packetId)
    if (flight?.qos !== (type === 'puback' ? 1 : 2) || this.earlier.get(flight.event)?.includes(flight)) return false
    if (type === 'pubcomp' && !flight.isReleased) return false
    if (!flight.isReleased) flight.onDone?.()
    if (type === 'pubrec') flight.isReleased = true
    else this.byPacketId.delete(packetId)
    return true
  }

  /** For those that no subscription brings again. Gives the packet ids that the client must be told to release. */
  giveUpEarlier(): number[] {
    const flights = [...this.earlier.values()].flat()
    this.earlier.clear()
    this.earlierCount = 0
    for (const flight of flights) {
      if (flight.qos === 2) flight.isReleased = true
      else this.byPacketId.delete(flight.packetId)
    }
    return flights.filter(({ isReleased }) => isReleased).map(({ packetId }) => packetId)
  }

  stored(): StoredFlight[] {
    return Array.from(this.byPacketId.values(), ({ packetId, event, qos, isReleased }) => ({
      packetId,
      event,
      qos,
      isReleased,
    }))
  }
}
