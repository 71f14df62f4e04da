import type { Clients, Tenure } from './clients.js'
import type { StoredSession } from './session-record.js'

/** How far a stored session lags, and so what is repeated if its peer dies. Very many clients stretch that. */
const SAVE_MS = { least: 1000, perClient: 1 }
/** A position advances while nothing matches too, and an old one makes for a long read. */
const IDLE_SAVE_MS = 300_000

/** Writes one connection's record to the network, one write at a time. */
export class SessionKeeper {
  private current: Promise<unknown> = Promise.resolve()
  private next: Promise<void> | undefined
  private timer: NodeJS.Timeout | undefined
  private isDue = false
  private isClosed = false

  constructor(
    private readonly clients: Clients,
    private readonly tenure: Tenure,
    private readonly sessionOf: () => StoredSession | undefined,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Resolves once the network holds the state as of now, or a later one. */
  save(): Promise<void> {
    if (this.next !== undefined) return this.next
    const next = (this.next = this.current.then(() => this.write()))
    this.current = next.catch(() => undefined)
    return next
  }

  saveSoon(): void {
    if (this.isDue) return
    this.isDue = true
    this.saveAfter(Math.max(SAVE_MS.least, SAVE_MS.perClient * this.clients.size))
  }

  /** The last write, which tells the client's next peer that no other follows. */
  async close(): Promise<void> {
    clearTimeout(this.timer)
    await this.current
    this.isClosed = true
    await this.save()
  }

  private write(): Promise<void> {
    this.next = undefined
    this.isDue = false
    const session = this.sessionOf()
    if (this.isClosed || session === undefined) clearTimeout(this.timer)
    else this.saveAfter(IDLE_SAVE_MS * (1 - Math.random() / 2))
    return this.clients.write(this.tenure, { connection: this.isClosed ? undefined : this.tenure.connection, session })
  }

  private saveAfter(delayMs: number): void {
    clearTimeout(this.timer)
    if (!this.isClosed) this.timer = setTimeout(() => void this.save().catch(this.onFailure), delayMs)
  }
}
