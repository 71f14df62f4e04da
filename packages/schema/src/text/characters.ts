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

interface Tables {
  readonly words: readonly number[]
  readonly accents: readonly number[]
  readonly lower: ReadonlyMap<string, string>
  readonly upper: ReadonlyMap<string, string>
  readonly plain: ReadonlyMap<string, string>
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
  return isAscii(text) ? text.toLowerCase() : lowerCase(upperCase(text))
}

/** Whether it is a letter, a digit or a mark on one. */
export function isInWord(point: number): boolean {
  return isWithin(tables().words, point)
}

/** Takes a word whose case is folded. Composed and decomposed letters come out alike. */
export function withoutAccents(word: string): string {
  const { accents, plain } = tables()
  let result = ''
  for (const character of word) {
    const point = character.codePointAt(0) ?? 0
    if (point < 0x80) result += character
    else if (!isWithin(accents, point)) result += plain.get(character) ?? jamoOf(point) ?? character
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

function translate(text: string, changes: ReadonlyMap<string, string>): string {
  let result = ''
  for (const character of text) result += changes.get(character) ?? character
  return result
}

function isWithin(edges: readonly number[], point: number): boolean {
  return firstWhere(edges, (edge) => edge > point) % 2 === 1
}

function tables(): Tables {
  return (unpacked ??= unpack())
}

function unpack(): Tables {
  const { fromCodePoint } = String
  return {
    words: rowsOf(WORD_EDGES).flat(),
    accents: rowsOf(ACCENT_EDGES).flat(),
    lower: changesOf(LOWER_RUNS),
    upper: changesOf(UPPER_RUNS),
    plain: new Map(rowsOf(PLAIN_LETTERS).map(([point, ...plain]) => [fromCodePoint(point), fromCodePoint(...plain)])),
  }
}

function changesOf(runs: string): Map<string, string> {
  const changes = new Map<string, string>()
  for (const [first, count = 0, stride = 0, shift = 0] of rowsOf(runs)) {
    for (let point = first; point < first + count * stride; point += stride) {
      changes.set(String.fromCodePoint(point), String.fromCodePoint(point + shift))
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
