import { setImmediate as nextTurn } from 'node:timers/promises'
import { Limiter } from '../../base/waiting.js'
import { HttpError } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'
import type { GatewayDomains } from './domains.js'

/** Each byte that is written makes room for another, which the peer then reads and parses in the same turn. */
const BYTES_PER_TURN = 4 * 1024 * 1024
/** What comes for a replay stays in the heap until all its logs have answered. */
const REPLAYS_STARTING = 8

const limitOf = (what: string, remedy: string): HttpError =>
  new HttpError('ERR_LIMIT', `the gateway is at its limit of ${what}; ${remedy}`)

/** What the gateway's streams, views and fetches share, so that all of them together have a bound. */
export class Audience {
  size = 0
  unsentBytes = 0
  private fetches = 0
  private readonly replays = new Limiter(REPLAYS_STARTING)
  private readonly writers = new Limiter(1)
  private bytesThisTurn = 0

  constructor(readonly domains: GatewayDomains) {}

  async admit(serve: () => Promise<void>): Promise<void> {
    if (this.size >= HTTP_LIMITS.streams)
      throw limitOf(`${HTTP_LIMITS.streams} streams`, 'close one, or run another peer')
    this.size++
    try {
      await serve()
    } finally {
      this.size--
    }
  }

  async admitFetch(serve: () => Promise<void>): Promise<void> {
    if (this.fetches >= HTTP_LIMITS.fetches) throw limitOf(`${HTTP_LIMITS.fetches} fetches at once`, 'try again')
    this.fetches++
    try {
      await serve()
    } finally {
      this.fetches--
    }
  }

  /** Starts what reads stored events, a few at a time. */
  startReplay<Reader>(start: () => Promise<Reader>, { latest = false }: { latest?: boolean }): Promise<Reader> {
    return this.replays.run(() => {
      if (!latest || this.unsentBytes < HTTP_LIMITS.unsentBytes) return start()
      throw limitOf('bytes that its clients have yet to read (unsentBytes)', 'try again')
    })
  }

  /** Resolves in the first turn of the event loop that has room for so many bytes. */
  takeTurn(bytes: number): Promise<void> {
    return this.writers.run(async () => {
      if (this.bytesThisTurn >= BYTES_PER_TURN) await nextTurn()
      if (this.bytesThisTurn === 0) setImmediate(() => (this.bytesThisTurn = 0))
      this.bytesThisTurn += bytes
    })
  }
}
