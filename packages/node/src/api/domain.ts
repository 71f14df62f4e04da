import type { DefinedSchema, JsonObject } from '@siftcast/schema'
import type { Disposal } from './disposal.js'
import type { AbortOptions, Gap, SiftcastEvent } from './event.js'
import type {
  ConsumeOptions,
  Consumer,
  GroupInfo,
  RequestHandler,
  RequestOptions,
  ResetGroupOptions,
  ServeOptions,
  Server,
} from './work.js'

export type * from './event.js'

/** The path of a key file that `siftcast keygen` wrote, or that file's bytes. */
export type KeySource = string | Uint8Array

export type KeyKind = 'identity' | 'network' | 'payload'

export interface DomainOptions<Data = JsonObject> extends AbortOptions {
  /** Encrypts payloads on `publish`, and decrypts them on delivery. */
  payloadKey?: KeySource | undefined
  /** Only events for which this gives `true`, within `limits.validatorTimeoutMs`, are delivered. */
  validator?: ((event: SiftcastEvent<Data>) => boolean | Promise<boolean>) | undefined
}

export interface RemoveOptions extends AbortOptions {
  /**
   * Resolves once the event is on this peer's own disk. It is sent when there is a network. Needs `dataDir`.
   * @default false
   */
  outbox?: boolean | undefined
}

/** The last form is that of a `Blob`, and of another event's attachment. */
export type AttachmentSource = Uint8Array | AsyncIterable<Uint8Array> | { readonly size: number; stream(): unknown }

export interface PublishOptions extends RemoveOptions {
  /** Bytes that no filter reads. */
  payload?: Uint8Array | undefined
  /** Up to 1 GiB, which is stored before the event is sent. It needs history. */
  attachment?: AttachmentSource | undefined
  /** This long after a root took the event, it is no longer delivered, fetched or a latest value. */
  ttlMs?: number | undefined
}

export interface FetchOptions extends AbortOptions {
  /** Stored events from this time: a date, epoch milliseconds, a date-time, an age such as `'10m'`, or `'all'`. */
  since?: Date | number | string | undefined
  /** Only events from before this time, which is given as `since` is. */
  until?: Date | number | string | undefined
  /** Only events after the one with this `cursor`. */
  after?: string | undefined
  /** Only events before the one with this `cursor`. */
  before?: string | undefined
  /** Only the newest so many, still oldest first. */
  last?: number | undefined
  /** The newest stored event per `latestBy` value, if it matches. */
  latest?: boolean | undefined
  /** Called at a gap's place among the events. Without it, the iterator throws a `GapError` there. */
  onGap?: ((gap: Gap) => void) | undefined
}

export interface SubscribeOptions extends Omit<FetchOptions, 'until' | 'after' | 'before' | 'last'> {
  /** Has no effect: every subscription keeps each publisher's order. */
  ordered?: boolean | undefined
  /** Resumes where the subscription of this name stopped. Needs `dataDir`. */
  durable?: string | undefined
}

/** Read it with one `for await` loop. Leaving the loop closes it, and so does `await using`. */
export interface Subscription<Data = JsonObject> extends AsyncIterable<SiftcastEvent<Data>>, Disposal {
  /** Once this resolves, the new filter is in force. No event that matches both is missed or repeated. */
  setFilter(filter: string, options?: AbortOptions): Promise<void>
  /** Ends the loop, and saves a durable subscription's position. */
  close(options?: AbortOptions): Promise<void>
}

export interface ViewOptions extends AbortOptions {
  /** Called when the view cannot know that its values are whole. Without it, `view` or the loop throws a `GapError`. */
  onGap?: ((gap: Gap) => void) | undefined
}

export interface ViewChange<Data = JsonObject> {
  readonly type: 'enter' | 'update' | 'leave'
  /** For a `leave`, the key's last value that matched. */
  readonly event: SiftcastEvent<Data>
}

