import { filterWarnings, parseFilter } from '@siftcast/schema'
import { once } from 'node:events'
import type { Gap, ViewChange } from '../../api/domain.js'
import type { BulkView } from '../../api/internal.js'
import { markHandled } from '../../base/waiting.js'
import type { Reading } from '../exchange.js'
import { EventStream, messageOf, notice } from './event-stream.js'
import type { Audience } from './audience.js'
import { checkParameters } from './parameters.js'

/** A change waits in the view, where a newer one replaces it, for as long as it can. */
const MAX_WRITE_CHARS = 256 * 1024

/** `GET /domains/NAME/view`: a view as Server-Sent Events. Each connection begins with an `enter` for every value. */
export function serveView(
  audience: Audience,
  exchange: Reading,
  name: string,
  textOf = ({ event, type }: ViewChange): string => messageOf(event, type),
): Promise<void> {
  const { query, response, signal } = exchange
  checkParameters(query, ['filter'])
  const filter = parseFilter(query.get('filter') ?? '')
  const stream = new EventStream(exchange, audience.domains)
  /** The newest that the client has yet to be told of. */
  let gap: Gap | undefined
  let isRelaying = false

  function tellGap(): void {
    if (gap === undefined || !isRelaying || response.writableNeedDrain) return
    stream.write(notice('gap', gap))
    gap = undefined
  }

  async function open(): Promise<{ view: BulkView; warnings: string[] }> {
    const domain = await audience.domains.open(name, signal)
    const onGap = (found: Gap): void => {
      gap = found
      tellGap()
    }
    const view = await audience.startReplay(() => domain.lean.view(filter, { onGap, signal }), {})
    return { view, warnings: filterWarnings(filter, domain.schema) }
  }

  async function send(changes: ViewChange[]): Promise<void> {
    let text = ''
    for (const change of changes) {
      text += textOf(change)
      if (text.length < MAX_WRITE_CHARS && change !== changes.at(-1)) continue
      const piece = Buffer.from(text)
      text = ''
      await audience.takeTurn(piece.length)
      stream.write(piece)
      if (response.writableNeedDrain) await once(response, 'drain', { signal })
    }
  }

  return stream.run(open, async ({ view, warnings }) => {
    const close = (): void => markHandled(view.close())
    signal.addEventListener('abort', close)
    response.on('drain', tellGap)
    try {
      signal.throwIfAborted()
      stream.write(notice('subscribed', { domain: name, filter: filter.text, warnings, values: view.values().length }))
      isRelaying = true
      tellGap()
      for (let changes = await view.read(); changes !== undefined; changes = await view.read()) await send(changes)
    } finally {
      close()
    }
  })
}
