import { homeCells, keyCells } from '../model/cell.js'
import type { Answer } from '../wire/messages.js'
import type { FeedParts } from './feed.js'

/** Asks now and then whether all writes still reach key cells that can be read, since no tree would tell. */
export class KeyCellWatch {
  private awaited = 0
  private askedMs: number

  constructor(
    private readonly parts: FeedParts,
    private readonly domain: string,
    private readonly onVerdict: (areSound: boolean) => void,
  ) {
    this.askedMs = parts.context.nowMs
  }

  tick(keyIndex: string): void {
    const { context, requests } = this.parts
    if (this.awaited > 0 || context.nowMs < this.askedMs + context.settings.progressMs) return
    this.askedMs = context.nowMs
    const verdicts = new Set<boolean | undefined>()
    for (const cell of [...homeCells(this.domain), ...keyCells(this.domain, keyIndex)]) {
      const isHome = cell.index !== keyIndex
      this.awaited++
      requests.ask(cell, { type: 'survey', keyIndex: isHome ? keyIndex : undefined }, (answer) => {
        verdicts.add(isSound(answer, isHome))
        if (--this.awaited === 0 && (verdicts.has(false) || !verdicts.has(undefined)))
          this.onVerdict(!verdicts.has(false))
      })
    }
  }
}

function isSound(answer: Answer, isHome: boolean): boolean | undefined {
  if (answer.type === 'surveyed') return isHome ? answer.fedMs !== undefined : !answer.holdersAbsent
  return answer.type === 'retry' && answer.cause !== 'firstRelease' ? undefined : false
}
