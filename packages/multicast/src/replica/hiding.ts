// A reader checks the schema itself, but may have an older one. So a root shows no more of a hidden history than a
// domain with none would have.
import type { Segment } from '../log/segment.js'
import type { Cell } from '../model/cell.js'
import type { Answer, Question } from '../wire/messages.js'
import { readPage } from './pages.js'

/** A live reader surveys too, but only for the heads that it lacks. */
export function readsHistory(question: Question): boolean {
  return question.type === 'survey' ? question.from === undefined : ['scan', 'lookUp'].includes(question.type)
}

export function refuseHidden({ domain }: Cell): Answer {
  return { type: 'refused', reason: `${domain} keeps no history any more; its schema has changed` }
}

/** Hidden entries read as trimmed, so a reader that is owed them has a gap. */
export const readRecentPage: typeof readPage = (context, source, pull, asker, respond) => {
  const { nowMs, retentionMs } = context
  const { epoch, from } = pull
  const segment = source?.log.segment(epoch)
  // With no age, it asks for stored events alone.
  const shownFrom = segment && pull.maxAgeMs > 0 ? firstRecentOf(segment, nowMs - retentionMs) : Infinity
  const hiddenTo = Math.min(shownFrom, source?.length ?? 0)
  const to = Math.min(pull.to, hiddenTo)
  if (segment === undefined || from >= to)
    return readPage(context, source, { ...pull, sinceMs: undefined }, asker, respond)
  const block = segment.blocks().findLast((each) => each.from < hiddenTo)
  const youngestMs = block?.newestMs ?? (segment.trimmedTo > 0 ? segment.trimmedAtMs : nowMs)
  const ageMs = Math.floor(Math.max(retentionMs, nowMs - youngestMs))
  respond({ type: 'page', span: { epoch, from, to, entries: [] }, trim: { to: hiddenTo, ageMs, quietMs: 0 } })
}

/** Where memory does not tell, the first block with a recent entry may have older ones too. */
function firstRecentOf(segment: Segment, sinceMs: number): number {
  const block = segment.blocks().find(({ newestMs }) => newestMs >= sinceMs)
  return Math.min(segment.tail.since(sinceMs)[0]?.position ?? Infinity, block?.to ?? Infinity)
}
