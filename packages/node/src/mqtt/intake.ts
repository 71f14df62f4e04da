import type { NewEvent } from '@siftcast/multicast'
import { admitEvent } from '@siftcast/schema'
import type { BulkDomain } from '../api/internal.js'
import { isOverEventLimit, messageOf, quote } from '../base/input-errors.js'
import type { GatewayDomains } from './domains.js'
import { Fifo } from './fifo.js'
import { MQTT_LIMITS } from './limits.js'
import { eventOf, valueIn } from './message.js'
import type { Publication } from './packets.js'

/** What a waiting message costs beside its bytes. */
const OVERHEAD_BYTES = 256

export interface IntakeParts {
  domains: GatewayDomains
  warn: (message: string) => void
  /** What the intakes of all clients have waiting. */
  intake: { bytes: number }
}

/** A step that has its place among a client's messages. With no `event`, it only waits for those before it. */
interface Step {
  topic: string | undefined
  event: NewEvent | undefined
  bytes: number
  onHeld: (() => void) | undefined
  /** Its retained copy is on its way. */
  isWaiting: boolean
}

/** Steps that the network acknowledges together. */
interface Group {
  held: Promise<void>
  steps: Step[]
  isHeld: boolean
}

const AT_ONCE = Promise.resolve()

/** One client's messages on their way to the network. They are published, and acknowledged, in their order. */
export class Intake {
  private readonly unsent = new Fifo<Step>()
  private readonly sent = new Fifo<Group>()
  private last: Group | undefined
  private bytes = 0
  private hasRefused = false
  private hasFailed = false
  private hasWarned = false
  private emptied: PromiseWithResolvers<undefined> | undefined

  constructor(
    private readonly parts: IntakeParts,
    private readonly onRoom: () => void,
    private readonly onFailure: (cause: string) => void,
  ) {}

  /** A client with nothing waiting always has room for a message, so that none holds up another. */
  get isFull(): boolean {
    const { bytes } = this
    return bytes > MQTT_LIMITS.clientIntakeBytes || (bytes > 0 && this.parts.intake.bytes > MQTT_LIMITS.intakeBytes)
  }

  /** Resolves once all so far are held, or one has failed. */
  async settled(): Promise<void> {
    if (this.bytes > 0) await (this.emptied ??= Promise.withResolvers()).promise
  }

  add(publication: Publication | undefined, onHeld?: () => void, receipt?: string): void {
    if (this.hasRefused || this.hasFailed) return
    const bytes = OVERHEAD_BYTES + (publication ? publication.topic.length + 2 * publication.payload.length : 0)
    const step: Step = { topic: publication?.topic, event: undefined, bytes, onHeld, isWaiting: false }
    this.count(bytes)
    try {
      const event = publication && this.admit(this.parts.domains.messages, publication, receipt)
      if (publication?.retain === true) this.retain(step, publication)
      step.event = event
    } catch (error) {
      // The messages before it are acknowledged first, or the client would send them again with each new attempt.
      this.hasRefused = true
      step.onHeld = () => this.fail(step, error)
    }
    if (step.isWaiting || this.unsent.length > 0) this.unsent.push(step)
    else this.send(step)
  }

  private admit(domain: BulkDomain, publication: Publication, receipt?: string): NewEvent {
    const { payload, topic } = publication
    const admitWith = (value: string | undefined): NewEvent => {
      const { json, data } = admitEvent(eventOf(publication, value, receipt), domain.schema, payload.length)
      return { json, data, payload }
    }
    try {
      return admitWith(valueIn(payload))
    } catch (error) {
      // With its value it is twice as long, and a level deeper. MQTT clients need only the payload.
      if (!isOverEventLimit(error)) throw error
      const event = admitWith(undefined)
      if (!this.hasWarned) this.parts.warn(`a message to ${quote(topic)} goes without "value": ${error.message}`)
      this.hasWarned = true
      return event
    }
  }

  /** The copy goes first. Else a new subscriber could be too late for the message, and too early for its copy. */
  private retain(step: Step, publication: Publication): void {
    const { retained } = this.parts.domains
    const { topic, payload } = publication
    const held = payload.length === 0 ? retained.remove({ topic }) : retained.enqueue(this.admit(retained, publication))
    step.isWaiting = true
    held.then(
      () => {
        step.isWaiting = false
        for (let next = this.unsent.first; next?.isWaiting === false; next = this.unsent.first) {
          this.unsent.shift()
          this.send(next)
        }
      },
      (error: unknown) => this.fail(step, error),
    )
  }

  private send(step: Step): void {
    if (this.hasFailed) return
    let held = this.last?.held ?? AT_ONCE
    try {
      if (step.event !== undefined) held = this.parts.domains.messages.enqueue(step.event)
    } catch (error) {
      return this.fail(step, error)
    }
    step.event = undefined
    if (this.last?.held === held) return void this.last.steps.push(step)
    const group = (this.last = { held, steps: [step], isHeld: false })
    this.sent.push(group)
    held.then(
      () => this.onHeld(group),
      (error: unknown) => this.fail(step, error),
    )
  }

  private onHeld(group: Group): void {
    group.isHeld = true
    for (let next = this.sent.first; next?.isHeld === true && !this.hasFailed; next = this.sent.first) {
      this.sent.shift()
      if (next === this.last) this.last = undefined
      for (const { bytes, onHeld } of next.steps) {
        this.count(-bytes)
        onHeld?.()
      }
    }
    this.onRoom()
  }

  private count(bytes: number): void {
    this.bytes += bytes
    this.parts.intake.bytes += bytes
    if (this.bytes > 0) return
    this.emptied?.resolve(undefined)
    this.emptied = undefined
  }

  /** MQTT 3.1.1 can refuse a message only by closing the connection. */
  private fail({ topic }: Step, error: unknown): void {
    if (this.hasFailed) return
    this.hasFailed = true
    this.count(-this.bytes)
    this.onFailure(`its message to ${quote(topic)} was not published: ${messageOf(error)}`)
  }
}
