import { LIMITS } from '@siftcast/schema'
import type { Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer } from '../wire/messages.js'

/** The rest after a checkpoint, by how much the next is wanted. A member waits for those that are wanted `now`. */
const REST_MS = { now: 0, soon: 100, later: 5000 }
/** Limits the rate of saving, because a checkpoint grows with the number of open jobs. */
const SAVED_BYTES_PER_MS = 512
const RETRY_MS = 500

export type Write = (group: SaverOwner, bytes: Uint8Array, respond: Respond) => void

export interface SaverOwner {
  readonly name: string
  readonly founding: { readonly id: string }
  readonly maySave: boolean
  checkpoint: () => { bytes: Uint8Array; onHeld: () => void }
  onRefused: (reason: string) => void
}

/** Writes a group's checkpoints, one at a time. */
export class Saver {
  /** The least rest that any change since the last one asks for. */
  private restMs = Infinity
  private lastMs = -Infinity
  private lastBytes = 0
  private timerMs = Infinity
  private isWriting = false
  private isClosed = false
  private readonly waiting: Respond[] = []

  constructor(
    private readonly context: Context,
    private readonly owner: SaverOwner,
    private readonly write: Write,
    private isSaved: boolean,
  ) {
    if (!isSaved) this.request('now')
  }

  request(urgency: keyof typeof REST_MS): void {
    this.restMs = Math.min(this.restMs, REST_MS[urgency])
    const dueMs = this.lastMs + Math.max(this.restMs, this.lastBytes / SAVED_BYTES_PER_MS)
    if (this.isWriting || dueMs >= this.timerMs) return
    this.timerMs = dueMs
    this.context.timers.add(
      'saveGroup',
      Math.max(dueMs, this.context.nowMs),
      () => this.timerMs === dueMs && this.save(),
    )
  }

  /** Answers once the holders have any checkpoint of the group. */
  whenSaved(respond: Respond): void {
    if (this.isSaved) respond({ type: 'held', subscribers: false })
    else this.waiting.push(respond)
  }

  close(): void {
    this.isClosed = true
    for (const respond of this.waiting.splice(0)) respond({ type: 'retry', cause: 'route' })
  }

  private save(): void {
    const { owner, restMs } = this
    this.timerMs = Infinity
    if (this.isClosed || !owner.maySave) return
    const { bytes, onHeld } = owner.checkpoint()
    Object.assign(this, { isWriting: true, restMs: Infinity, lastMs: this.context.nowMs, lastBytes: bytes.length })
    const respond = (answer: Answer): void => {
      this.isWriting = false
      if (this.isClosed) return
      this.isSaved ||= answer.type === 'held'
      if (answer.type === 'held') onHeld()
      else this.restMs = Math.max(RETRY_MS, Math.min(restMs, this.restMs))
      if (answer.type === 'refused') owner.onRefused(answer.reason)
      for (const each of this.waiting.splice(0)) each(answer)
      if (this.restMs < Infinity) this.request('later')
    }
    if (bytes.length < LIMITS.eventBytes - 2048) this.write(owner, bytes, respond)
    else respond({ type: 'refused', reason: "the group's position is too large to be kept; reset the group" })
  }
}
