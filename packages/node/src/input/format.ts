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

/** Tells the format by the content, since names mislead: NDJSON is often saved as `.json`. */
export async function detectFormat(text: SampledText, name: string): Promise<InputFormat> {
  const hasLine = (sample: string): boolean => sample.trimStart().includes('\n')
  const isPlain = (sample: string): boolean =>
    hasLine(sample) && STARTS_AS_JSON.test(sample) && firstValueOf(sample) !== undefined
  const sample = await text.sample((start) => start.length >= SNIFF_CHARS || isPlain(start), hasLine)
  if (STARTS_AS_JSON.test(sample)) return jsonLayoutOf(sample.trimStart())
  if (CSV_NAME.test(name)) return 'csv'
  const jsonStart = sample.search(LINE_OF_JSON)
  if (jsonStart !== -1) return jsonLayoutOf(sample.slice(jsonStart).trimStart())
  // Lines of plain words are more likely a mistake than a table of one column.
  return !JSON_NAME.test(name) && /[,;\t|]/.test(sample) ? 'csv' : 'ndjson'
}

/** The first event of a text that is read as one JSON document, if it is whole. */
function firstValueOf(sample: string): string | undefined {
  const [row] = new JsonDocumentReader().push(sample.slice(0, SNIFF_CHARS))
  return row?.kind === 'json' ? row.json : undefined
}

function jsonLayoutOf(sample: string): InputFormat {
  const [first = '', second = '', ...more] = sample.split('\n', SNIFF_LINES).map((line) => line.trim())
  if (first.startsWith('[') || FEATURE_COLLECTION.test(first)) return 'json'
  if (isJson(first)) return 'ndjson'
  if (firstValueOf(first) === undefined && isJson(firstValueOf(sample) ?? '')) return 'json'
  // The first value is broken, or longer than the sample.
  const hasEventLine = [second, ...more].some((line) => line.startsWith('{') && isJson(line))
  const goesOn =
    (!hasEventLine && /^([[\]:\d-]|true|false|null)/.test(second)) ||
    /[{[]$|\}\s*,?\s*\{"|\},$/.test(first) ||
    /^[",}]/.test(second) ||
    (/[,:]$/.test(first) && second === '')
  return goesOn ? 'json' : 'ndjson'
}
