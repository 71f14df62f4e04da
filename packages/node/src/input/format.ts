import { JsonDocumentReader } from './json-document.js'
import { isJson } from './json-text.js'
import type { SampledText } from './sampled-text.js'

export type InputFormat = 'ndjson' | 'json' | 'csv' | 'lines'

const SNIFF_CHARS = 64 * 1024
const SNIFF_LINES = 16
const CSV_NAME = /\.(csv|tsv|tab|psv)(\.gz)?$/i
const JSON_NAME = /\.(json|ndjson|jsonl|geojson)(\.gz)?$/i
const FEATURE_COLLECTION = /"type"\s*:\s*"FeatureCollection"|"features"\s*:\s*\[\s*\{[^]*"type"\s*:\s*"Feature"/
const STARTS_AS_JSON = /^\s*(\{|\[\s*([{["\]\d-]|$))/
const LINE_OF_JSON = /^[ \t']*(\{[ \t]*("|$)|\[[ \t]*(\{|$))/m

/** The first event of a text that is read as one JSON document. Each part of a growing sample is read once. */
class FirstValue {
  /** Undefined unless it is whole. */
  json: string | undefined
  spansLines = false
  private readonly reader = new JsonDocumentReader()
  private readTo = 0
  private hasEnded = false

  seekIn(sample: string): this {
    const text = sample.trimStart().slice(0, SNIFF_CHARS)
    while (!this.hasEnded && this.readTo < text.length) {
      const from = this.readTo
      this.readTo = text.indexOf('\n', from) + 1 || text.length
      this.spansLines ||= text[from - 1] === '\n'
      const [row] = this.reader.push(text.slice(from, this.readTo))
      this.hasEnded = row !== undefined
      if (row?.kind === 'json') this.json = row.json
    }
    return this
  }
}

/** Tells the format by the content, since names mislead: NDJSON is often saved as `.json`. */
export async function detectFormat(text: SampledText, name: string): Promise<InputFormat> {
  const value = new FirstValue()
  const hasLine = (sample: string): boolean => sample.trimStart().includes('\n')
  const isPlain = (sample: string): boolean =>
    hasLine(sample) && STARTS_AS_JSON.test(sample) && value.seekIn(sample).json !== undefined
  const sample = await text.sample((start) => start.length >= SNIFF_CHARS || isPlain(start), hasLine)
  if (STARTS_AS_JSON.test(sample)) return jsonLayoutOf(sample.trimStart(), value)
  if (CSV_NAME.test(name)) return 'csv'
  const jsonStart = sample.search(LINE_OF_JSON)
  if (jsonStart !== -1) return jsonLayoutOf(sample.slice(jsonStart).trimStart(), new FirstValue())
  // Lines of plain words are more likely a mistake than a table of one column.
  return !JSON_NAME.test(name) && /[,;\t|]/.test(sample) ? 'csv' : 'ndjson'
}

function jsonLayoutOf(sample: string, value: FirstValue): InputFormat {
  const [first = '', second = '', ...more] = sample.split('\n', SNIFF_LINES).map((line) => line.trim())
  if (first.startsWith('[') || FEATURE_COLLECTION.test(first)) return 'json'
  if (isJson(first)) return 'ndjson'
  const { json = '', spansLines } = value.seekIn(sample)
  if (spansLines && isJson(json)) return 'json'
  // The first value is broken, or longer than the sample.
  const hasEventLine = [second, ...more].some((line) => line.startsWith('{') && isJson(line))
  const goesOn =
    (!hasEventLine && /^([[\]:\d-]|true|false|null)/.test(second)) ||
    /[{[]$|\}\s*,?\s*\{"|\},$/.test(first) ||
    /^[",}]/.test(second) ||
    (/[,:]$/.test(first) && second === '')
  return goesOn ? 'json' : 'ndjson'
}
