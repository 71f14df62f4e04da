import { Backoff } from '../base/backoff.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer } from '../wire/messages.js'

/** One question is closed at this size. Those of all 64 lanes of a domain then fit in a peer's quota of requests. */
const QUESTION_BYTES = 512 * 1024
/** The most that an event's proof, and its share of the `reach`, add to it. */
const PROOF_BYTES = 11 * 32

/** What keeps writes from a key cell for more than a moment: a refusal, or a peer of the first release. */
export interface Obstacle {
  reason: string
  isFirstRelease: boolean
}

/** Writes that succeed or fail together, in one or more key cells. */
export class Feeding {
  obstacle: Obstacle | undefined
  isAbandoned = false
  /** How many lanes have yet to answer, once it has been handed to them. */
  awaited: number | undefined

  get isOver(): boolean {
    return this.awaited === 0 || this.isAbandoned
  }

  get hasSucceeded(): boolean {
    return this.awaited === 0 && this.obstacle === undefined
  }

  onAnswer(obstacle: Obstacle | undefined): void {
    this.awaited = (this.awaited ?? 1) - 1
    if (obstacle !== undefined && this.obstacle?.isFirstRelease !== false) this.obstacle = obstacle
  }
}

export interface Write {
  batch: Batch
  appendedMs: number
  live: boolean
}

/** A home root's way to one key cell. It has one question under way at a time, so writes arrive in their order. */
export class KeyLane {
  obstacle: Obstacle | undefined
  /** When the cell last took a question. */
  openMs = -Infinity
  /** A part with no write only tries the way. */
  private parts: { feeding: Feeding; write: Write | undefined }[] = []
  private isBusy = false
  private readonly backoff = new Backoff()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly cell: Cell,
    private readonly onAnswered: () => void,
  ) {}

  add(feeding: Feeding, write?: Write): void {
    feeding.awaited = (feeding.awaited ?? 0) + 1
    this.parts.push({ feeding, write })
    this.context.defer('feedKeys', this.send)
  }

  close(): void {
    this.parts = []
  }

  private readonly send = (): void => {
    if (this.isBusy) return
    this.parts = this.parts.filter(({ feeding }) => !feeding.isAbandoned)
    if (this.parts.length === 0) return
    this.isBusy = true
    const count = this.obstacle === undefined ? this.countThatFits() : 0
    const writes = this.parts.slice(0, count).flatMap(({ write }) => {
      if (write === undefined) return []
      return {
        batch: write.batch,
        live: write.live,
        ageMs: Math.max(0, Math.floor(this.context.nowMs - write.appendedMs)),
      }
    })
    this.requests.ask(this.cell, { type: 'feedKeys', writes }, (answer) => this.onAnswer(answer, count))
  }

  private countThatFits(): number {
    let bytes = 0
    const firstOver = this.parts.findIndex(({ write }, at) => {
      bytes += write === undefined ? 0 : write.batch.size + PROOF_BYTES * write.batch.length
      return at === WIRE_LIMITS.entriesPerMessage || (at > 0 && bytes > QUESTION_BYTES)
    })
    return firstOver === -1 ? this.parts.length : firstOver
  }

  private onAnswer(answer: Answer, count: number): void {
    const goOn = (): void => {
      this.isBusy = false
      this.send()
    }
    const obstacle = obstacleIn(answer)
    if (obstacle === undefined && answer.type !== 'held')
      return this.context.after('feedKeysAgain', this.backoff.next(), goOn)
    this.backoff.reset()
    this.obstacle = obstacle
    this.openMs = obstacle === undefined ? this.context.nowMs : -Infinity
    for (const { feeding } of this.parts.splice(0, obstacle === undefined ? count : Infinity))
      feeding.onAnswer(obstacle)
    goOn()
    this.onAnswered()
  }
}

function obstacleIn(answer: Answer): Obstacle | undefined {
  if (answer.type === 'refused') return { reason: answer.reason, isFirstRelease: false }
  if (answer.type !== 'retry' || answer.cause !== 'firstRelease') return undefined
  return { reason: answer.reason ?? '', isFirstRelease: true }
}
