export interface ParcelEvent {
  /** With the parcel's run and the publisher, the event's id. */
  readonly sequence: number
  readonly json: string
  readonly payload: Uint8Array | undefined
  /** The payload is encrypted, and opens only beside this very `json`. */
  readonly isSealed: boolean
  readonly ttlMs?: number | undefined
  /** Why it was set aside. */
  readonly refusal?: string | undefined
}

/** Events of one domain that entered the outbox together: the content of one file. */
export interface Parcel {
  readonly domain: string
  /** The text of the schema that the publisher brought, which is announced before the events are sent. */
  readonly schema: string | undefined
  readonly run: string
  readonly events: readonly ParcelEvent[]
}

/** What a file's name says of it. */
export interface OutboxFile {
  /** The name without its ending, which is the state. */
  readonly stem: string
  /** `sending` and `sent` mark the last file of a batch. A `notice` tells of events that were set aside. */
  readonly state: 'draft' | 'waiting' | 'sending' | 'sent' | 'notice'
  /** Its place in the order of entry. */
  readonly stamp: number
  readonly domainHash: string
  /** Only files of one group can share a batch. */
  readonly group: string
  readonly events: number
  readonly bytes: number
}

/** What waits to be sent as one publisher, to one network. Any process may add, and only the lock's holder takes away. */
export interface OutboxStore {
  /** Resolves once the parcels would survive a power cut. If they do not fit, it adds none. */
  add(parcels: readonly Parcel[], maxBytes: number): Promise<void>
  /** The files with events, in order. One that is being added or renamed may be missing. */
  list(): Promise<OutboxFile[]>
  /** The `domainHash` of its files. */
  hashOf(domain: string): string
  /** Gives what unlocks it, or undefined if another peer has the lock. */
  lock(): Promise<(() => Promise<void>) | undefined>
  /** Undefined if the file is damaged. */
  read(file: OutboxFile): Promise<Parcel | undefined>
  mark(file: OutboxFile, state: 'sending' | 'sent'): Promise<OutboxFile>
  remove(file: OutboxFile): Promise<void>
  /** Keeps events that were refused. This and the next give the notice that they leave. */
  setAside(refused: Parcel, stamp: number): Promise<string>
  setAsideDamaged(file: OutboxFile): Promise<string>
  /** The folder of what was set aside, and its files. */
  listRefused(): Promise<{ path: string; files: OutboxFile[] }>
  /** Each notice is given once. */
  takeNotices(): AsyncIterable<string>
  /** The data directory's other outboxes in which events wait. */
  others(): Promise<{ path: string; events: number }[]>
}

export const eventsIn = (files: readonly OutboxFile[]): number => files.reduce((sum, { events }) => sum + events, 0)
