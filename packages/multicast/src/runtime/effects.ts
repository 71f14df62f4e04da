import type { JsonObject, Schema } from '@siftcast/schema'
import type { Attachment } from '../model/batch.js'
import type { Founding, GroupFigures } from '../model/group.js'
import type { Ticket } from '../model/job-sets.js'
import type { Message } from '../wire/messages.js'
import type { DomainInfo } from './info.js'
import type { FileChange, StoreRecord } from './inputs.js'

export interface SignedEvent {
  publisher: string
  /** With `publisher` and `sequence`, the event's id. */
  run: string
  sequence: number
  timeMs: number
  /** Undefined if the domain had no schema. */
  schemaVersion: number | undefined
  json: string
  /** This and `payload` are the delivery's own copies. */
  data: JsonObject
  payload: Uint8Array | undefined
}

export interface DeliveredEvent extends SignedEvent {
  cursor: string
  /** By the monotonic clock. If it is still waiting then, the application is not to get it. */
  expiresMs: number | undefined
  attachment: Attachment | undefined
}

/** What a view now holds under a key, which is opaque. */
export interface ValueChange {
  key: string
  event: DeliveredEvent | undefined
}

/** Why a call failed. `message` is one line for the user. */
export interface Failure {
  kind:
    | 'unanswered'
    | 'refused'
    | 'schemaConflict'
    | 'noHistory'
    | 'badPosition'
    | 'viewFull'
    | 'queueFull'
    | 'noResponder'
    | 'remote'
    | 'timeout'
    | 'gone'
    | 'noGroup'
    | 'stopped'
  message: string
}

export interface Warning {
  kind:
    | 'schemaConflict'
    | 'schemaSuperseded'
    | 'schemaChange'
    | 'undialable'
    | 'unreachable'
    | 'alone'
    | 'store'
    | 'violation'
    | 'limit'
    | 'handOver'
    | 'audit'
  message: string
}

/** All that a peer can ask of the world. The caller carries effects out in order. */
export type Effect =
  /** Replaces the previous `wake`. */
  | { type: 'wake'; atMs: number }
  /** Must end in `linkUp` or `dialFailed` within a few seconds. With no `peer`, whoever answers will do. */
  | {
      type: 'dial'
      dial: number
      peer: string | undefined
      addresses: string[]
      /** Go through this peer, which has a direct connection to both, in place of the `addresses`. */
      relay?: string | undefined
      /** There is a relayed link already, so a relayed connection will not do. */
      directOnly?: boolean | undefined
    }
  /** Dial-back: open a new connection to `peer` at these addresses, close it, and answer with `probed`. */
  | { type: 'probe'; probe: number; peer: string; addresses: string[] }
  | { type: 'send'; link: number; message: Message }
  /** Flush what was sent, then close. `violation` is set when the peer broke the protocol and is to be backed off. */
  | { type: 'close'; link: number; violation?: string | undefined }
  /**
   * One synced write. The `records` are atomic, and a crash may keep them without the `files`, or any part of those
   * without them. Only a core made with `stores` asks for it.
   */
  | { type: 'store'; write: number; records: StoreRecord[]; files: FileChange[] }
  /** Of bytes that have been synced. Ends in `read`, in any order. */
  | { type: 'read'; read: number; file: string; offset: number; length: number }
  | { type: 'recovered' }
  /** This peer has joined, or is the first. Comes once. */
  | { type: 'ready' }
  /** After `ready`: the peer has lost, or regained, its last link to a full peer. */
  | { type: 'offline' }
  | { type: 'online' }
  | { type: 'warning'; warning: Warning }
  | { type: 'opened'; call: number; failure?: Failure | undefined }
  | { type: 'informed'; call: number; info?: DomainInfo | undefined; failure?: Failure | undefined }
  /** An open domain's schema. If it has one, this comes before `opened`, and again whenever it is superseded. */
  | { type: 'schema'; domain: string; schema: Schema }
  /** `subscribers` says whether the domain had any when the batch was acknowledged. */
  | { type: 'published'; call: number; subscribers: boolean; failure?: Failure | undefined }
  | { type: 'subscribed'; subscription: number }
  | { type: 'deliver'; subscription: number; events: DeliveredEvent[] }
  | { type: 'changed'; subscription: number; changes: ValueChange[] }
  /** After a `failure` the filter is still on its way, and the call may be answered again. */
  | { type: 'filterSet'; subscription: number; call: number; failure?: Failure | undefined }
  | { type: 'gap'; subscription: number; reason: string }
  | { type: 'ended'; subscription: number; failure?: Failure | undefined }
  | { type: 'replied'; call: number; event?: SignedEvent | undefined; failure?: Failure | undefined }
  | { type: 'serving'; server: number }
  /** Must end in a `respond`, which after `timeoutMs` reaches no one. */
  | { type: 'requested'; server: number; request: number; event: SignedEvent; timeoutMs: number }
  | { type: 'serverEnded'; server: number; failure: Failure }
  /** Its `size` is for the caller to fill in, and `isSealed`. */
  | { type: 'attaching'; call: number; attachment?: Attachment | undefined; failure?: Failure | undefined }
  | { type: 'piece'; call: number; payload?: Uint8Array | undefined; failure?: Failure | undefined }
  | { type: 'groups'; call: number; groups?: GroupFigures[] | undefined; failure?: Failure | undefined }
  /** The member is in its group. It comes again after each change of channel. */
  | { type: 'attending'; member: number; founding: Founding }
  /** Each answers one `take`. */
  | { type: 'job'; member: number; ticket: Ticket; event: DeliveredEvent }
  | { type: 'jobGap'; member: number; reason: string }
  /** The job has had all its attempts. It is settled like any other, once the application has passed it on. */
  | { type: 'deadLetter'; member: number; ticket: Ticket; event: DeliveredEvent }
  /** The member's last effect. After `leave`, no failure means that all it has settled is saved. */
  | { type: 'left'; member: number; failure?: Failure | undefined }
  /** The last effect. */
  | { type: 'stopped' }
