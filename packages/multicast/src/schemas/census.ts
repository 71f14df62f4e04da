import { DEFAULT_REPLICAS, type Schema } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import {
  HOME_INDEX,
  homeCells,
  cellsOf,
  PIECES_INDEX,
  shardOf,
  shardsOf,
  nameOfHomeLog,
  type Cell,
} from '../model/cell.js'
import type { SchemaRecord } from '../model/schema-record.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { DomainInfo } from '../runtime/info.js'
import type { Answer, Counted, Question } from '../wire/messages.js'
import { changeOf, limitsOf } from './schema-change.js'

/** Long enough for a frozen root to be given up, and for the next to hear from its holders. */
const PATIENCE_MS = 10_000

/** Asks the root of each home cell, shard, key cell and piece cell what it keeps, and adds the answers up. */
export class Census {
  private readonly answers = new Map<Cell, Answer>()
  private readonly cells: Cell[]
  private readonly open: Set<Cell>
  private readonly question: Question

  /** With `next`, it also works out what announcing that schema would do. */
  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    domain: string,
    private readonly record: SchemaRecord | undefined,
    private readonly next: Schema | undefined,
  ) {
    const keyIndex = record?.keptHistory(context.wallMs) && record.keyIndex
    const pieces = record?.keptHistory(context.wallMs) === undefined ? [] : cellsOf(domain, PIECES_INDEX)
    this.cells = [...homeCells(domain), ...(keyIndex === undefined ? [] : cellsOf(domain, keyIndex)), ...pieces]
    this.open = new Set(this.cells)
    this.question = { type: 'count', ...(next?.history && limitsOf(next.history, context.retentionMs)) }
  }

  /** Whether any root was reached, or said to be out of reach. */
  get wasAnswered(): boolean {
    return this.answers.size > 0
  }

  take(done: (info: DomainInfo) => void): void {
    const close = (cells: Cell[]): void => {
      if (this.open.size === 0) return
      for (const cell of cells) this.open.delete(cell)
      if (this.open.size === 0) done(this.result())
    }
    const count = (cell: Cell): void =>
      this.ask(cell, new Backoff(), (answer) => {
        const shards = answer.type === 'counted' && shardOf(cell) === 0 && this.open.has(cell) ? answer.shards : 0
        for (const shard of shardsOf(cell, shards ?? 0)) {
          this.cells.push(shard)
          this.open.add(shard)
          count(shard)
        }
        close([cell])
      })
    for (const cell of this.cells) count(cell)
    this.context.after('awaitCounts', PATIENCE_MS, () => close(this.cells))
  }

  private ask(cell: Cell, backoff: Backoff, done: (answer: Answer) => void): void {
    if (!this.open.has(cell)) return
    this.requests.ask(cell, this.question, (answer) => {
      if (answer.type === 'counted' || answer.type === 'refused') this.answers.set(cell, answer)
      if (answer.type === 'refused' || (answer.type === 'counted' && !answer.gathering)) return done(answer)
      this.context.after('countAgain', backoff.next(), () => this.ask(cell, backoff, done))
    })
  }

  private result(): DomainInfo {
    const { context, record, next } = this
    const replicas = record?.schema.replicas ?? DEFAULT_REPLICAS
    const counts = [...this.answers].flatMap(([cell, answer]) => (answer.type === 'counted' ? { cell, ...answer } : []))
    // Key cells hold second copies of some events.
    const homes = counts.filter(({ cell }) => cell.index === HOME_INDEX)
    const times = homes.flatMap(({ oldestMs, newestMs }) => [oldestMs ?? [], newestMs ?? []].flat())
    const info = {
      schemaVersion: record?.schema.version,
      events: sumOf(homes, 'events'),
      bytes: sumOf(counts, 'bytes'),
      oldest: times.length === 0 ? undefined : Math.min(...times),
      newest: times.length === 0 ? undefined : Math.max(...times),
      hiddenUntil: record?.hidesHistory(context.wallMs) === true ? record.hidden?.untilMs : undefined,
      replicas,
      lacking: this.cells.flatMap((cell) => {
        const { holders = Infinity } = counts.find((count) => count.cell === cell) ?? {}
        return holders < replicas ? { cell: nameOf(cell), holders } : []
      }),
      unknown: this.cells.flatMap((cell) => {
        // Most piece cells are empty, and whatever keeps them from answering shows in the other cells too.
        const reason = cell.index === PIECES_INDEX ? undefined : doubtOf(this.answers.get(cell))
        return reason === undefined ? [] : { cell: nameOf(cell), reason }
      }),
    }
    const stock = { ...info, leaving: sumOf(homes, 'leaving') }
    return { ...info, change: next && changeOf(context, record, next, stock) }
  }
}

function sumOf(counts: Counted[], figure: 'events' | 'bytes' | 'leaving'): number {
  return counts.reduce((sum, count) => sum + count[figure], 0)
}

function nameOf(cell: Cell): string {
  const { index, number } = cell
  return index === HOME_INDEX ? nameOfHomeLog(cell) : `${index === PIECES_INDEX ? index : 'key'} ${number}`
}

function doubtOf(answer: Answer | undefined): string | undefined {
  if (answer?.type === 'refused') return answer.reason
  if (answer?.type !== 'counted') return 'no root answered'
  if (answer.holdersAbsent) return 'peers that may hold more have not come back'
  return answer.gathering ? 'the root is still gathering the log from its holders' : undefined
}
