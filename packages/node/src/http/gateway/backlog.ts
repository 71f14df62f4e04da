import { once } from 'node:events'
import type { SiftcastEvent } from '../../api/domain.js'
import type { BulkSubscription } from '../../api/internal.js'
import { markHandled } from '../../base/waiting.js'
import type { Reading } from '../exchange.js'
import type { Audience } from './audience.js'

export interface Relaying {
  /** Gives bytes where other clients share them. */
  textOf: (event: SiftcastEvent) => string | Buffer
  /** It is called when the events in `pieces`, and no later ones, count as consumed. */
  write: (pieces: Buffer[]) => void
}

function piecesOf(texts: (string | Buffer)[]): Buffer[] {
  const pieces: Buffer[] = []
  let run = ''
  for (const text of texts) {
    if (typeof text === 'string') {
      run += text
      continue
    }
    pieces.push(Buffer.from(run), text)
    run = ''
  }
  return [...pieces, Buffer.from(run)].filter(({ length }) => length > 0)
}

/**
 * What waits for one client. Events become bytes as they arrive, so a client that does not read keeps nothing in the heap.
 * They count as consumed only when they are written, so such a client's subscription falls behind.
 */
export class Backlog {
  private readonly pieces: Buffer[] = []
  private events = 0
  private bytes = 0
  private endsInGap = false
  private hasEnded = false
  private news: PromiseWithResolvers<undefined> | undefined

  constructor(
    private readonly audience: Audience,
    private readonly exchange: Reading,
  ) {}

  get isEmpty(): boolean {
    return this.pieces.length === 0
  }

  /** A second gap with no event between would tell the client nothing. */
  addGap(text: string): void {
    if (!this.endsInGap) this.add([text], 0)
  }

  /** Writes all that the subscription gives, and then closes it. It fails if that does, or if the exchange ends. */
  async relay(subscription: BulkSubscription, { textOf, write }: Relaying): Promise<void> {
    const { signal } = this.exchange
    const close = (): void => markHandled(subscription.close())
    signal.addEventListener('abort', close)
    const filling = this.fill(subscription, textOf)
    markHandled(filling)
    try {
      while (!this.hasEnded || !this.isEmpty) {
        signal.throwIfAborted()
        if (this.isEmpty) await (this.news ??= Promise.withResolvers()).promise
        else await this.writeAll(subscription, write)
      }
      signal.throwIfAborted()
      await filling
    } finally {
      this.audience.unsentBytes -= this.bytes
      this.hasEnded = true
      close()
    }
  }

  private async fill(subscription: BulkSubscription, textOf: Relaying['textOf']): Promise<void> {
    // In a function of its own, since a loop's variable would keep the last events alive while it waits.
    const takeNext = async (): Promise<boolean> => {
      const events = await subscription.read()
      if (events !== undefined) this.add(events.map(textOf), events.length)
      return events !== undefined
    }
    try {
      while (await takeNext());
    } finally {
      this.hasEnded = true
      this.news?.resolve(undefined)
    }
  }

  private add(texts: (string | Buffer)[], events: number): void {
    if (this.hasEnded) return
    for (const piece of piecesOf(texts)) {
      this.pieces.push(piece)
      this.bytes += piece.length
      this.audience.unsentBytes += piece.length
    }
    this.events += events
    this.endsInGap = events === 0
    this.news?.resolve(undefined)
    this.news = undefined
  }

  private async writeAll(subscription: BulkSubscription, write: Relaying['write']): Promise<void> {
    const { audience, exchange } = this
    await audience.takeTurn(this.bytes)
    const { bytes } = this
    subscription.consumed(this.events)
    this.events = 0
    this.endsInGap = false
    write(this.pieces.splice(0))
    if (exchange.response.writableNeedDrain) await once(exchange.response, 'drain', { signal: exchange.signal })
    this.bytes -= bytes
    audience.unsentBytes -= bytes
  }
}
