import { foldCase, isAscii, isInWord, lowerCase, widthAt, withoutAccents } from './characters.js'

const ASCII_WORDS = /[a-z\d]+/g

/** A text's words in order, without case or accents, as CONTAINS compares them. Each is its own only word. */
export function wordsOf(text: string): string[] {
  if (isAscii(text)) return text.toLowerCase().match(ASCII_WORDS) ?? []
  return runsOf(foldCase(text))
    .map(withoutAccents)
    .filter((word) => word !== '')
}

/** The test of whether a text has all the words of `phrase`. */
export function compileContains(phrase: string): (text: string) => boolean {
  const wanted = new Set(wordsOf(phrase))
  return (text) => new Set(wordsOf(text).filter((word) => wanted.has(word))).size === wanted.size
}

/** As pg_trgm takes them: from each word in lower case, with two spaces before it and one after. Accents count. */
export function trigramsOf(text: string): Set<string> {
  const trigrams = new Set<string>()
  for (const word of isAscii(text) ? wordsOf(text) : runsOf(lowerCase(text))) {
    let [first, second] = [' ', ' ']
    for (const third of `${word} `) {
      trigrams.add(first + second + third)
      first = second
      second = third
    }
  }
  return trigrams
}

/** The share of all their trigrams that both have. */
export function similarity(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  if (one.size > other.size) return similarity(other, one)
  let shared = 0
  for (const trigram of one) if (other.has(trigram)) shared++
  return shared === 0 ? 0 : shared / (one.size + other.size - shared)
}

function runsOf(text: string): string[] {
  const runs: string[] = []
  let start = 0
  for (let at = 0; at <= text.length; at += widthAt(text, at)) {
    if (isInWord(text.codePointAt(at) ?? 0)) continue
    if (at > start) runs.push(text.slice(start, at))
    start = at + widthAt(text, at)
  }
  return runs
}
