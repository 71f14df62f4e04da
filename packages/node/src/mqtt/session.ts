import { messageOf } from '../base/input-errors.js'
import { Tenure, type Clients, type FoundRecord, type Occupant } from './clients.js'
import type { GatewayDomains } from './domains.js'
import { Intake, type IntakeParts } from './intake.js'
import { Outflow, type OutflowParts } from './outflow.js'
import type { Output } from './output.js'
import { connack, CONNACK, suback, type ClientPacket, type Connect, type Publication } from './packets.js'
import { Receipts, recoverReceipts } from './receipts.js'
import { SessionKeeper } from './session-keeper.js'
import type { StoredSession } from './session-record.js'
import { Subscriptions, type SubscriptionsParts } from './subscriptions.js'

export type SessionParts = IntakeParts &
  OutflowParts &
  SubscriptionsParts & { domains: GatewayDomains; clients: Clients }

/** A connection, as its session sees it. */
export interface Line extends Occupant {
  readonly output: Output
  /** Logs under the client's name. */
  warn(message: string): void
  fail(cause: string): void
  readOn(): void
}

type Packet<Type> = Extract<ClientPacket, { type: Type }>

/** A client from its CONNECT to its end: what it publishes, what it is sent, and what the network keeps of that. */
export class Session {
  readonly intake: Intake
  private readonly tenure: Tenure
  private outflow: Outflow | undefined
  private subscriptions: Subscriptions | undefined
  private receipts: Receipts | undefined
  private keeper: SessionKeeper | undefined
  /** The record says that events of this connection may carry receipts. */
  private givesReceipts = false
  private will: Publication | undefined
  private isStopped = false

  constructor(
    private readonly parts: SessionParts,
    private readonly connect: Connect,
    private readonly line: Line,
  ) {
    this.tenure = new Tenure(connect.clientId, line)
    this.intake = this.newIntake((cause) => line.fail(cause))
  }

  /** Ends with the CONNACK. */
  async open(): Promise<void> {
    const { parts, connect, line, tenure } = this
    const { clientId, isClean, will } = connect
    // A client with no id has nothing to find, and nobody to displace.
    const found = clientId === '' ? undefined : await parts.clients.claim(tenure)
    const stored = isClean ? undefined : found?.session
    const packetIds = found && stored ? await this.receiptsIn(found) : []
    if (this.isStopped) return
    // With a will it is noted too, so that its next connection waits until the will is out.
    const isKept = !isClean || (clientId !== '' && (will ?? found?.session ?? found?.connection) !== undefined)
    if (isKept) this.keeper = new SessionKeeper(parts.clients, tenure, () => this.stored(), this.onFailure)
    this.receipts = new Receipts(tenure.connection, packetIds)
    const outflow = (this.outflow = new Outflow(parts, {
      output: line.output,
      stored,
      keeper: isClean ? undefined : this.keeper,
      onGap: (reason) => line.warn(`it may have missed messages: ${reason}`),
      onFailure: this.onFailure,
    }))
    const subscriptions = (this.subscriptions = new Subscriptions(parts, outflow, (message) => line.warn(message)))
    const restored = stored?.subscriptions.map((each) => subscriptions.restore(each)) ?? []
    await Promise.all([...restored, stored && parts.fanOut.ready(), this.keeper?.save()])
    this.accept(stored !== undefined)
  }

  /** Further packets wait for the promise, if it gives one. */
  handle(
    packet: Exclude<ClientPacket, Packet<'connect' | 'otherVersion' | 'pingreq' | 'disconnect'>>,
  ): Promise<void> | undefined {
    switch (packet.type) {
      case 'publish':
        return this.onPublish(packet)
      case 'pubrel':
        this.onRelease(packet.packetId)
        return undefined
      case 'subscribe':
        return this.onSubscribe(packet)
      case 'unsubscribe':
        return this.onUnsubscribe(packet)
      default:
        this.outflow?.onAnswer(packet.type, packet.packetId)
        return undefined
    }
  }

  send(): void {
    this.outflow?.send()
  }

  forgetWill(): void {
    this.will = undefined
  }

