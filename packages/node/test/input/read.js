import { Readable } from 'node:stream'
import { readEvents } from '../../dist/input/read-events.js'

/** Reads text or bytes as stdin, in chunks of `chunkBytes`, and collects all that the reader says. */
export async function read(input, { chunkBytes = Infinity, types, ...options } = {}) {
  const bytes = Buffer.from(input ?? '')
  const chunks = []
  for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes))
  const result = { data: [], json: [], lines: [], bad: [], notes: [], warnings: [] }
  const rows = readEvents({
    stdin: Readable.from(chunks),
    type: types && new Map(Object.entries(types)),
    note: (message) => result.notes.push(message),
    warn: (message) => result.warnings.push(message),
    ...options,
  })
  for await (const batch of rows) {
    for (const row of batch) {
      if (row.kind === 'bad') {
        result.bad.push(`${row.line}: ${row.reason}`)
        continue
      }
      result.data.push(row.data)
      result.json.push(row.json)
      result.lines.push(row.line)
    }
  }
  return result
}

/** The message with which the reader stops. */
export function refusal(input, options) {
  return read(input, options).then(
    (result) => Promise.reject(new Error(`it was read: ${JSON.stringify(result)}`)),
    (error) => `${error.code}: ${error.message}`,
  )
}
