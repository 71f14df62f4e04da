import { admitEvent, type AdmittedEvent } from '@siftcast/schema'
import { pipe } from 'it-pipe'
import { openBytes, plainBytes } from './bytes.js'
import { codeOf, messageOf, quote, UsageError } from '../base/input-errors.js'
import { openEnvelope } from './envelope.js'
import { detectFormat } from './format.js'
import { JsonDocumentReader } from './json-document.js'
import { LinesReader, NdjsonReader } from './ndjson.js'
import type { InputOptions, NamedInput } from './options.js'
import { type Retyper, retyperFor } from './retype.js'
import { type BadRow, badRow, type JsonRow, maxRowBytes, type Row, type RowReader } from './rows.js'
import { SampledText } from './sampled-text.js'
import { decodeText, isDecoded, NOT_DECODED } from './text.js'
import { TimestampWarner } from './timestamp-warner.js'

/** An event that the schema has admitted, with the line where it starts. */
export type InputEvent = AdmittedEvent & {
  readonly kind: 'event'
  readonly line: number
  readonly payload?: Uint8Array
}

export type InputRow = InputEvent | BadRow

/**
 * The events and bad rows of a file or of stdin, in order: an array for each piece of input as it arrives.
 * It throws where the input cannot be read at all, or only by guessing.
 */
export async function* readEvents(options: InputOptions): AsyncGenerator<InputRow[]> {
  const source = await openBytes(options.file, () => options.stdin ?? process.stdin)
  const input = { ...options, name: source.name, timestamps: new TimestampWarner(options.warn) }
  const close = (): void => void source.stream.destroy()
  options.signal?.addEventListener('abort', close)
  try {
    options.signal?.throwIfAborted()
    const batches = pipe(
      plainBytes(source),
      (bytes) => decodeText(bytes, input),
      (texts) => parse(new SampledText(texts, source.isLive), input),
    )
    for await (const rows of batches) if (rows.length > 0) yield rows
  } catch (error) {
    if (options.signal?.aborted !== true) throw error
  } finally {
    options.signal?.removeEventListener('abort', close)
    close()
  }
}

const READERS = { ndjson: NdjsonReader, json: JsonDocumentReader, lines: LinesReader }

/** Tells the format from the start of the text, and then parses and admits all of it. */
async function* parse(text: SampledText, input: NamedInput): AsyncGenerator<InputRow[]> {
  const format = input.format ?? (input.delimiter || input.headerLine ? 'csv' : await detectFormat(text, input.name))
  if ((format === 'csv' || format === 'lines') && input.hasEnvelopes) {
    const kind = format === 'csv' ? 'CSV' : 'plain lines'
    throw new UsageError(`${input.name} reads as ${kind}, and --meta takes only JSON; fetch it with --output ndjson`)
  }
  // Imported late, so that only CSV pays for loading papaparse.
  const reader: RowReader =
    format === 'csv'
      ? await (await import('./csv/table.js')).openTable(text, input)
      : new READERS[format](maxRowBytes(input.hasEnvelopes))
  const retyper = format === 'csv' ? undefined : retyperFor(input)
  const admit = admitterFor(input, retyper)
  for await (const chunk of text.read()) yield reader.push(chunk).map(admit)
  yield reader.end().map(admit)
  for (const unseen of retyper?.unseen ?? []) input.warn(`--type names ${quote(unseen)}, which no event has; check it`)
}

function admitterFor(
  { schema, timestamps, hasEnvelopes }: NamedInput,
  retyper: Retyper | undefined,
): (row: Row) => InputRow {
  const moments = schema?.attributes.filter(({ type }) => type === 'timestamp') ?? []
  return (row) => {
    if (row.kind === 'bad') return row
    const { line, element } = row
    if (!isDecoded(row.json)) return badRow(line, NOT_DECODED, element)
    try {
      const { json: given, payload }: { json: string; payload?: Uint8Array } = hasEnvelopes
        ? openEnvelope(row.json)
        : row
      const written = retyper?.retype(given) ?? given
      const { json, data } = admitEvent(written, schema, payload?.length)
      for (const attribute of moments) timestamps.checkAdmitted(attribute, data, written)
      return { kind: 'event', line, json, data, ...(payload && { payload }) }
    } catch (error) {
      if (codeOf(error) === undefined) throw error
      return badRow(line, messageOf(error) + flagFor(row, messageOf(error), hasEnvelopes), element)
    }
  }
}

const WRITTEN_AS_TEXT =
  /^attribute "([\w.[\]]+)" must be an? (number|integer|boolean), but is "([-+\d., ]*\d|true|false|yes|no)"/i

function flagFor({ json, element }: JsonRow, problem: string, hasEnvelopes = false): string {
  if (problem.includes('day/month')) return ', or add --date-order dmy or --date-order mdy'
  const [, name, type] = WRITTEN_AS_TEXT.exec(problem) ?? []
  if (name !== undefined && type !== undefined) return `; --type ${name}=${type} reads one from text`
  if (json === '{') return '; for events that span lines, add --format json'
  const isText = !hasEnvelopes && element === undefined && /^[\p{L}\d]/u.test(json)
  return isText ? '; for CSV, add --format csv, and for plain text --format lines' : ''
}
