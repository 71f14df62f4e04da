import { describeValue } from '../base/display.js'
import { FilterError } from '../base/errors.js'
import { keywordOf, READABLE_WORD } from './names.js'

export interface Token {
  /** A `quantity` is a number with a word stuck to it, such as `5m`. No expression has one. */
  readonly kind: 'keyword' | 'symbol' | 'word' | 'quoted' | 'string' | 'number' | 'quantity' | 'placeholder' | 'end'
  /** Without its quotes or colon; a keyword is in capitals. */
  readonly text: string
  readonly start: number
  readonly end: number
}

const SPACE = /\s*/y
/** A comment needs a space after its dashes, as in MySQL, because `--a` is an expression. */
const SPACE_IN_QUERY = /(?:\s+|--(?!\S).*)*/y
const NAME = new RegExp(READABLE_WORD, 'uy')
const NUMBER = /0x[\da-f]+l?|\d+l|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[fd]?/iy
const SYMBOL = /<>|<=|>=|!=|=(?![=<>~])|[<>()[\],.+*/%-]/y

const CURLY_QUOTES = 'use straight quotes: \'text\' for text and "name" for names'
const REMEDIES: Readonly<Record<string, string>> = {
  '=': 'compare with =, <>, <, <=, > or >=',
  '&': 'write AND',
  '|': 'write OR',
  '!': 'write NOT',
  '`': 'a name with spaces goes in "double quotes"',
  ':': "a placeholder is written :NAME, and a time goes in 'quotes'",
  '‘': CURLY_QUOTES,
  '’': CURLY_QUOTES,
  '“': CURLY_QUOTES,
  '”': CURLY_QUOTES,
}

export function syntaxError(text: string, offset: number, problem: string, noun = 'filter'): FilterError {
  return new FilterError(`bad ${noun} at character ${offset + 1}: ${problem}`, { text, offset })
}

export function afterSpace(text: string, from: number, noun?: string): number {
  return from + (matchAt(noun === 'query' ? SPACE_IN_QUERY : SPACE, text, from)?.length ?? 0)
}

/** The first token at or after `from`. */
export function readToken(text: string, from: number, noun?: string): Token {
  const start = afterSpace(text, from, noun)
  const token = (kind: Token['kind'], value: string, length = value.length): Token => {
    return { kind, text: value, start, end: start + length }
  }
  const first = text[start]
  if (first === undefined) return token('end', '')
  if (first === ';' && noun === 'query' && afterSpace(text, start + 1, noun) === text.length) return token('end', '')
  if (first === "'" || first === '"') return readQuoted(text, start, first, noun)

  const word = matchAt(NAME, text, start)
  if (word) {
    const keyword = keywordOf(word)
    return keyword ? token('keyword', keyword) : token('word', word)
  }
  const number = matchAt(NUMBER, text, start)
  if (number) {
    const tail = matchAt(NAME, text, start + number.length)
    return !tail || keywordOf(tail) ? token('number', number) : token('quantity', number + tail)
  }
  const symbol = matchAt(SYMBOL, text, start)
  if (symbol) return token('symbol', symbol === '!=' ? '<>' : symbol)
  const name = first === ':' ? matchAt(NAME, text, start + 1) : undefined
  if (name) return token('placeholder', name, name.length + 1)

  const stray = String.fromCodePoint(text.codePointAt(start) ?? 0)
  const remedy = REMEDIES[stray] ?? `text goes in 'single quotes', and an unusual name in "double quotes"`
  throw syntaxError(text, start, `unexpected ${describeValue(stray)}; ${remedy}`, noun)
}

function readQuoted(text: string, start: number, quote: string, noun?: string): Token {
  let close = text.indexOf(quote, start + 1)
  while (close >= 0 && text[close + 1] === quote) close = text.indexOf(quote, close + 2)
  if (close < 0)
    throw syntaxError(text, start, `this quote is never closed; a quote inside is written ${quote}${quote}`, noun)
  const inside = text.slice(start + 1, close).replaceAll(quote + quote, quote)
  return { kind: quote === "'" ? 'string' : 'quoted', text: inside, start, end: close + 1 }
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined
}
