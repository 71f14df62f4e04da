import { AnyOrder, filterToReview, readPath, usesTime, type ParsedQuery, type Schema } from '@siftcast/schema'
import { UsageError } from '../base/input-errors.js'
import { dateOrderOf } from '../input/dates.js'
import type { ColumnInfo } from '../input/options.js'
import type { InputEvent } from '../input/read-events.js'
import { EventTimes } from '../query/event-times.js'
import type { Span } from '../query/span.js'
import { settleFilter, settledSchema } from './apparent-schema.js'
import { goodEvents, type InputFlags, openInput } from './input-options.js'
import { Progress } from './progress.js'
import type { OpenQuery } from './query-options.js'
import { printWarning } from './status-lines.js'

export interface FileQuery {
  readonly open: OpenQuery
  readonly span: Span
  readonly schema: Schema | undefined
  readonly flags: InputFlags
  readonly maxBytes: number
}

function needsTime(query: ParsedQuery, { sinceMs, untilMs }: Span): boolean {
  return usesTime(query) || (sinceMs ?? untilMs) !== undefined
}

export function checkFileTime(query: ParsedQuery, span: Span): void {
  if (span.time === undefined && needsTime(query, span))
    throw new UsageError("a file's rows have no time of their own; name the column that holds it, as in --time date")
}

/** A query's results, with the file for each of its domains. */
export async function* resultsOfFile(init: FileQuery, signal?: AbortSignal): AsyncGenerator<string[]> {
  const { open, span, schema, flags, maxBytes } = init
  // `--since all` is 0, and a file may have rows from before 1970.
  const [sinceMs, untilMs] = [span.sinceMs === 0 ? -Infinity : (span.sinceMs ?? -Infinity), span.untilMs ?? Infinity]
  const time = needsTime(open(), span) ? span.time : undefined
  const times = new EventTimes(({ message }) =>
    printWarning(message.includes('day/month') ? `${message}; or add --date-order dmy or mdy` : message),
  )
  let columns: readonly ColumnInfo[] | undefined
  let rows: AnyOrder | undefined
  const start = (events: readonly InputEvent[]): AnyOrder => {
    const dates = events.map(({ data }) => time && readPath(data, time)).filter((value) => typeof value === 'string')
    times.format = { dateOrder: flags.dateOrder ?? dateOrderOf(dates) }
    const first = { events, columns, type: flags.type }
    const settled = settledSchema(schema, first)
    const query = open(() => settled)
    settleFilter(() => filterToReview(query, undefined, span.time), schema, first)
    return new AnyOrder(query, () => settled, maxBytes)
  }
  const progress = new Progress('read')
  try {
    for await (const events of goodEvents(
      openInput(flags, schema, { signal, onColumns: (found) => (columns = found) }),
    )) {
      rows ??= start(events)
      for (const event of events) {
        const timeMs = time === undefined ? 0 : times.read(event.data, time)
        if (timeMs < sinceMs || timeMs >= untilMs) continue
        if (!rows.add(event, timeMs)) times.count('untimed', `line ${event.line}: ${times.fault}`)
      }
      yield* rows.advance()
      if (!process.stdout.isTTY) progress.add(events.length)
    }
  } finally {
    progress.stop()
    times.report({ isLast: true })
  }
  signal?.throwIfAborted()
  yield* (rows ?? start([])).advance({ isEnd: true })
}
