import { parseFilter } from '@siftcast/schema'
import type { Gap } from '../../api/domain.js'
import { envelopeOf } from '../../output/event-writer.js'
import type { Reading } from '../exchange.js'
import { failureOf } from '../failure.js'
import { Backlog } from './backlog.js'
import type { Audience } from './audience.js'
import { checkParameters, countIn, flagIn } from './parameters.js'

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`

/** `GET /domains/NAME/history`: a fetch as NDJSON, in the form of `fetch --cursor`. */
export function serveHistory(audience: Audience, exchange: Reading, name: string): Promise<void> {
  const { query, response, signal } = exchange
  checkParameters(query, ['filter', 'since', 'until', 'after', 'before', 'last', 'latest'])
  const filter = parseFilter(query.get('filter') ?? '')
  const backlog = new Backlog(audience, exchange)
  const [since, until, after, before] = ['since', 'until', 'after', 'before'].map((key) => query.get(key) ?? undefined)
  const options = {
    ...{ since, until, after, before, signal },
    last: countIn(query, 'last'),
    latest: flagIn(query, 'latest'),
    onGap: (gap: Gap) => backlog.addGap(lineOf({ gap })),
  }

  function write(pieces: Buffer[]): void {
    if (!response.headersSent)
      response.writeHead(200, { 'Content-Type': 'application/x-ndjson', 'X-Accel-Buffering': 'no' })
    for (const piece of pieces) response.write(piece)
  }

  return audience.admitFetch(async () => {
    const domain = await audience.domains.open(name, signal)
    const stored = await audience.startReplay(() => domain.lean.fetch(filter, options), options)
    try {
      await backlog.relay(stored, { textOf: (event) => `${envelopeOf(event, true)}\n`, write })
      write([])
      response.end()
    } catch (error) {
      const cause: unknown = signal.aborted ? signal.reason : error
      if (!response.headersSent) throw cause
      // With no last chunk, every client sees that the answer is not whole.
      response.write(lineOf({ error: failureOf(cause) }), () => response.destroy())
    }
  })
}
