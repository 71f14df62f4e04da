import { obtain } from '@siftcast/schema'
import { equals } from 'uint8arrays/equals'
import type { Check } from '../format/generated/siftcast.js'
import { inShard, shardOf, type Cell } from '../model/cell.js'
import { mayHavePublished } from '../model/schema-record.js'
import { batchIn } from '../wire/entries.js'
import { blame } from './blame.js'
import type { Exhibit } from './claims.js'
import type { AuditParts } from './parts.js'
import type { ReaderCheck } from './reader-check.js'
import { digestOfFilters, digestOfTallies, MAX_STRETCHES, type Statement, type Stretch } from './statements.js'

/** One witness is asked in this time, each in turn. */
export const CHECK_EVERY_MS = 5000
/** The statements that one turn may take, however much more the witness says that it has. */
const MAX_STATEMENTS = 64

/** How far the log has been checked against one witness. Its word counts for no other. */
interface Account {
  readonly witness: string
  readonly checked: Map<string, { to: number; atMs: number }>
  askedMs: number
  isAsking: boolean
  /** When it left out entries that a reader has yet to pull from the history. */
  holeMs: number
}

/** One witness's turn. */
interface Turn {
  readonly account: Account
  readonly readers: ReaderCheck[]
  readonly filters: string[]
  sendsFilters: boolean
  wantsEntries: boolean
  left: number
}

/** Checks some readers of one cell against its witnesses: by a digest, and where that differs, entry by entry. */
export class CellCheck {
  private readonly accounts = new Map<string, Account>()
  private nextMs: number
  /** The last witness that had to supply events is asked at every heartbeat for a while, beside the others in their turn. */
  private supplier: Account | undefined
  private suppliedMs = -Infinity

  constructor(
    private readonly parts: AuditParts,
    private readonly cell: Cell,
  ) {
    parts.panelOf(cell).explore()
    this.nextMs = parts.context.nowMs + parts.context.jitter(CHECK_EVERY_MS / 2)
  }

  /** For a reader that has missed some checks. */
  startOver(): void {
    this.accounts.clear()
    this.supplier = undefined
  }

  tick(readers: ReaderCheck[]): void {
    const { context, panelOf, suspicions } = this.parts
    if (isHeldUp(readers)) return
    const { supplier } = this
    if (supplier?.isAsking === false && context.nowMs - this.suppliedMs < context.settings.recoveryWindowMs)
      this.begin(supplier, readers)
    if (context.nowMs < this.nextMs) return
    this.nextMs = context.nowMs + CHECK_EVERY_MS - context.settings.heartbeatMs / 2
    const panel = panelOf(this.cell)
    panel.explore()
    const [unaudited] = panel.firstReleaseHolders
    if (unaudited !== undefined) suspicions.noteFirstRelease(this.cell.domain, unaudited)
    const account = this.nextAccount(panel.witnesses)
    if (account !== undefined) this.begin(account, readers)
  }

  private begin(account: Account, readers: ReaderCheck[]): void {
    const filters = readers.map(({ feed }) => feed.pullFilter.text)
    this.ask({ account, readers, filters, sendsFilters: false, wantsEntries: false, left: MAX_STATEMENTS })
  }

  private nextAccount(witnesses: string[]): Account | undefined {
    const { nowMs, retentionMs } = this.parts.context
    for (const { witness, askedMs } of this.accounts.values())
      if (nowMs - askedMs > retentionMs) this.accounts.delete(witness)
    const open = (witness: string): Account => ({
      witness,
      checked: new Map(),
      askedMs: -1,
      isAsking: false,
      holeMs: -Infinity,
    })
    // The root goes last, since it has had its say.
    const inTurn = [...witnesses.slice(1), ...witnesses.slice(0, 1)].map((each) => obtain(this.accounts, each, open))
    return inTurn.filter(({ isAsking }) => !isAsking).sort((a, b) => a.askedMs - b.askedMs)[0]
  }

  private ask(turn: Turn): void {
    const { context, panelOf } = this.parts
    const { account } = turn
    const { checked } = account
    Object.assign(account, { askedMs: context.nowMs, isAsking: true })
    for (const [epoch, { atMs }] of checked)
      if (context.nowMs - atMs > context.retentionMs || checked.size > MAX_STRETCHES) checked.delete(epoch)
    panelOf(this.cell).ask(account.witness, { check: this.checkOf(turn, checked) }, (statement) => {
      account.isAsking = false
      if (statement === undefined || isHeldUp(turn.readers)) return
      if (this.onStatement(turn, statement) && --turn.left > 0) this.ask(turn)
    })
  }

