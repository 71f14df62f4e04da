import { createCache } from '../base/cache.js'
import type { Path } from '../event/path.js'
import type { Reference } from './syntax.js'

/** Those of JMS. Any other word is an operator only where no name can stand, so selectors may use it as one. */
const KEYWORDS = new Set('AND OR NOT BETWEEN IN LIKE ESCAPE IS NULL TRUE FALSE'.split(' '))

/** A Java identifier. */
const WORD = String.raw`[\p{L}\p{Nl}\p{Sc}\p{Pc}][\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{M}]*`
/** A peer with a later Unicode may print a name bare whose letters are still unassigned here. */
export const READABLE_WORD = WORD.replaceAll('[', String.raw`[\p{Cn}`)
const WHOLE_WORD = new RegExp(`^${WORD}$`, 'u')
const PATH_STEP = new RegExp(String.raw`(?:^(?!\.)|\.)(?:(${WORD})|"((?:[^"]|"")*)")|\[(\d{1,9})\]`, 'uy')

const SHARED_REFERENCES = 256
const LONGEST_SHARED_SPELLING = 64
const sharedReferences = createCache<Reference>(SHARED_REFERENCES)

export function keywordOf(word: string): string | undefined {
  const upper = word.toUpperCase()
  // Some letters beyond ASCII have ASCII capitals, which would make `ın` a keyword.
  return KEYWORDS.has(upper) && /^[a-z]+$/i.test(word) ? upper : undefined
}

/** One key of an object as a filter spells it: bare if it can be, and otherwise in double quotes. */
export function quoteName(name: string, isForced = false): string {
  return !isForced && WHOLE_WORD.test(name) && !keywordOf(name) ? name : `"${name.replaceAll('"', '""')}"`
}

export function spellPath(path: Path, spell = (name: string) => quoteName(name)): string {
  return path.map((step, at) => (typeof step === 'number' ? `[${step}]` : (at ? '.' : '') + spell(step))).join('')
}

/** Thousands of filters name the same few attributes. Sharing one node for each saves memory and cache misses. */
export function referenceTo(path: Path): Reference {
  const spelling = spellPath(path)
  let reference = sharedReferences.get(spelling)
  if (reference !== undefined) return reference
  reference = { kind: 'attribute', path, spelling }
  if (spelling.length <= LONGEST_SHARED_SPELLING) sharedReferences.set(spelling, reference)
  return reference
}

/** Reads a name as schemas write it: a path if it reads as one, and otherwise one key, spaces and all. */
export function pathOfName(name: string): Path {
  const steps: (string | number)[] = []
  PATH_STEP.lastIndex = 0
  while (PATH_STEP.lastIndex < name.length) {
    const step = PATH_STEP.exec(name)
    if (!step) return [name]
    steps.push(step[1] ?? step[2]?.replaceAll('""', '"') ?? Number(step[3]))
  }
  const [first, ...rest] = steps
  return typeof first === 'string' ? [first, ...rest] : [name]
}

/** The inverse of `pathOfName`, with quotes only where they are needed. */
export function nameOfPath(path: Path): string {
  const [key] = path
  return path.length === 1 && key !== '' && pathOfName(key)[0] === key ? key : spellPath(path)
}
