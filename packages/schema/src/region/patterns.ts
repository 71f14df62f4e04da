import { stretchesOf } from '../filter/like.js'
import type { Like, Matches } from '../filter/syntax.js'
import { foldCase } from '../text/characters.js'
import { spansOfPrefix } from './spans.js'
import { comparedWith, ofTexts, union, type ValueSet } from './values.js'

export interface Bounds {
  /** Includes all that the pattern matches. */
  readonly values: ValueSet
  readonly isExact: boolean
}

export function likeBounds({ pattern, escape, ignoresCase }: Like): Bounds {
  const [head = [], ...rest] = stretchesOf(pattern, escape)
  const prefix = ignoresCase ? foldCase(head[0] ?? '') : (head[0] ?? '')
  const isLiteral = !head.includes(null)
  if (isLiteral && rest.length === 0) return { values: comparedWith('=', prefix), isExact: true }
  return { values: ofTexts(spansOfPrefix(prefix)), isExact: isLiteral && rest.every(({ length }) => length === 0) }
}

export function topicBounds({ pattern }: Matches): Bounds {
  const wildcard = pattern.search(/[+#]/)
  if (wildcard < 0) return { values: comparedWith('=', pattern), isExact: true }
  const below = ofTexts(spansOfPrefix(pattern.slice(0, wildcard)))
  if (wildcard === 0 || pattern[wildcard] === '+') return { values: below, isExact: false }
  return { values: union(below, comparedWith('=', pattern.slice(0, wildcard - 1))), isExact: true }
}