/** The latest value of each key, if it matches. One `for await` loop may read its changes. Leaving the loop closes it. */
export interface View<Data = JsonObject> extends AsyncIterable<ViewChange<Data>>, Disposal {
  /** The events that match now, whether or not the loop is read. It throws the error that has ended the view, if one has. */
  values(): SiftcastEvent<Data>[]
  /** Resolves once `values()` is whole for this filter or a later one. Only the difference arrives. */
  setFilter(filter: string, options?: AbortOptions): Promise<void>
  close(options?: AbortOptions): Promise<void>
}

export interface InfoOptions extends AbortOptions {
  /** A schema for this domain. It is not announced, and `change` says what that would do. */
  next?: DefinedSchema | undefined
}

/** What a domain's holders keep. Times are epoch milliseconds. */
export interface DomainInfo {
  readonly schemaVersion?: number | undefined
  readonly events: number
  /** Of one copy of the history, latest values and attachments included. */
  readonly bytes: number
  /** By the publishers' clocks, as is `newest`. */
  readonly oldest?: number | undefined
  readonly newest?: number | undefined
  /** Set while the schema has no history, and holders still keep that of an earlier version. */
  readonly hiddenUntil?: number | undefined
  readonly replicas: number
  /** The cells that have fewer `holders` than `replicas`. */
  readonly lacking: readonly { readonly cell: string; readonly holders: number }[]
  /** The cells of which the figures may leave out some, or all. */
  readonly unknown: readonly { readonly cell: string; readonly reason: string }[]
  readonly change?: SchemaChange | undefined
}

/** What announcing a schema would do, in lines for people. */
export interface SchemaChange {
  /** From the standing schema. */
  readonly differences: readonly string[]
  /** The history that would go. */
  readonly losses: readonly string[]
  /** What would break for typed readers. */
  readonly breaks: readonly string[]
}

/** Any of its attributes, nested ones too. */
type PartOf<Whole> = object & { [Name in keyof Whole]?: Whole[Name] | PartOf<Whole[Name]> }

export interface Domain<Data = JsonObject, Input = object> {
  readonly name: string
  /** Takes an object or its JSON text, and resolves once the event's holders have it. */
  publish(data: Input | string, options?: PublishOptions): Promise<void>
  /** Takes the `latestBy` attributes, and resolves once that key has no latest value. It erases no events. */
  remove(key: PartOf<Input> | string, options?: RemoveOptions): Promise<void>
  /** Once this resolves, every matching event published from then on is delivered. */
  subscribe(filter?: string, options?: SubscribeOptions): Promise<Subscription<Data>>
  /** The stored events that match, by time and in each publisher's order; all of them unless the options say otherwise. */
  fetch(filter?: string, options?: FetchOptions): AsyncIterable<SiftcastEvent<Data>>
  /** Needs `latestBy`. Resolves once `values()` is whole, and the loop begins with an `enter` for each of them. */
  view(filter?: string, options?: ViewOptions): Promise<View<Data>>
  /** Sends an event to one of the servers whose filter matches it, and gives the reply. `Answer` is the caller's word. */
  request<Answer = JsonObject>(data: Input | string, options?: RequestOptions): Promise<SiftcastEvent<Answer>>
  /** Once this resolves, the handler is given its share of the matching requests. */
  serve(filter: string, handler: RequestHandler<Data>, options?: ServeOptions): Promise<Server>
  /** Needs history. Each matching event goes to one member of the group at a time, until one acknowledges it. */
  consume(filter: string, options: ConsumeOptions): Promise<Consumer<Data>>
  groups(options?: AbortOptions): Promise<GroupInfo[]>
  /** The group forgets what it has done, and starts again from `since`. Its members stay. */
  resetGroup(group: string, options: ResetGroupOptions): Promise<void>
  /** The loops of its members throw. */
  removeGroup(group: string, options?: AbortOptions): Promise<void>
  /** Asks the holders what they keep. */
  info(options?: InfoOptions): Promise<DomainInfo>
}