  private checkOf({ readers, filters, sendsFilters, wantsEntries }: Turn, checked: Account['checked']): Check {
    const { cryptography, nowMs } = this.parts.context
    const claimants = readers.flatMap((reader) => reader.claimants)
    const sinceMs = claimants.reduce((least, { claims }) => Math.min(least, claims.sinceMs), nowMs)
    return {
      filters: sendsFilters ? filters : [],
      filtersDigest: digestOfFilters(cryptography, filters),
      checked: Array.from(checked, ([epoch, { to }]) => ({ epoch, length: to, open: false })),
      // The margin is for the inquiry's own journey.
      maxAgeMs: Math.ceil(nowMs - sinceMs + 2 * CHECK_EVERY_MS),
      wantsEntries,
    }
  }

  /** Says whether to ask again. */
  private onStatement(turn: Turn, { stretches, hasMore, lacksFilters }: Statement): boolean {
    const { nowMs } = this.parts.context
    const hasSentFilters = turn.sendsFilters
    turn.sendsFilters = lacksFilters
    if (lacksFilters) return !hasSentFilters
    for (const stretch of stretches) {
      this.noteHole(turn, stretch)
      const to = turn.wantsEntries
        ? this.examine(turn, stretch)
        : this.agrees(turn, stretch)
          ? stretch.to
          : stretch.from
      turn.account.checked.set(stretch.epoch, { to, atMs: nowMs })
      if (to === stretch.to) continue
      if (!turn.wantsEntries) return (turn.wantsEntries = true)
      hasMore = false
      break
    }
    if (!hasMore) for (const reader of turn.readers) reader.noteInStep()
    return hasMore
  }

  /** The readers then have a window in which to catch up in order. One hole after another does not prolong it. */
  private noteHole({ account, readers }: Turn, { epoch, from }: Stretch): void {
    const { nowMs, retentionMs } = this.parts.context
    if (from <= (account.checked.get(epoch)?.to ?? 0) || nowMs - account.holeMs <= retentionMs) return
    if (readers.some((reader) => reader.awaitsHistoryBefore(epoch, from))) account.holeMs = nowMs
  }

  private agrees({ readers }: Turn, stretch: Stretch): boolean {
    const tallies = readers.map(({ arrivals }) => arrivals.within(stretch))
    return equals(stretch.digest, digestOfTallies(this.parts.context.cryptography, tallies))
  }

  /** Shows the readers a stretch's entries, in order. Returns how far it has come. */
  private examine(turn: Turn, { epoch, to, entries, isRestored, generation }: Stretch): number {
    const { context, schemas } = this.parts
    const { cell } = this
    const followsHole = context.nowMs - turn.account.holeMs < context.settings.recoveryWindowMs
    for (const entry of entries) {
      const { position, ageMs } = entry
      if (!mayHavePublished(schemas.get(cell.domain), entry.batch.header)) continue
      // In a total order, an event that comes in this way is a gap.
      const batch = batchIn({ ...entry, late: true }, cell.number, epoch, context.nowMs)
      const times = { earliestMs: turn.account.askedMs - ageMs, latestMs: context.nowMs - ageMs, isRestored }
      const exhibit = { batch, epoch, position, generation, followsHole, ...times }
      const verdicts = turn.readers.map((reader) => reader.onExhibit(exhibit))
      if (verdicts.includes('late') || verdicts.includes('withheld')) {
        this.supplier = turn.account
        this.suppliedMs = context.nowMs
      }
      const wronged = turn.readers[verdicts.indexOf('withheld')]
      if (wronged !== undefined) this.blame(turn, wronged, exhibit)
      if (verdicts.includes('early')) return position
    }
    return to
  }

  private blame(turn: Turn, { feed }: ReaderCheck, { batch, epoch, position }: Exhibit): void {
    const { cell } = this
    if (!this.parts.suspicions.isNews(`tree/${cell.id}`)) return
    const from = new Map([[epoch, { to: position, atMs: 0 }]])
    const check = { ...this.checkOf({ ...turn, sendsFilters: true }, from), maxAgeMs: 0 }
    blame(this.parts, {
      cell,
      tree: feed.cell ? inShard(feed.cell, shardOf(cell)) : cell,
      witness: turn.account.witness,
      batch,
      check,
    })
  }
}

/** All count the delay, or a parent could set them back in turns. */
function isHeldUp(readers: ReaderCheck[]): boolean {
  const busy = readers.find((reader) => reader.isBusy())
  if (busy?.feed.paused === false) for (const reader of readers) reader.noteHeldUp()
  return busy !== undefined
}
