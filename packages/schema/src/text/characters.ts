import { firstWhere } from '../base/sorted.js'
import { ACCENT_EDGES, LOWER_RUNS, PLAIN_LETTERS, UPPER_RUNS, WORD_EDGES } from './generated/unicode.js'

// The engine's own tables change with its version, so beyond ASCII only these frozen ones are asked.

type Row = [first: number, ...rest: number[]]

const BEYOND_ASCII = /[^\0-\x7f]/
const HANGUL = {
  first: 0xac00,
  count: 11_172,
  leads: 0x1100,
  vowels: 0x1161,
  tails: 0x11a7,
  perLead: 588,
  perVowel: 28,
}

type Changes = ReadonlyMap<number, string>

interface Tables {
  readonly words: readonly number[]
  readonly accents: readonly number[]
  readonly lower: Changes
  readonly upper: Changes
  readonly folded: Changes
  readonly plain: Changes
}

let unpacked: Tables | undefined

export function isAscii(text: string): boolean {
  return !BEYOND_ASCII.test(text)
}

/** By Unicode's simple mapping, one character to one, with no locale. */
export function lowerCase(text: string): string {
  return isAscii(text) ? text.toLowerCase() : translate(text, tables().lower)
}

export function upperCase(text: string): string {
  return isAscii(text) ? text.toUpperCase() : translate(text, tables().upper)
}

/** One spelling for all that differ only in case. It goes by the capitals, since σ and ς share one. */
export function foldCase(text: string): string {
  return isAscii(text) ? text.toLowerCase() : translate(text, tables().folded)
}

/** Whether it is a letter, a digit or a mark on one. */
export function isInWord(point: number): boolean {
  if (point >= 0x80) return isWithin(tables().words, point)
  const small = point | 0x20
  return (small >= 0x61 && small <= 0x7a) || (point >= 0x30 && point <= 0x39)
}

/** Takes a word whose case is folded. Composed and decomposed letters come out alike. */
export function withoutAccents(word: string): string {
  if (isAscii(word)) return word
  const { accents, plain } = tables()
  let result = ''
  for (const character of word) {
    const point = character.codePointAt(0) ?? 0
    if (point < 0x80) result += character
    else if (!isWithin(accents, point)) result += plain.get(point) ?? jamoOf(point) ?? character
  }
  return result
}

export function countCodePoints(text: string): number {
  let count = 0
  for (let at = 0; at < text.length; at += widthAt(text, at)) count++
  return count
}

/** The code units of the character at `at`. */
export function widthAt(text: string, at: number): number {
  return (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1
}

function jamoOf(point: number): string | undefined {
  const { first, count, leads, vowels, tails, perLead, perVowel } = HANGUL
  const index = point - first
  if (index < 0 || index >= count) return undefined
  const open = String.fromCharCode(
    leads + Math.floor(index / perLead),
    vowels + Math.floor((index % perLead) / perVowel),
  )
  return index % perVowel === 0 ? open : open + String.fromCharCode(tails + (index % perVowel))
}

/** Copies the stretches between changes whole, since most characters of most texts stay as they are. */
function translate(text: string, changes: Changes): string {
  let [result, copied] = ['', 0]
  for (let at = 0; at < text.length; at++) {
    const changed = changes.get(text.codePointAt(at) ?? 0)
    if (changed === undefined) continue
    result += text.slice(copied, at) + changed
    copied = at + widthAt(text, at)
  }
  return result + text.slice(copied)
}

function isWithin(edges: readonly number[], point: number): boolean {
  return firstWhere(edges, (edge) => edge > point) % 2 === 1
}

function tables(): Tables {
  return (unpacked ??= unpack())
}

function unpack(): Tables {
  const [lower, upper] = [changesOf(LOWER_RUNS), changesOf(UPPER_RUNS)]
  const folded = new Map(lower)
  for (const [point, capital] of upper) {
    const small = translate(capital, lower)
    if (small.codePointAt(0) !== point) folded.set(point, small)
  }
  return {
    words: rowsOf(WORD_EDGES).flat(),
    accents: rowsOf(ACCENT_EDGES).flat(),
    lower,
    upper,
    folded,
    plain: new Map(rowsOf(PLAIN_LETTERS).map(([point, ...plain]) => [point, String.fromCodePoint(...plain)])),
  }
}

function changesOf(runs: string): Changes {
  const changes = new Map<number, string>()
  for (const [first, count = 0, stride = 0, shift = 0] of rowsOf(runs)) {
    for (let point = first; point < first + count * stride; point += stride) {
      changes.set(point, String.fromCodePoint(point + shift))
    }
  }
  return changes
}

function rowsOf(table: string): Row[] {
  let first = 0
  return table.split(' ').map((row) => {
    const [gap = 0, ...rest] = row.split(',').map((digits) => parseInt(digits, 36))
    return [(first += gap), ...rest]
  })
}
