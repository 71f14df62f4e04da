import { randomBytes } from 'node:crypto'
import { filter } from '@siftcast/schema'
import delay from 'delay'
import type { BulkDomain, BulkSubscription } from '../api/internal.js'
import { quote } from '../base/input-errors.js'
import { Limiter } from '../base/waiting.js'
import { readRecord, writeRecord, type SessionRecord } from './session-record.js'

/** How long a client's new peer waits for its old one to write the session, before it takes that one for dead. */
const HAND_OVER_MS = 2000
const HAND_OVER_CHECKS_MS = [10, 20, 40, 80, 150, 300, 600]
const READS_AT_ONCE = 32

let lastStamp = 0

/** Epoch microseconds that never repeat, as text that sorts alike. */
function nextStamp(): string {
  lastStamp = Math.max(lastStamp + 1, 1000 * Date.now())
  return lastStamp.toString(36).padStart(11, '0')
}

/** A connection, as the holder of a client id. */
export interface Occupant {
  /** Resolves when it has published its will and written its session. */
  readonly finished: Promise<void>
  displace(): void
}

/** One connection's hold on a client id. */
export class Tenure {
  /** Later ones sort later, as far as clocks agree. */
  readonly connection = nextStamp() + randomBytes(6).toString('hex')
  /** Its own claim has come back, so any further one is newer. */
  isConfirmed = false
  /** By then a peer that has claimed the id has gone on without a last write from here. */
  writableUntilMs = Infinity

  constructor(
    readonly client: string,
    readonly occupant: Occupant,
  ) {}
}

export interface FoundRecord extends SessionRecord {
  savedMs: number
}

/** Keeps each client id to one connection in the whole network, and reads and writes what is kept under it. */
export class Clients {
  private readonly tenures = new Map<string, Tenure>()
  private readonly reads = new Limiter(READS_AT_ONCE)

  constructor(
    private readonly domain: BulkDomain,
    private readonly warn: (message: string) => void,
  ) {}

  get size(): number {
    return this.tenures.size
  }

  /** Resolves once the claims of other peers are heard. */
  async watch(onFailure: (error: unknown) => void, signal: AbortSignal): Promise<BulkSubscription> {
    const onGap = ({ reason }: { reason: string }): void =>
      this.warn(`an MQTT client id may be in use at two peers: ${reason}`)
    const claims = await this.domain.subscribe('claim IS NOT NULL', { onGap, signal })
    const hear = async (): Promise<void> => {
      for await (const { data, time } of claims)
        if (typeof data.claim === 'string' && typeof data.connection === 'string')
          this.onClaim(data.claim, data.connection, time)
    }
    hear().catch(onFailure)
    return claims
  }

  /** Ends any other connection of the client, here or elsewhere, and gives what that one left. */
  async claim(tenure: Tenure): Promise<FoundRecord | undefined> {
    const { client, connection } = tenure
    const previous = this.tenures.get(client)?.occupant
    this.tenures.set(client, tenure)
    previous?.displace()
    await previous?.finished
    // A client that keeps trying during an outage must not queue behind all its earlier attempts.
    if (this.tenures.get(client) !== tenure) return undefined
    let [found] = await Promise.all([this.read(client), this.domain.publish({ claim: client, connection })])
    const deadlineMs = performance.now() + HAND_OVER_MS
    for (let check = 0; found?.connection !== undefined && performance.now() < deadlineMs; check++) {
      await delay(HAND_OVER_CHECKS_MS[check] ?? Math.max(0, deadlineMs - performance.now()))
      found = await this.read(client)
    }
    return found
  }

  async write(tenure: Tenure, record: SessionRecord): Promise<void> {
    if (Date.now() > tenure.writableUntilMs) throw new Error('its client has connected to another peer')
    const { json, payload } = writeRecord(tenure.client, record)
    await this.domain.publish(json, { payload })
  }

  leave(tenure: Tenure): void {
    if (this.tenures.get(tenure.client) === tenure) this.tenures.delete(tenure.client)
  }

  private onClaim(client: string, connection: string, claimedMs: number): void {
    const tenure = this.tenures.get(client)
    if (tenure === undefined) return
    if (connection === tenure.connection) tenure.isConfirmed = true
    else if (tenure.isConfirmed || connection > tenure.connection) {
      tenure.writableUntilMs = Math.min(tenure.writableUntilMs, claimedMs + HAND_OVER_MS)
      tenure.occupant.displace()
    }
  }

  private read(client: string): Promise<FoundRecord | undefined> {
    const name = `the session of MQTT client ${quote(client)}`
    const onGap = ({ reason }: { reason: string }): void => this.warn(`${name} may be lost or out of date: ${reason}`)
    return this.reads.run(async () => {
      for await (const event of this.domain.fetch(filter`client = ${client}`, { latest: true, onGap })) {
        const record = readRecord(event)
        if (record === undefined) this.warn(`${name} in ${this.domain.name} cannot be read, and begins anew`)
        return { ...record, savedMs: event.time }
      }
      return undefined
    })
  }
}
