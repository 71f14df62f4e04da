import { readHistoryText, historyText, type History } from '@siftcast/schema'
import { ProtocolError } from '../base/errors.js'
import type { HiddenHistory as Note } from '../format/generated/siftcast.js'

const MAX_HIDDEN_MS = 24 * 60 * 60_000

/** A history that a later version of its schema has dropped. Holders keep it until `untilMs`, and no reader sees it. */
export interface HiddenHistory {
  readonly history: History
  /** Epoch milliseconds. */
  readonly untilMs: number
}

export function hiddenForMs({ ageMs = Infinity }: History): number {
  return Math.min(ageMs, MAX_HIDDEN_MS)
}

/** Hides `history` from now on, or until `untilMs` if that is sooner. */
export function hide(history: History, wallMs: number, untilMs = Infinity): HiddenHistory {
  return { history, untilMs: Math.min(untilMs, Math.floor(wallMs) + hiddenForMs(history)) }
}

export function noteOf({ history, untilMs }: HiddenHistory): Note {
  return { history: historyText(history), untilMs }
}

export function readNote({ history: text, untilMs }: Note): HiddenHistory {
  const history = readHistoryText(text)
  if (history === undefined) throw new ProtocolError('a hidden history is malformed')
  return { history, untilMs }
}
