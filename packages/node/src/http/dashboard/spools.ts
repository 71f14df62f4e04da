import { randomUUID } from 'node:crypto'
import { StoppedError } from '../../api/errors.js'
import type { Exchange, Reading } from '../exchange.js'
import { type Failure, failureOf, HttpError } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'
import { Spool } from './spool.js'

/** A page that has not come for this long is closed or asleep. */
const ABANDONED_MS = 20_000

/** What has been written since the page last came. */
export interface Collected {
  text: string
  wasFull: boolean
  /** Nothing more follows. */
  isLast: boolean
  /** Only with the last. */
  failure: Failure | undefined
  /** Nothing is known of the domain. */
  isUnknown: boolean
}

interface Entry {
  domain: string
  spool: Spool
  stopping: AbortController
  expiry: NodeJS.Timeout
  outcome?: { failure?: Failure }
}

/**
 * The streams, views and fetches of the dashboard's pages. A browser opens six connections to a host, for all its tabs, so a
 * page holds none: it comes for what has been written with short requests.
 */
export class Spools {
  private readonly entries = new Map<string, Entry>()

  constructor(
    private readonly isUnknown: (domain: string) => boolean,
    closing: AbortSignal,
  ) {
    closing.addEventListener('abort', () => {
      for (const id of this.entries.keys()) this.close(id)
    })
  }

  /** Gives the spool's id at once. `serve` may wait for the network. */
  open({ request, query, signal }: Exchange, domain: string, serve: (reading: Reading) => Promise<void>): string {
    signal.throwIfAborted()
    if (this.entries.size >= HTTP_LIMITS.streams)
      throw new HttpError('ERR_LIMIT', `the dashboard is at its limit of ${HTTP_LIMITS.streams} streams; close a tab`)
    const id = randomUUID()
    const expiry = setTimeout(() => this.close(id), ABANDONED_MS).unref()
    const entry: Entry = { domain, spool: new Spool(), stopping: new AbortController(), expiry }
    this.entries.set(id, entry)
    serve({ request: { headers: request.headers }, query, response: entry.spool, signal: entry.stopping.signal }).then(
      () => (entry.outcome = {}),
      (error: unknown) => (entry.outcome = { failure: failureOf(error) }),
    )
    return id
  }

  collect(id: string): Collected {
    const entry = this.entries.get(id)
    if (entry === undefined) throw new HttpError('ERR_NOT_FOUND', 'the peer no longer has this stream')
    const { domain, spool, expiry, outcome } = entry
    expiry.refresh()
    const taken = spool.take()
    const isLast = outcome !== undefined && spool.isEmpty
    if (isLast) this.close(id)
    return { ...taken, isLast, failure: isLast ? outcome.failure : undefined, isUnknown: this.isUnknown(domain) }
  }

  close(id: string): void {
    const entry = this.entries.get(id)
    this.entries.delete(id)
    clearTimeout(entry?.expiry)
    entry?.stopping.abort(new StoppedError('the page has closed this stream'))
  }
}