  /** Nothing more is sent to the client. */
  stop(): void {
    if (this.isStopped) return
    this.isStopped = true
    this.outflow?.close()
    this.subscriptions?.close()
  }

  /** After `stop`, and once no packet is being handled. */
  async finish(): Promise<void> {
    const { line, will, tenure } = this
    await this.intake.settled()
    if (will !== undefined) {
      const intake = this.newIntake((cause) => line.warn(`as its will, ${cause}`))
      intake.add(will)
      await intake.settled()
    }
    await this.keeper?.close().catch((error: unknown) => line.warn(`its session was not saved: ${messageOf(error)}`))
    this.parts.clients.leave(tenure)
  }

  private readonly onFailure = (error: unknown): void => this.line.fail(messageOf(error))

  private accept(isResumed: boolean): void {
    if (this.isStopped) return
    this.will = this.connect.will
    this.line.output.answer(connack(CONNACK.accepted, isResumed))
    this.outflow?.begin()
  }

  private newIntake(onFailure: (cause: string) => void): Intake {
    return new Intake(this.parts, () => this.line.readOn(), onFailure)
  }

  private save(): Promise<void> | undefined {
    return this.connect.isClean ? undefined : this.keeper?.save()
  }

  private async receiptsIn({ connection, savedMs, session }: FoundRecord): Promise<number[]> {
    const receipts = session?.receipts
    if (receipts === undefined || connection === undefined) return receipts?.packetIds ?? []
    return recoverReceipts(this.parts.domains.messages, { connection, savedMs, receipts }, ({ reason }) =>
      this.line.warn(`a QoS 2 message that it repeats may be published twice: ${reason}`),
    )
  }

  private stored(): StoredSession | undefined {
    const { outflow, subscriptions } = this
    if (this.connect.isClean || outflow === undefined || subscriptions === undefined) return undefined
    const receipts = this.receipts?.stored()
    return {
      ...outflow.progress.standing(),
      subscriptions: subscriptions.stored(),
      flights: outflow.flights.stored(),
      receipts: this.givesReceipts || receipts?.packetIds.length ? receipts : undefined,
    }
  }

  private onPublish(packet: Packet<'publish'>): Promise<void> | undefined {
    const { qos, packetId } = packet
    if (qos === 2 && !this.connect.isClean && !this.givesReceipts) {
      this.givesReceipts = true
      return this.save()?.then(() => this.takeOnce(packet))
    }
    if (qos === 0) this.intake.add(packet)
    else if (qos === 1) this.intake.add(packet, () => this.line.output.acknowledge('puback', packetId))
    else this.takeOnce(packet)
    return undefined
  }

  private takeOnce(packet: Packet<'publish'>): void {
    const receipt = this.receipts?.take(packet.packetId)
    const onHeld = (): void => {
      receipt?.onHeld()
      this.line.output.acknowledge('pubrec', packet.packetId)
    }
    this.intake.add(receipt && packet, onHeld, this.givesReceipts ? receipt?.text : undefined)
  }

  /** After a PUBCOMP the client may use the packet id again, so the network must know first. */
  private onRelease(packetId: number): void {
    const complete = (): void => this.line.output.acknowledge('pubcomp', packetId)
    this.receipts?.release(packetId)
    const saved = this.save()
    if (saved === undefined) complete()
    else saved.then(complete, this.onFailure)
  }

  private async onSubscribe({ packetId, requests }: Packet<'subscribe'>): Promise<void> {
    // What it has just published is in the past for this subscription.
    await this.intake.settled()
    const { outflow, subscriptions } = this
    if (this.isStopped || outflow === undefined || subscriptions === undefined) return
    outflow.hold()
    const granted = await Promise.all(requests.map(({ text, qos }) => subscriptions.subscribe(text, qos)))
    await this.parts.fanOut.ready()
    await outflow.readRetained()
    await this.save()
    this.line.output.answer(suback(packetId, granted))
    outflow.release()
  }

  private async onUnsubscribe({ packetId, texts }: Packet<'unsubscribe'>): Promise<void> {
    for (const text of texts) this.subscriptions?.unsubscribe(text)
    await this.save()
    this.line.output.acknowledge('unsuback', packetId)
  }
}
