import type { Context } from '../runtime/context.js'
import type { RelayMessage } from '../wire/messages.js'
import type { Link } from './link.js'
import type { Links } from './links.js'

const REPEAT_MS = 20_000
/** Far longer than the news takes to go round, so it does not come back. */
const DEAF_MS = REPEAT_MS / 2
const OVER_AFTER_MS = 2 * REPEAT_MS + DEAF_MS

type Split = Extract<RelayMessage, { type: 'split' }>

/**
 * Where two full peers have neither a link nor a relay, a key can have two roots anywhere in the network, and no
 * subscriber could tell. So the news goes to every peer, again and again while it lasts.
 */
export class Splits {
  private last: { atMs: number; split: Split; isPassedOn: boolean } | undefined
  private own: string[] = []

  constructor(
    private readonly context: Context,
    private readonly links: Links,
    private readonly onSplit: (reason: string) => void,
  ) {}

  /** Why events may go missing now, if the network is split. */
  get reason(): string | undefined {
    return this.last !== undefined && this.sinceLastMs < OVER_AFTER_MS ? describe(this.last.split) : undefined
  }

  /** `unreachable` are the peers from which this one is split. */
  tick(unreachable: string[]): void {
    const splits = unreachable.map((other): Split => ({ type: 'split', one: this.context.peer, other }))
    for (const split of splits) if (!this.own.includes(split.other)) this.warn(split)
    this.own = unreachable
    if (splits[0] !== undefined && this.sinceLastMs >= REPEAT_MS) this.spread(splits[0], true)
  }

  onMessage(split: Split, passOn: boolean): void {
    if (this.sinceLastMs < DEAF_MS) return
    if (this.reason === undefined && this.own.length === 0) this.warn(split)
    this.spread(split, passOn)
  }

  /** A full newcomer is left to the next round, since it would pass old news on as new. */
  inform(newcomer: Link): void {
    if (this.last?.isPassedOn === true && this.reason !== undefined && !newcomer.full)
      this.tell(newcomer, this.last.split)
  }

  private get sinceLastMs(): number {
    return this.context.nowMs - (this.last?.atMs ?? -Infinity)
  }

  private spread(split: Split, isPassedOn: boolean): void {
    this.last = { atMs: this.context.nowMs, split, isPassedOn }
    if (isPassedOn) for (const link of this.links.all()) this.tell(link, split)
    this.onSplit(describe(split))
  }

  private tell(link: Link, split: Split): void {
    if (!link.isFirstRelease) link.send(split)
  }

  private warn(split: Split): void {
    const remedy = 'let one dial the other, or add a full peer that both can dial'
    this.context.warn('unreachable', `${describe(split)}, so events may be missed; ${remedy}`)
  }
}

function describe({ one, other }: Split): string {
  return `the full peers ${one} and ${other} cannot reach each other, even through a relay`
}
