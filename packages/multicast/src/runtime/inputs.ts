import type { Filter, Schema } from '@siftcast/schema'
import type { Attachment, BatchId } from '../model/batch.js'
import type { NewEvent } from '../model/event.js'
import type { GroupCall, GroupTerms } from '../model/group.js'
import type { Ticket } from '../model/job-sets.js'
import type { EventPlace } from '../model/place.js'
import type { Contact, Message } from '../wire/messages.js'

export interface Now {
  /** Never goes back, is never adjusted, and counts the time that the machine sleeps. */
  monotonicMs: number
  /** Epoch milliseconds by this peer's clock. */
  wallMs: number
}

/** Which stored events come before the live ones. A `view` gets `changed` effects in place of events. */
export type Replay = { type: 'since'; sinceMs: number } | { type: 'latest' } | { type: 'view' }

/** Narrows a fetch that is not of the latest values. No bound includes itself. */
export interface Window {
  untilMs?: number | undefined
  after?: EventPlace | undefined
  before?: EventPlace | undefined
  /** Only the newest so many of those. */
  last?: number | undefined
}

/** One key and value of the store. In a write, no value means a deletion. */
export interface StoreRecord {
  key: string
  value: Uint8Array | undefined
}

/** Bytes for the end of a file, which is made if need be. Empty bytes only sync it, and none delete it. */
export interface FileChange {
  name: string
  bytes: Uint8Array | undefined
}

export interface FoundFile {
  name: string
  size: number
}

/**
 * All that can happen to a peer. The caller numbers links, calls and subscriptions, and never uses a number twice.
 * An input about a link or subscription that is gone is ignored.
 */
export type Input =
  /** Records from the store, in key order, in any number of inputs before `start`. */
  | { type: 'restore'; records: StoreRecord[] }
  /** The store's files, after the last `restore`. Ends in `recovered`, after which `start` may come. */
  | { type: 'recover'; files: FoundFile[] }
  | { type: 'start' }
  /** The time of the last `wake` effect has come. */
  | { type: 'wake' }
  /** The addresses at which this peer may be dialled have changed. */
  | { type: 'addresses'; addresses: string[] }
  /** Peers that the DHT found or, if `nearby`, that have just answered on the local network. */
  | { type: 'discovered'; contacts: Contact[]; nearby?: boolean | undefined }
  /**
   * An ordered, reliable stream to an authenticated peer. `dial` names the effect that asked for it, if one did, and
   * `relay` the peer that carries it, unless it is direct.
   */
  | { type: 'linkUp'; link: number; peer: string; dial?: number | undefined; relay?: string | undefined }
  | { type: 'linkDown'; link: number }
  /** `refused` means that the peer is surely not there: its port is closed, or another peer answers on it. */
  | { type: 'dialFailed'; dial: number; cause: 'refused' | 'unreachable' | 'self' }
  | { type: 'probed'; probe: number; reached: boolean }
  /** Decoded messages. An empty list says that part of a frame came, so the link lives. */
  | { type: 'received'; link: number; messages: Message[] }
  /** The link's `SendQueue.congested`, or its `congestedBy`, has changed. */
  | { type: 'congestion'; link: number; congested: boolean; by?: string[] | undefined }
  /** The `store` effect with this number is on disk, or failed with `error`. Writes finish in order. */
  | { type: 'stored'; write: number; error?: string | undefined }
  /** `bytes` is short if the file is short, gone or unreadable. With `error`, a later attempt may do better. */
  | { type: 'read'; read: number; bytes: Uint8Array; error?: string | undefined }
  /** Announces `schema`, or finds the announced one, and follows the domain from then on. Ends in `opened`. */
  | { type: 'open'; call: number; domain: string; schema?: Schema | undefined }
  /** Counts what an open domain keeps, and works out what announcing `next` would do. Ends in `informed`. */
  | { type: 'info'; call: number; domain: string; next?: Schema | undefined }
  /**
   * Signs `events` as one batch of an open domain. Ends in `published`. The caller keeps a batch within `WIRE_LIMITS`,
   * with events that `areAlike`, and bounds the bytes that it has in flight. With `id` they keep an outbox's numbers.
   */
  | { type: 'publish'; call: number; domain: string; events: NewEvent[]; id?: BatchId | undefined }
  /** On an open domain. Answered by `subscribed`, or by `ended` with a failure. */
  | {
      type: 'subscribe'
      subscription: number
      domain: string
      /** As the user gave it: the core binds it to each schema in turn. */
      filter: Filter
      replay?: Replay | undefined
      /** Only stored events, then `ended`. */
      fetch?: boolean | undefined
      window?: Window | undefined
      /** Keeps a position for `Core.positionOf`, and resumes from the one given. */
      durable?: { position: Uint8Array | undefined } | undefined
      /** For one of a gateway's many clients. It keeps little unread, and its events' `data` must not be changed. */
      lean?: boolean | undefined
      /** Stays in the home trees. Two such subscriptions that are both current have come equally far. */
      usesNoIndex?: boolean | undefined
    }
  /** After `subscribed`. `call` only grows, and a `filterSet` answers it and all before it. */
  | { type: 'setFilter'; subscription: number; filter: Filter; call: number }
  /** The application is done with this many more items. Each event and each gap is one item. */
  | { type: 'consumed'; subscription: number; items: number }
  | { type: 'unsubscribe'; subscription: number }
  | WorkInput
  /** Hands logs over and says goodbye. Publishes still in flight fail, so the caller drains them first. */
  | { type: 'stop' }

/** The application's calls about requests, attachments and groups. */
export type WorkInput =
  /** On an open domain. Ends in `replied`, which `abandon` brings forward. */
  | { type: 'request'; call: number; domain: string; event: NewEvent; timeoutMs: number }
  | { type: 'abandon'; call: number }
  /** On an open domain. Answered by `serving` or `serverEnded`. It is given at most `maxPending` requests at a time. */
  | { type: 'serve'; server: number; domain: string; filter: Filter; maxPending: number }
  | { type: 'unserve'; server: number }
  /** If the server has `failed`, the event is `{ message }`. */
  | { type: 'respond'; request: number; event: NewEvent; failed: boolean }
  /** On an open domain. Ends in `attaching`. */
  | { type: 'attach'; call: number; domain: string }
  /** Ends in `published`. The attachment's `size` is the whole, or all that is known so far. `event` is the one that it is for. */
  | {
      type: 'storePiece'
      call: number
      domain: string
      attachment: Attachment
      event: NewEvent
      piece: number
      payload: Uint8Array
    }
  /** Ends in `piece`. The caller bounds how many it has under way. */
  | { type: 'readPiece'; call: number; domain: string; publisher: string; attachment: Attachment; piece: number }
  /** On an open domain. Answered by `attending` or `left`. */
  | { type: 'consume'; member: number; domain: string; group: string; terms: GroupTerms; maxPending: number }
  /** The application waits for one more job. Its time runs from the `job` effect. */
  | { type: 'take'; member: number }
  /** It waits for none any more. Those that it has begun stay its own. */
  | { type: 'stopTaking'; member: number }
  | {
      type: 'settle'
      member: number
      ticket: Ticket
      outcome: 'done' | 'failed' | 'extended'
      delayMs?: number | undefined
    }
  /** Gives back all that is not settled. Ends in `left`. */
  | { type: 'leave'; member: number }
  /** On an open domain. With a `change` it resets or removes a group, and with none it lists them. Ends in `groups`. */
  | { type: 'askGroups'; call: number; domain: string; change?: Exclude<GroupCall, { action: 'attend' }> | undefined }
