import {
  endOfString,
  endOfValue,
  findMember,
  hashText,
  HOME_CELLS,
  obtain,
  pathOfName,
  readPath,
  valuesFixedBy,
  type Filter,
  type JsonObject,
  type Path,
} from '@siftcast/schema'
import type { BatchEvent, NewEvent } from './event.js'

const NUMBER = /^(-?)(\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/i

/** A double holds any number of up to 15 digits with no exponent. */
const LONG_NUMBER = String.raw`[\d.]{16}|[\d.]{1,15}[eE]`

type KeyReader = (event: BatchEvent) => string | undefined

const readers = new WeakMap<readonly string[], KeyReader>()

/** One attribute of a `latestBy` key. */
export class KeyPart {
  private readonly longNumber: RegExp

  constructor(readonly path: Path) {
    const name = path.at(-1)
    const isPlain = typeof name === 'string' && /^\w+$/.test(name)
    this.longNumber = new RegExp(isPlain ? String.raw`${name}"\s*:\s*-?(?:${LONG_NUMBER})` : LONG_NUMBER)
  }

  /** Spares most events the walk of `textIn`. It is false only if the number under this name is surely exact. */
  mayBeRoundedIn(json: string): boolean {
    return this.longNumber.test(json) || json.includes('\\u')
  }

  /** Its value as written in `json`, which must have it. */
  textIn(json: string): string {
    const start = this.path.reduce<number>((at, step) => findMember(json, at, step), json.indexOf('{'))
    return json.slice(start, endOfValue(json, start))
  }
}

/**
 * An event's values as one key, or undefined if one is absent. Numbers count by their exact decimal value, so those that
 * parsing has rounded are added to the key in full.
 */
export function keyOfEvent(parts: readonly KeyPart[], json: string, data: JsonObject): string | undefined {
  let key: string | undefined
  for (const part of parts) {
    const value = readPath(data, part.path)
    if (value === undefined || value === null) return undefined
    let text = typeof value === 'number' ? String(value) : JSON.stringify(value)
    if (typeof value === 'number' ? part.mayBeRoundedIn(json) : typeof value === 'object')
      text += roundedNumbersIn(part.textIn(json))
    key = key === undefined ? text : `${key},${text}`
  }
  return key
}

function roundedNumbersIn(json: string): string {
  const rounded = numbersIn(json).map((number, place) => {
    const exact = exactDecimal(number)
    return exact === exactDecimal(String(Number(number))) ? '' : ` ${place}:${exact}`
  })
  return rounded.join('')
}

function numbersIn(json: string): string[] {
  const numbers: string[] = []
  const token = /"|-?\d[-+.\de]*/gi
  for (let found = token.exec(json); found !== null; found = token.exec(json)) {
    if (found[0] === '"') token.lastIndex = endOfString(json, found.index)
    else numbers.push(found[0])
  }
  return numbers
}

/** The same text for every spelling of a value: its digits with no zeros around them, and its exponent. */
function exactDecimal(number: string): string {
  const [, sign = '', whole, fraction = '', written = '0'] = NUMBER.exec(number) ?? []
  if (whole === undefined) return number
  const digits = (whole + fraction).replace(/^0+/, '')
  if (digits === '') return '0'
  let end = digits.length
  while (digits[end - 1] === '0') end--
  const exponent = Number(written) - fraction.length + (digits.length - end)
  // Arithmetic on an exponent of any length would let one event stall a holder.
  return Math.abs(Number(written)) < 1e15 ? `${sign}${digits.slice(0, end)}e${exponent}` : number
}

/** Gives the key that an event writes or removes, if it has one. */
export function keyReaderOf(latestBy: readonly string[]): KeyReader {
  return obtain(readers, latestBy, newKeyReader)
}

function newKeyReader(latestBy: readonly string[]): KeyReader {
  const parts = latestBy.map((name) => new KeyPart(pathOfName(name)))
  const keyedBy = JSON.stringify(latestBy)
  return (event) => {
    if (event.keyedBy === keyedBy) return event.key
    const { json, data } = event.data === undefined ? (event.removed ?? event) : event
    event.keyedBy = keyedBy
    return (event.key = data && keyOfEvent(parts, json, data))
  }
}

export function keyOfNewEvent(latestBy: readonly string[], { json, data }: NewEvent): string | undefined {
  const parts = latestBy.map((name) => new KeyPart(pathOfName(name)))
  return keyOfEvent(parts, json, data)
}

/** The only key that the filter can match, if it names one. A fraction or a huge number is equal to many, once rounded. */
export function keyFixedBy(filter: Filter, latestBy: readonly string[]): string | undefined {
  const values = valuesFixedBy(filter, latestBy)
  if (values?.some((value) => typeof value === 'number' && !Number.isSafeInteger(value)) !== false) return undefined
  return values.map((value) => JSON.stringify(value)).join()
}

export function keyCellOf(key: string): number {
  return hashText(key) % HOME_CELLS
}
