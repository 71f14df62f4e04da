import type { Context } from '../runtime/context.js'
import { ANSWER_TIMEOUT_MS, type DialBack } from './dial-back.js'
import type { Link } from './link.js'
import type { View } from './view.js'

const INTERVAL_MS = 60_000
const PAUSE_MS = 2000
/** The first round asks one neighbour. The others ask all, twice, because a busy one may fail a probe. */
const ROUNDS = 3
const WITNESSES = 8

/** A full peer makes sure, now and then, that some neighbour can still dial it. */
export class DialCheck {
  private nextMs: number | undefined
  private passedMs = -Infinity
  private deniedRounds = 0
  private round: { asked: Link[]; waiting: Set<Link>; startedMs: number } | undefined
  private turn = 0

  constructor(
    private readonly context: Context,
    private readonly view: View,
    private readonly dialBack: DialBack,
    private readonly onUndialable: () => void,
  ) {}

  /** There is reason to doubt, so the next check comes early. */
  hasten(): void {
    const soonMs = Math.max(this.context.nowMs + PAUSE_MS, this.passedMs + ANSWER_TIMEOUT_MS)
    this.nextMs = Math.min(this.nextMs ?? Infinity, soonMs)
  }

  tick(): void {
    const { nowMs } = this.context
    this.nextMs ??= nowMs + this.context.jitter(INTERVAL_MS)
    if (this.round === undefined) return nowMs < this.nextMs ? undefined : this.beginRound()
    for (const link of this.round.waiting) link.keep()
    if (nowMs - this.round.startedMs > ANSWER_TIMEOUT_MS) this.pass()
  }

  onAnswer(link: Link, reached: boolean): void {
    const { round } = this
    if (round?.waiting.delete(link) !== true) return
    // The first release tries only the addresses that a peer names, which a bootstrap peer may not know.
    if (reached || link.isFirstRelease) return this.pass()
    if (round.waiting.size > 0) return
    this.round = undefined
    this.nextMs = this.context.nowMs + PAUSE_MS
    if (++this.deniedRounds < ROUNDS) return
    this.pass()
    // If the neighbours cannot be dialled either, all might turn light, and leave no network.
    for (const witness of round.asked.slice(0, WITNESSES)) {
      this.dialBack.probe(witness, (dialable) => dialable && witness.open && witness.full && this.onUndialable())
    }
  }

  private beginRound(): void {
    const direct = this.view.links().filter((link) => link.isDirect)
    if (direct.length === 0) return
    const first = this.turn++ % direct.length
    const inTurn = [...direct.slice(first), ...direct.slice(0, first)]
    const asked = this.deniedRounds === 0 ? inTurn.slice(0, 1) : inTurn
    this.round = { asked, waiting: new Set(asked), startedMs: this.context.nowMs }
    for (const link of asked) {
      link.keep()
      link.send({ type: 'askDialBack' })
    }
  }

  private pass(): void {
    this.round = this.nextMs = undefined
    this.deniedRounds = 0
    this.passedMs = this.context.nowMs
  }
}
