import { cellsOf, homeCells, shardOf, shardsOf, type Cell } from '../model/cell.js'
import { shardingOf } from '../model/sharding.js'
import type { Answer } from '../wire/messages.js'
import type { FeedParts } from './feed.js'

/** The view, as its watch sees it. */
export interface WatchOwner {
  readonly domain: string
  /** It last found that the key cells lack writes, or cannot be read. */
  readonly gathers: boolean
  readSoon: () => void
}

/** Asks now and then for what no tree would tell: whether all writes reach the key cells, and whether those shed values. */
export class KeyCellWatch {
  private awaited = 0
  private askedMs: number
  /** By cell. */
  private readonly shedValues = new Map<string, number | undefined>()

  constructor(
    private readonly parts: FeedParts,
    private readonly owner: WatchOwner,
  ) {
    this.askedMs = parts.context.nowMs
  }

  tick(keyIndex: string): void {
    const { owner, shedValues } = this
    const { context, requests } = this.parts
    if (this.awaited > 0 || context.nowMs < this.askedMs + context.settings.progressMs) return
    this.askedMs = context.nowMs
    let areAllSound = true
    const survey = (cell: Cell): void => {
      const isHome = cell.index !== keyIndex
      this.awaited++
      requests.ask(cell, { type: 'survey', keyIndex: isHome ? keyIndex : undefined }, (answer) => {
        const verdict = isSound(answer, isHome)
        areAllSound &&= verdict === true
        if (answer.type === 'surveyed' && isHome && shardOf(cell) === 0) {
          const { dormant, widest } = shardingOf(answer.heads)
          if (!dormant || owner.gathers) shardsOf(cell, widest).forEach(survey)
        }
        this.awaited--
        if (owner.gathers ? areAllSound && this.awaited === 0 : verdict === false) owner.readSoon()
        // A home log sheds its copies of what the key cells hold.
        if (answer.type !== 'surveyed' || (isHome && !owner.gathers)) return
        if (answer.shedValues !== shedValues.get(cell.id)) owner.readSoon()
        shedValues.set(cell.id, answer.shedValues)
      })
    }
    for (const cell of [...homeCells(owner.domain), ...cellsOf(owner.domain, keyIndex)]) survey(cell)
  }
}

/** Undefined if the answer does not tell. */
function isSound(answer: Answer, isHome: boolean): boolean | undefined {
  if (answer.type === 'surveyed') return isHome ? answer.fedMs !== undefined : !answer.holdersAbsent
  return answer.type === 'retry' && answer.cause !== 'firstRelease' ? undefined : false
}
