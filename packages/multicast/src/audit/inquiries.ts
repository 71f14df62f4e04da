import { utf8 } from '@siftcast/schema'
import * as wire from '../format/generated/siftcast.js'
import { own } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Link } from '../routing/link.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { usable, type Detours } from './detours.js'
import { readStatement, towardOf, type Audit, type Statement } from './statements.js'

const WAYS = 4
/** How long one way has before the next is tried beside it. Entries may take longer to come. */
const PATIENCE_MS = 1500
const ENTRIES_PATIENCE_MS = 3000

export type Inquiry = Omit<wire.Inquiry, 'nonce'>

export interface Addressee {
  readonly peer: string
  /** The first hop by which it last answered, unless that is the usual one. */
  hop: Link | undefined
}

/** Asks one witness by one way after another, until it has signed an answer. `done` is called once, and never at once. */
export function inquire(
  { context, requests, detours }: { context: Context; requests: Requests; detours: Detours },
  cell: Cell,
  witness: Addressee,
  inquiry: Inquiry,
  done: (statement: Statement | undefined) => void,
): void {
  const { cryptography } = context
  const audit: Audit = {
    type: 'audit',
    toward: towardOf(cryptography.positionOf(witness.peer)),
    inquiry: wire.Inquiry.encode({ ...inquiry, nonce: own(utf8(context.draw())) }),
  }
  const patienceMs = inquiry.check?.wantsEntries === true ? ENTRIES_PATIENCE_MS : PATIENCE_MS
  let tried = 0
  let unanswered = 0
  let isOver = false
  const finish = (statement: Statement | undefined): void => {
    if (isOver) return
    isOver = true
    done(statement)
  }
  const tryWay = (hop: Link | undefined): void => {
    const way = ++tried
    const tryNext = (): void => {
      if (!isOver && way === tried && tried < WAYS) tryWay(detours.draw(hop?.peer))
    }
    unanswered++
    if (way < WAYS) context.after('awaitTestimony', patienceMs, tryNext)
    else context.after('awaitTestimony', 2 * patienceMs, () => finish(undefined))
    requests.askVia(hop, cell, audit, (answer) => {
      unanswered--
      if (isOver) return
      const asked = { cell, audit, witness: witness.peer }
      const statement = answer.type === 'testimony' ? readStatement(cryptography, asked, answer) : undefined
      if (statement === undefined) tryNext()
      else witness.hop = hop
      if (statement !== undefined || unanswered === 0) finish(statement)
    })
  }
  tryWay(usable(witness.hop))
}
