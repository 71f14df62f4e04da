import { obtain } from '../base/cache.js'
import type { Scalar } from '../base/json.js'
import { junction, literal, type Compare, type Contains, type Expression, type Member } from '../filter/syntax.js'
import { wordsOf } from '../text/words.js'
import type { Declarations, Declared } from './declarations.js'

type Groups = NonNullable<Declared['synonyms']>

/** A synonym as CONTAINS reads it. */
interface Phrase {
  readonly words: readonly string[]
  /** The words of each synonym in its group. */
  readonly group: readonly (readonly string[])[]
}

const groupsByText = new WeakMap<Groups, Map<Scalar, readonly string[]>>()
const phrasesByFirstWord = new WeakMap<Groups, Map<string, Phrase[]>>()

/**
 * A test that takes each synonym for its whole group. It is unknown, or false for want of a text, just where the given
 * one is, so it may stand under a NOT.
 */
export function expandSynonyms(node: Expression, declared: Declarations): Expression {
  switch (node.kind) {
    case 'compare':
      return expandCompare(node, declared)
    case 'in': {
      const groups = declared.of(node.subject)?.synonyms
      return groups ? { ...node, values: [...new Set(node.values.flatMap((value) => groupOf(value, groups)))] } : node
    }
    case 'member':
      return expandMember(node, declared.ofElements(node.array)?.synonyms)
    case 'contains':
      return expandContains(node, declared.of(node.subject)?.synonyms)
    default:
      return node
  }
}

function groupOf(value: Scalar, groups: Groups): readonly Scalar[] {
  const byText = obtain(
    groupsByText,
    groups,
    () => new Map(groups.flatMap((group) => group.map((text) => [text, group]))),
  )
  return byText.get(value) ?? [value]
}

function synonymsOf(term: Expression, groups: Groups | undefined): readonly Scalar[] | undefined {
  const group = groups && term.kind === 'literal' && term.value !== null ? groupOf(term.value, groups) : []
  return group.length > 1 ? group : undefined
}

function expandCompare(node: Compare, declared: Declarations): Expression {
  const [subject, other] = node.left.kind === 'literal' ? [node.right, node.left] : [node.left, node.right]
  const values = synonymsOf(other, declared.of(subject)?.synonyms)
  if (values && node.operator === '=') return { kind: 'in', subject, negated: false, values }
  if (!values || node.operator !== '<>') return node
  // Not as NOT IN, which is true of a number, while <> is false.
  return junction(
    'and',
    values.map((value) => ({ ...node, left: subject, right: literal(value) })),
  )
}

function expandMember(node: Member, groups: Groups | undefined): Expression {
  const tests = synonymsOf(node.subject, groups)?.map((value) => ({ ...node, subject: literal(value) }))
  return tests ? junction(node.negated ? 'and' : 'or', tests) : node
}

/** Each word must be there, or else a synonym of a phrase that the word is part of. Words have no order. */
function expandContains(node: Contains, groups: Groups | undefined): Expression {
  if (groups === undefined) return node
  const byFirstWord = obtain(phrasesByFirstWord, groups, phrasesOf)
  const substitutes = new Map(wordsOf(node.text).map((word) => [word, new Set<string>()]))
  for (const { words, group } of [...substitutes.keys()].flatMap((word) => byFirstWord.get(word) ?? [])) {
    if (!words.every((word) => substitutes.has(word))) continue
    for (const word of words)
      for (const other of group) if (!other.includes(word)) substitutes.get(word)?.add(other.join(' '))
  }
  if ([...substitutes.values()].every(({ size }) => size === 0)) return node

  // Words with the same substitutes share one test.
  const tests = new Map<string, { words: string[]; others: Set<string> }>()
  for (const [word, others] of substitutes)
    obtain(tests, [...others].join(), () => ({ words: [], others })).words.push(word)
  const has = (text: string): Expression => ({ ...node, negated: false, text })
  const all = junction(
    'and',
    [...tests.values()].map(({ words, others }) => junction('or', [words.join(' '), ...others].map(has))),
  )
  return node.negated ? { kind: 'not', operand: all } : all
}

function phrasesOf(groups: Groups): Map<string, Phrase[]> {
  const byFirstWord = new Map<string, Phrase[]>()
  for (const texts of groups) {
    // One with no word would be found in every text.
    const group = texts.map(wordsOf).filter((words) => words.length > 0)
    for (const words of group) obtain(byFirstWord, words[0] ?? '', () => []).push({ words, group })
  }
  return byFirstWord
}
