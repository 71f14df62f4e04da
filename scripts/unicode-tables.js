// Writes packages/schema/src/text/generated/unicode.ts from this engine's copy of the Unicode Character Database.
// The tables are part of the protocol: peers with different ones would disagree about a match.
import { writeFileSync } from 'node:fs'

const VERSION = '17.0'
const TARGET = new URL('../packages/schema/src/text/generated/unicode.ts', import.meta.url)
const LINE = 110

const WORD = /^[\p{L}\p{M}\p{Nd}\p{Nl}]+$/u
/** Marks that writers may leave out. The vowel signs of Indic scripts and the voicing of kana are not among them. */
const ACCENT = /[\p{M}&&[[\p{sc=Inherited}\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Cyrillic}]--\p{scx=Hiragana}]]/v
/** Letters that Unicode does not decompose, as they are typed on a keyboard that lacks them. */
const RESPELLED = { ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th', ð: 'd', đ: 'd', ħ: 'h', ł: 'l', ŀ: 'l', ø: 'o', ŧ: 't' }
/** Ligatures, and the wide and narrow forms of East Asian text. */
const VARIANT = /[\u0133-\u01f3\ufb00-\ufb06\uff00-\uffef]/
/** Hangul decomposes by arithmetic, and ideographs have no accents. */
const LEFT_WHOLE = /[\p{sc=Han}\uac00-\ud7a3]/u

if (process.versions.unicode !== VERSION) {
  throw new Error(`this Node.js has Unicode ${process.versions.unicode}, and the tables are those of ${VERSION}`)
}

const characters = Array.from({ length: 0x110000 }, (_, point) => String.fromCodePoint(point))
const pointOf = (character) => character.codePointAt(0)
const titles = characters.filter((character) => /\p{Lt}/u.test(character))

// The engine has the full case mappings. These two recover the simple ones, which are one character to one.
const lower = (character) => [...character.toLowerCase()][0]
function upper(character) {
  const full = character.toUpperCase()
  return [...full].length === 1 ? full : (titles.find((title) => lower(title) === character) ?? character)
}
const fold = (character) => lower(upper(character))
const isAccent = (character) => ACCENT.test(character)

function plain(character) {
  const parts = [...character.normalize(VARIANT.test(character) ? 'NFKD' : 'NFD')].map(fold)
  const letters = parts.filter((part) => WORD.test(part) && !isAccent(part))
  return letters.map((letter) => RESPELLED[letter] ?? letter).join('')
}

function edgesOf(isIn) {
  const edges = []
  for (const [point, character] of characters.entries())
    if (isIn(character) !== (edges.length % 2 === 1)) edges.push(point)
  return edges.map((edge) => [edge])
}

function runsOf(change) {
  const runs = []
  for (const [point, character] of characters.entries()) {
    const shift = pointOf(change(character)) - point
    if (shift === 0) continue
    const run = runs.at(-1)
    if (run?.shift === shift && run.count === 1) run.stride = point - run.first
    if (run?.shift === shift && point === run.first + run.count * run.stride) run.count++
    else runs.push({ first: point, count: 1, stride: 1, shift })
  }
  return runs.map(({ first, count, stride, shift }) => [first, count, stride, shift])
}

const respellings = characters
  .filter((character) => WORD.test(character) && !LEFT_WHOLE.test(character) && !isAccent(character))
  .filter((character) => fold(character) === character && plain(character) !== character)
  .map((character) => [character, ...plain(character)].map(pointOf))

function table(name, comment, rows) {
  const text = rows
    .map(([first, ...rest], at) => [first - (rows[at - 1]?.[0] ?? 0), ...rest].map((n) => n.toString(36)).join(','))
    .join(' ')
  const lines = text.match(new RegExp(`.{1,${LINE}}`, 'g')).map((line) => `  '${line}'`)
  return `/** ${comment} */\nexport const ${name}: string =\n${lines.join(' +\n')}\n`
}

const heading = `// Made by scripts/unicode-tables.js from the Unicode Character Database ${VERSION}, © Unicode, Inc.,
// under the Unicode License v3 (https://www.unicode.org/license.txt).
// Spaces part the rows, and commas their numbers, in base 36. A row's first number counts from that of the row before.
`
const tables = [
  table(
    'WORD_EDGES',
    'Where letters, marks and digits start and stop, in turn.',
    edgesOf((one) => WORD.test(one)),
  ),
  table('ACCENT_EDGES', 'Where accents start and stop, in turn.', edgesOf(isAccent)),
  table('LOWER_RUNS', 'The first code point, how many, the step between them, and what to add.', runsOf(lower)),
  table('UPPER_RUNS', 'As LOWER_RUNS.', runsOf(upper)),
  table('PLAIN_LETTERS', 'A letter without case, and then the letters that it is without accents.', respellings),
]
writeFileSync(TARGET, [heading, ...tables].join('\n'))
