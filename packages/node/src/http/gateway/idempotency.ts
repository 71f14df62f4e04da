import { createHash, hash } from 'node:crypto'
import { raceSignal } from 'race-signal'
import { UsageError } from '../../api/errors.js'
import type { Row } from '../../input/rows.js'
import { HttpError } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'

/** What the answer to a POST tells. */
export interface Account {
  published: number
  refused: number
  rows: { line: number; message: string }[]
  warnings: string[] | undefined
}

/** Rows by their places in the body, up to but not including `to`. */
export interface RowRange {
  from: number
  to: number
}

/** How far the requests with one key have come. */
export interface Progress {
  account: Account
  /** The number of rows that were sent or refused, and their digest. */
  taken: number
  digest: string
  /** Those of them that the network did not acknowledge. */
  unacknowledged: RowRange[]
  /** The body had no more. */
  isWhole: boolean
}

export function noProgress(): Progress {
  const account = { published: 0, refused: 0, rows: [], warnings: undefined }
  return { account, taken: 0, digest: '', unacknowledged: [], isWhole: false }
}

const otherBody = (): HttpError =>
  new HttpError('ERR_IDEMPOTENCY_KEY', 'this Idempotency-Key came with other events before; give each body its own')

/** Holds one body against those that came with its key before. */
export class BodyCheck {
  private readonly hash = createHash('sha256')
  private rows = 0

  constructor(private readonly progress: Progress) {}

  add(row: Row): void {
    const { taken, digest, isWhole } = this.progress
    if (this.rows >= taken && isWhole) throw otherBody()
    this.hash.update(row.kind === 'json' ? row.json : '').update('\n')
    if (++this.rows === taken && this.digest() !== digest) throw otherBody()
  }

  end(): void {
    if (this.rows < this.progress.taken) throw otherBody()
    this.progress.isWhole = true
  }

  /** However the request has ended. */
  record(): void {
    if (this.rows > this.progress.taken) Object.assign(this.progress, { taken: this.rows, digest: this.digest() })
  }

  private digest(): string {
    return this.hash.copy().digest('base64')
  }
}

/** The keys of the last ten minutes. None is forgotten early: at the limit, new ones are refused. */
export class IdempotencyKeys {
  /** In the order in which they expire. */
  private readonly kept = new Map<string, { progress: Progress; weight: number; untilMs: number }>()
  private readonly inUse = new Map<string, Promise<unknown>>()
  private weight = 0

  constructor(private readonly nowMs = () => performance.now()) {}

  /** Runs the requests with one key one after another, and gives each the progress of those before it. */
  async use(
    { scope, key, signal }: { scope: string; key: string; signal: AbortSignal },
    work: (progress: Progress) => Promise<void>,
  ): Promise<void> {
    if (key === '' || key.length > HTTP_LIMITS.idempotencyKeyChars)
      throw new UsageError(`an Idempotency-Key has 1 to ${HTTP_LIMITS.idempotencyKeyChars} characters; use a UUID`)
    const id = hash('sha256', `${scope}\n${key}`, 'base64')
    for (let other = this.inUse.get(id); other !== undefined; other = this.inUse.get(id))
      await raceSignal(other, signal)
    const progress = this.takeOut(id)
    const { promise, resolve } = Promise.withResolvers()
    this.inUse.set(id, promise)
    try {
      await work(progress)
    } finally {
      if (progress.taken > 0) this.keep(id, progress)
      this.inUse.delete(id)
      resolve(undefined)
    }
  }

  private takeOut(id: string): Progress {
    for (const [oldest, { untilMs }] of this.kept) {
      if (untilMs > this.nowMs()) break
      this.forget(oldest)
    }
    const progress = this.forget(id)
    if (progress !== undefined || this.weight < HTTP_LIMITS.idempotencyKeys) return progress ?? noProgress()
    const remedy = 'put more events in each request, or try again later'
    throw new HttpError('ERR_LIMIT', `the gateway holds its limit of ${HTTP_LIMITS.idempotencyKeys} keys; ${remedy}`)
  }

  private keep(id: string, progress: Progress): void {
    // A copy, since a message that quotes part of a row may keep all the row's text alive.
    const account = progress.account.refused === 0 ? progress.account : structuredClone(progress.account)
    const weight = 1 + account.rows.length + progress.unacknowledged.length
    this.kept.set(id, {
      progress: { ...progress, account },
      weight,
      untilMs: this.nowMs() + HTTP_LIMITS.idempotencyKeyMs,
    })
    this.weight += weight
  }

  private forget(id: string): Progress | undefined {
    const entry = this.kept.get(id)
    this.kept.delete(id)
    this.weight -= entry?.weight ?? 0
    return entry?.progress
  }
}
