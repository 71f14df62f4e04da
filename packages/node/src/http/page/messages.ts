// What the messages of a stream or view do to a watch.
import type { Gap } from '../../api/domain.js'
import { bounded, EventRow, GapRow } from './rows.js'
import type { Watch } from './state.js'

const MAX_WARNINGS = 5

export interface Message {
  type: string
  data: string
  /** The place to resume from. */
  id: string | undefined
  /** Of a view's change. */
  key: string | undefined
}

export function messagesIn(blocks: string[]): Message[] {
  return blocks.flatMap((block) => {
    const lines = block.split('\n')
    const field = (start: string): string | undefined =>
      lines.find((line) => line.startsWith(start))?.slice(start.length)
    const data = field('data: ')
    return data === undefined
      ? []
      : [{ type: field('event: ') ?? 'message', data, id: field('id: '), key: field('key: ') }]
  })
}

export function afterMessages(before: Watch, messages: Message[]): Watch {
  const watch = { ...before }
  const oldestFirst = new Map(watch.rows.toReversed().map((row) => [row.key, row]))
  for (const { type, data, key = '' } of messages) {
    switch (type) {
      case 'subscribed':
        watch.phase = 'live'
        watch.fault = undefined
        watch.warnings = (JSON.parse(data) as { warnings: string[] }).warnings.slice(-MAX_WARNINGS)
        // A view starts afresh on each connection.
        if (watch.query.mode !== 'view') break
        oldestFirst.clear()
        watch.total = 0
        break
      case 'message': {
        // A stream that resumes may repeat some.
        const row = new EventRow(data)
        if (!oldestFirst.has(row.key)) watch.total++
        oldestFirst.set(row.key, row)
        break
      }
      case 'enter':
      case 'update':
      case 'leave':
        watch.total += Number(type === 'enter') - Number(type === 'leave')
        oldestFirst.delete(key)
        if (type !== 'leave') oldestFirst.set(key, new EventRow(data, key))
        break
      case 'gap': {
        const row = new GapRow((JSON.parse(data) as Gap).reason)
        if (watch.query.mode !== 'view') oldestFirst.set(row.key, row)
        watch.gaps++
        watch.lastGap = row.reason
        break
      }
      case 'warning':
        watch.warnings = [...watch.warnings, (JSON.parse(data) as { message: string }).message].slice(-MAX_WARNINGS)
    }
  }
  return { ...watch, rows: bounded([...oldestFirst.values()].reverse()) }
}
