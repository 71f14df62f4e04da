import { compactJson, isJson, membersOf } from './json-text.js'
import { badRow, MAX_ROW_CHARS, maxRowBytes, type Row, ROW_TOO_LONG, type RowReader } from './rows.js'

/** Where the reader stands, apart from the value that it is collecting. */
type Place =
  | 'top'
  | 'array'
  | 'features'
  /** In the members of a FeatureCollection that follow its features. */
  | 'after features'

const FEATURES_KEY = /[{,]\s*"features"\s*:\s*\[$/
const COLLECTION_TYPE = /"type"\s*:\s*"FeatureCollection"/
const FEATURE_TYPE = /"type"\s*:\s*"Feature"/
const KEY_LOOKBACK_CHARS = 256

/**
 * Cuts JSON of any size and layout into events: each top-level object, each element of a top-level array, and each
 * feature of a FeatureCollection. It only follows strings and brackets; the rest of the syntax is checked per event.
 */
export class JsonDocumentReader implements RowReader {
  #place: Place = 'top'
  #line = 1
  #element = 0
  #rows: Row[] = []

  // The value being collected: its text from earlier chunks, and how deep the reader is in it.
  #isCollecting = false
  #collected = ''
  /** Of that text, without its blanks. */
  #bytes = 0
  #isTooLong = false
  #startLine = 1
  #depth = 0
  #isInString = false
  #isEscaped = false
  /** Where a top-level `features` array opens, until its first element shows whether this is GeoJSON. */
  #features: { offset: number; line: number } | undefined

  constructor(private readonly maxBytes = maxRowBytes()) {}

  get isSkipping(): boolean {
    return this.#isTooLong && this.#place !== 'after features'
  }

  push(text: string): Row[] {
    for (let at = 0; at < text.length;) at = this.#isCollecting ? this.#collect(text, at) : this.#seek(text, at)
    return this.#rows.splice(0)
  }

  end(): Row[] {
    const rows = this.#isInString ? [] : this.push('\n')
    if (this.#isCollecting || this.#place !== 'top') {
      const line = this.#isCollecting ? this.#startLine : this.#line - 1
      rows.push(badRow(line, 'the JSON is never closed; is the file cut short, or a bracket missing?'))
    }
    return rows
  }

  /** Moves over what lies between values. */
  #seek(text: string, at: number): number {
    const char = text.charAt(at)
    if (char === '\n') this.#line++
    if (char === ',' || char.trim() === '') return at + 1
    if (char === '[' && this.#place === 'top') {
      this.#place = 'array'
      this.#element = 0
      return at + 1
    }
    if (char === ']' && this.#place === 'array') {
      this.#place = 'top'
      return at + 1
    }
    this.#isCollecting = true
    this.#startLine = this.#line
    if (char !== ']' || this.#place !== 'features') return at
    this.#place = 'after features'
    this.#depth = 1
    return at + 1
  }

  /** Moves to the end of the value or of the chunk. */
  #collect(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const char = text[at]
      if (char === '\n') {
        // JSON strings cannot span lines. Ending one here confines the damage of an unclosed quote to its line.
        this.#isInString = this.#isEscaped = false
        if (this.#depth === 0) return this.#finish(text, from, at)
        this.#line++
      } else if (this.#isInString) {
        this.#isInString = this.#isEscaped || char !== '"'
        this.#isEscaped = !this.#isEscaped && char === '\\'
      } else if (char === '"') {
        this.#isInString = true
      } else if (char === '{' || char === '[') {
        if (++this.#depth === 2 && char === '[' && this.#place === 'top') this.#noteFeatures(text.slice(from, at + 1))
      } else if (this.#depth === 0) {
        if ((char === ',' || char === ']') && this.#place !== 'top') return this.#finish(text, from, at)
      } else if (char === '}' || char === ']') {
        if (--this.#depth === 0) return this.#finish(text, from, at + 1)
        if (this.#features !== undefined && this.#depth <= 2 && this.#enterFeatures(text.slice(from, at + 1))) {
          return at + 1
        }
      }
    }
    this.#keep(text.slice(from))
    return text.length
  }

  /** Holds the start of a value, and refuses the value as soon as it is too long. */
  #keep(text: string): void {
    if (this.#isTooLong) return
    this.#collected += text
    this.#bytes += Buffer.byteLength(text.replace(/\s+/g, ''))
    if (this.#collected.length <= MAX_ROW_CHARS && (this.#bytes <= this.maxBytes || this.#mayBeGeoJson())) return
    this.#isTooLong = true
    this.#collected = ''
    const element = this.#place === 'top' ? undefined : this.#element + 1
    if (this.isSkipping) this.#rows.push(badRow(this.#startLine, ROW_TOO_LONG, element))
  }

  #mayBeGeoJson(): boolean {
    const start = this.#collected.slice(0, KEY_LOOKBACK_CHARS)
    return this.#place === 'top' && (this.#features !== undefined || COLLECTION_TYPE.test(start))
  }

  #noteFeatures(latest: string): void {
    const before = latest.length < KEY_LOOKBACK_CHARS ? this.#collected.slice(-KEY_LOOKBACK_CHARS) : ''
    if (!FEATURES_KEY.test(before + latest.slice(-KEY_LOOKBACK_CHARS))) return
    this.#features = { offset: this.#collected.length + latest.length, line: this.#line }
  }

  /** Starts reading feature by feature if this is GeoJSON. The first element counts too, as `type` may come last. */
  #enterFeatures(latest: string): boolean {
    const features = this.#features
    this.#features = undefined
    if (features === undefined || this.#depth !== 2 || this.#isTooLong) return false
    const whole = this.#collected + latest
    const [before, first] = [whole.slice(0, features.offset), whole.slice(features.offset)]
    const isGeoJson = COLLECTION_TYPE.test(before) || (FEATURE_TYPE.test(first) && first.includes('"geometry"'))
    if (!isGeoJson) return false
    this.#reset()
    this.#place = 'features'
    this.#element = 0
    this.#line = features.line
    this.#rows = this.push(first)
    return true
  }

  #finish(text: string, from: number, end: number): number {
    const [json, line] = [(this.#collected + text.slice(from, end)).trim(), this.#startLine]
    const element = this.#place === 'top' ? undefined : ++this.#element
    if (this.#place === 'after features') this.#place = 'top'
    else if (!this.#isTooLong && (this.#place !== 'top' || !isEmptyCollection(json))) {
      // Taking the blanks out of broken JSON could mend it wrongly: `1 234` would become 1234.
      const isIndented = this.#line > line && json.startsWith('{') && isJson(json)
      this.#rows.push({ kind: 'json', line, element, json: isIndented ? compactJson(json) : json })
    }
    this.#reset()
    return end
  }

  #reset(): void {
    this.#isCollecting = this.#isTooLong = false
    this.#collected = ''
    this.#bytes = this.#depth = 0
    this.#features = undefined
  }
}

function isEmptyCollection(json: string): boolean {
  if (!COLLECTION_TYPE.test(json) || !json.startsWith('{') || !isJson(json)) return false
  const members = new Map(membersOf(json))
  return members.get('type') === '"FeatureCollection"' && compactJson(members.get('features') ?? '') === '[]'
}
