import type { Filter } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Cell } from '../model/cell.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, Entry, Head, Question } from '../wire/messages.js'
import { GAPS } from './gaps.js'
import { ANY_AGE_MS } from './owed.js'

type Page = Extract<Answer, { type: 'page' }>

/** The read of the latest values, as its sources see it. */
export interface SourceOwner {
  readonly isOver: boolean
  readonly elapsedMs: number
  /** A change `isFresh` if it is known to have been appended during the read. */
  onEntry: (source: LatestSource, entry: Entry, isFresh: boolean) => void
  onGap: (reason: string) => void
  /** The root has refused, or a peer of the first release has come in its way. */
  onDenied: (source: LatestSource, answer: Answer, goOnWithout: () => void) => void
  onProgress: () => void
}

/**
 * Reads the latest values of one log, home or key cell, in two rounds: first the `latest` up to its heads, and then the
 * `changes` up to newer heads, because a root leaves out a value that is superseded while the first is being read.
 */
export class LatestSource {
  heads: Head[] = []
  holdersAbsent = false
  fedMs: number | undefined
  isDenied = false
  /** Entries that were fed to key cells have left its log. */
  mayHaveShed = false
  /** A page of the heads that did not fit among the newest, and the epoch up to which those have been listed. */
  private older: { heads: Head[]; to: string } = { heads: [], to: '' }
  private readonly positions = new Map<string, number>()
  /** The segments that a root was appending to during the read. */
  private readonly open = new Set<string>()
  private readonly backoff = new Backoff()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly owner: SourceOwner,
    readonly cell: Cell,
  ) {}

  survey(keyIndex: string | undefined, done: () => void): void {
    this.ask({ type: 'survey', keyIndex }, done, (answer) => {
      if (answer.type !== 'surveyed') return undefined
      const { heads, holdersAbsent, fedMs } = answer
      Object.assign(this, { holdersAbsent, fedMs })
      this.learn(heads)
      return done
    })
  }

  learn(heads: Head[]): void {
    this.heads = heads
    for (const { epoch, length, open, sharding } of heads) {
      if (open) this.open.add(epoch)
      if (sharding?.marker === true) this.positions.set(epoch, length)
    }
  }

  /** Reads the latest values among the entries of one segment from `from` on, and nothing else. */
  readStretch(head: Head, from: number, filter: Filter, done: () => void): void {
    this.heads = [{ ...head }]
    this.positions.set(head.epoch, from)
    this.read('latest', filter, done)
  }

  /** Takes the place of the first round. `done` is told whether the root could vouch for its answer. */
  lookUp(key: string, done: (isSure: boolean) => void): void {
    const unsure = (): void => done(false)
    this.ask({ type: 'lookUp', key }, unsure, (answer) => {
      if (answer.type !== 'page') return answer.type === 'surveyed' ? unsure : undefined
      this.take(answer, 0)
      this.skip()
      return () => done(true)
    })
  }

  /** Passes over all up to the heads. */
  skip(): void {
    for (const { epoch, length } of this.heads) this.positions.set(epoch, length)
  }

  read(round: 'latest' | 'changes', filter: Filter, done: () => void): void {
    const isUnread = ({ epoch, length }: Head): boolean => (this.positions.get(epoch) ?? 0) < length
    const head = this.older.heads.find(isUnread) ?? this.heads.find(isUnread)
    if (head === undefined) return round === 'latest' ? this.readOlder(filter, done) : done()
    const { epoch, length: to } = head
    const from = this.positions.get(epoch) ?? 0
    const isOpen = round === 'changes' && this.open.has(epoch)
    // Any other segment that grew may have come from across a partition, with values that were superseded long ago.
    const maxAgeMs = round === 'latest' ? 0 : isOpen ? ANY_AGE_MS : Math.ceil(this.owner.elapsedMs)
    this.ask({ type: 'pull', filter, epoch, from, to, maxAgeMs, sinceMs: 0, latestOnly: true }, done, (answer) => {
      if (answer.type !== 'page' || answer.span.epoch !== epoch) return undefined
      if (answer.span.from > from || answer.span.to <= from) return undefined
      this.positions.set(epoch, answer.span.to)
      if (isOpen && answer.trim.to > from) this.owner.onGap(GAPS.overtaken)
      this.take(answer, maxAgeMs)
      // The timer keeps a long log of this peer's own, whose pages come at once, from blocking all else.
      return () => this.context.after('readPage', 0, () => this.read(round, filter, done))
    })
  }

  private readOlder(filter: Filter, done: () => void): void {
    const { to: from } = this.older
    const newestFrom = this.heads.at(-WIRE_LIMITS.headsPerMessage)?.epoch ?? ''
    if (from >= newestFrom) return done()
    this.ask({ type: 'survey', from }, done, (answer) => {
      if (answer.type !== 'surveyed') return undefined
      // The first release, as the root or on the way to it, knows only the newest heads.
      if (answer.from !== from) this.owner.onGap(GAPS.tooManyRoots)
      const last = answer.from === undefined ? '' : (answer.heads.at(-1)?.epoch ?? '')
      this.older = { heads: answer.heads, to: last > from ? last : newestFrom }
      return () => this.read('latest', filter, done)
    })
  }

  private take({ span, trim }: Page, maxAgeMs: number): void {
    this.context.counters.catchUps++
    this.mayHaveShed ||= Math.min(trim.to, trim.fed?.to ?? 0) > 0
    if (trim.damaged === true) this.owner.onGap("some latest values are damaged on their holder's disk")
    for (const entry of span.entries) this.owner.onEntry(this, entry, entry.ageMs < maxAgeMs)
  }

  /** Asks until `use` has a use for the answer, and so gives the next step. */
  private ask(question: Question, onDenied: () => void, use: (answer: Answer) => (() => void) | undefined): void {
    const { owner } = this
    if (owner.isOver) return
    this.requests.ask(this.cell, question, (answer) => {
      if (owner.isOver) return
      if (answer.type === 'refused' || (answer.type === 'retry' && answer.cause === 'firstRelease')) {
        this.isDenied = true
        return owner.onDenied(this, answer, onDenied)
      }
      const next = use(answer)
      if (next === undefined)
        return this.context.after('pullAgain', this.backoff.next(), () => this.ask(question, onDenied, use))
      this.backoff.reset()
      owner.onProgress()
      next()
    })
  }
}
