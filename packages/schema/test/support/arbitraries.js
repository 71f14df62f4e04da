import fc from 'fast-check'
import { FUNCTIONS, wordsIn } from './functions.js'

/** Few names and values, so that random filters and events meet often, and on the edges of intervals. */
const NUMBERS = [-1e308, -2, -0.5, 0, 5e-324, 1, 1.0000000000000002, 2, 3, 4.5, 10]
const TEXTS = [
  '',
  'a',
  'a\0',
  'ab',
  'b',
  'a/b',
  'a/b/c',
  'a/',
  'a0',
  '/a',
  '$a/b',
  "o'k",
  '1',
  '%',
  '😀',
  '🏿',
  '\uffff',
  'A',
  'Ab, á',
  'É b',
]

const number = fc.constantFrom(...NUMBERS)
const text = fc.constantFrom(...TEXTS)
const scalar = fc.oneof({ arbitrary: number, weight: 4 }, { arbitrary: text, weight: 3 }, fc.boolean())
const value = fc.oneof({ arbitrary: scalar, weight: 6 }, fc.constantFrom(null, undefined, {}, [1], -0, Infinity))

/** Drawn once, because events are drawn by the hundred thousand. */
const arrayOf = (element) => {
  const arrays = fc.sample(fc.oneof({ arbitrary: fc.array(element, { maxLength: 3 }), weight: 5 }, value), {
    numRuns: 500,
    seed: 1,
  })
  return fc.nat(arrays.length - 1).map((at) => arrays[at])
}
const tags = arrayOf(fc.oneof({ arbitrary: scalar, weight: 8 }, fc.constantFrom(null, [1])))
const items = arrayOf(fc.record({ a: value, tags }))

export const anyEvent = fc
  .tuple(value, value, value, value, tags, items)
  .map(([a, b, d, e, tags, items]) => ({ a, b, c: { d }, 'e f': [0, e], tags, items }))

export const someEvents = fc.array(anyEvent, { minLength: 30, maxLength: 30 })

/** Runs a property from a fixed seed. SIFTCAST_FUZZ_RUNS and SIFTCAST_FUZZ_SEED make it longer, or different. */
export function check(runs, ...property) {
  const { SIFTCAST_FUZZ_RUNS: numRuns = runs, SIFTCAST_FUZZ_SEED: seed = 1 } = process.env
  fc.assert(fc.property(...property), { numRuns: Number(numRuns), seed: Number(seed) })
}

// A generated filter is its text together with its meaning, written out here with no help from the package.
const spell = (value) => (typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value))
const not = (truth) => (truth === null ? null : !truth)
const and = (truths) => (truths.includes(false) ? false : truths.includes(null) ? null : true)
const or = (truths) => not(and(truths.map(not)))

function compare(x, operator, y) {
  if (x === null || y === null) return null
  if (typeof x !== typeof y || typeof x === 'object') return false
  if (typeof x === 'boolean' && !['=', '<>'].includes(operator)) return false
  return { '=': x === y, '<>': x !== y, '<': x < y, '<=': x <= y, '>': x > y, '>=': x >= y }[operator]
}

function calculate(x, operator, y) {
  if (typeof x !== 'number' || typeof y !== 'number' || (operator === '/' && y === 0)) return null
  const result = { '+': x + y, '-': x - y, '*': x * y, '/': x / y, '%': x % y }[operator]
  return Number.isNaN(result) ? null : result
}

export function likeExpression(pattern) {
  return new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'su')
}

function topicExpression(pattern) {
  const body = pattern.replace('$', '\\$').replaceAll('+', '[^/]*').replace('/#', '(/.*)?').replace('#', '.*')
  return new RegExp(`^${/^[+#]/.test(pattern) ? '(?!\\$)' : ''}${body}$`, 's')
}

const constantOf = (values) => values.map((value) => ({ text: spell(value), on: () => value }))
const constant = constantOf(scalar)
const operator = fc.constantFrom('=', '=', '<>', '<', '<=', '>', '>=')
const fits = (expressionOf) => (value, pattern) => typeof value === 'string' && expressionOf(pattern).test(value)
const fitsInAnyCase = fits((pattern) => new RegExp(likeExpression(pattern), 'isu'))
const hasWords = (value, phrase) =>
  typeof value === 'string' && wordsIn(phrase).every((word) => wordsIn(value).includes(word))
const patternOf = (...units) => fc.string({ unit: fc.constantFrom('a', 'b', '%', '%', '_', ...units), maxLength: 4 })
const topicPattern = fc.constantFrom('#', '+', 'a', 'a/#', 'a/+', 'a/b/#', '+/b', 'a/+/c', '+/+/#', '/#', '$a/#')
const list = fc.array(scalar, { minLength: 1, maxLength: 4 })

const comparison = (left, right) =>
  fc.tuple(left, operator, right).map(([x, operator, y]) => ({
    text: `${x.text} ${operator} ${y.text}`,
    on: (data) => compare(x.on(data), operator, y.on(data)),
  }))

const negatable = (subject, keyword, argument, passes, spellArgument = spell) =>
  fc.tuple(subject, fc.boolean(), argument).map(([x, negated, argument]) => ({
    text: `${x.text} ${negated ? 'not ' : ''}${keyword} ${spellArgument(argument)}`,
    on: (data) => (x.on(data) === null ? null : passes(x.on(data), argument) !== negated),
  }))

const sum = (numeric, ...operators) =>
  fc.tuple(numeric, fc.constantFrom(...operators), numeric).map(([x, operator, y]) => ({
    text: `(${x.text}${operator}${y.text})`,
    on: (data) => calculate(x.on(data), operator, y.on(data)),
  }))

const call = (name, ...operands) =>
  fc.tuple(...operands).map((operands) => ({
    text: `${name.toLowerCase()}(${operands.map(({ text }) => text)})`,
    on: (data) => FUNCTIONS[name](...operands.map(({ on }) => on(data))),
  }))

const between = (subject) =>
  fc.tuple(subject, fc.boolean(), constant, constant).map(([x, negated, low, high]) => ({
    text: `${x.text} ${negated ? 'NOT ' : ''}BETWEEN ${low.text} AND ${high.text}`,
    on: (data) =>
      negated
        ? or([compare(x.on(data), '<', low.on()), compare(x.on(data), '>', high.on())])
        : and([compare(x.on(data), '>=', low.on()), compare(x.on(data), '<=', high.on())]),
  }))

const isNull = (subject) =>
  fc.tuple(subject, fc.boolean()).map(([x, negated]) => ({
    text: `${x.text} IS ${negated ? 'NOT ' : ''}NULL`,
    on: (data) => (x.on(data) === null) !== negated,
  }))

const member = (subject, array) =>
  fc.tuple(subject, fc.boolean(), array).map(([x, negated, array]) => ({
    text: `${x.text} ${negated ? 'NOT ' : ''}IN ${array.text}`,
    on: (data) => {
      if (x.on(data) === null || !Array.isArray(array.on(data))) return null
      return array.on(data).some((element) => compare(x.on(data), '=', element)) !== negated
    },
  }))

/** The variable is laid over the event, and so hides an attribute of its name. */
const any = (variable, array, condition) =>
  fc.tuple(array, condition).map(([array, condition]) => ({
    text: `any ${variable} in ${array.text} satisfies (${condition.text})`,
    on: (data) => array.on(data)?.some?.((element) => condition.on({ ...data, [variable]: element }) === true) ?? null,
  }))

function named(...names) {
  const read = (name, data) =>
    name
      .replaceAll('"', '')
      .split(/[.[\]]/)
      .filter(Boolean)
      .reduce((value, key) => value?.[key], data)
  return fc.constantFrom(...names).map((name) => ({ text: name, on: (data) => read(name, data) ?? null }))
}

function firstPredicate(name) {
  const term = fc.oneof(name, constant, sum(fc.oneof(name, constantOf(number)), '+', '-', '*', '/'))
  return fc.oneof(
    { arbitrary: comparison(name, constant), weight: 6 },
    comparison(term, term),
    between(name),
    negatable(
      name,
      'IN',
      list,
      (value, values) => values.includes(value),
      (values) => `(${values.map(spell)})`,
    ),
    negatable(name, 'LIKE', patternOf('a', '/', '😀', '🏿'), fits(likeExpression)),
    negatable(name, 'MATCHES', topicPattern, fits(topicExpression)),
    isNull(name),
    name.map((x) => ({ text: x.text, on: (data) => compare(x.on(data), '=', true) })),
  )
}

function laterPredicate(name, array) {
  const [aNumber, aText] = [constantOf(number), constantOf(text)]
  const plus = name.map((x) => ({ text: `+${x.text}`, on: (data) => calculate(x.on(data), '*', 1) }))
  const rounded = ['ABS', 'FLOOR', 'ROUND'].map((each) => call(each, name))
  const numeric = fc.oneof(...rounded, call('LENGTH', fc.oneof(name, array)), sum(fc.oneof(name, aNumber), '%'), plus)
  const cased = fc.oneof(call('LOWER', name), call('UPPER', name))
  const coalesced = call('COALESCE', name, fc.oneof(name, constant))
  // No two places here are nearly one of these distances apart, so the last digits decide nothing.
  const metres = constantOf(fc.constantFrom(-1, 1, 130_000, 300_000, 900_000))
  return fc.oneof(
    { arbitrary: member(constant, array), weight: 3 },
    member(fc.oneof(name, cased), array),
    negatable(name, 'ILIKE', patternOf('A', 'é', 'Á', '😀'), fitsInAnyCase),
    { arbitrary: negatable(name, 'CONTAINS', text, hasWords), weight: 2 },
    { arbitrary: comparison(call('DISTANCE', name, name, aNumber, aNumber), metres), weight: 2 },
    comparison(call('SIMILARITY', name, fc.oneof(name, aText)), aNumber),
    { arbitrary: comparison(numeric, aNumber), weight: 2 },
    comparison(cased, aText),
    comparison(coalesced, constant),
    between(fc.oneof(numeric, coalesced)),
    isNull(fc.oneof(numeric, cased, coalesced)),
  )
}

function conditionOf(predicate, depth) {
  if (depth === 0) return predicate
  const inner = conditionOf(predicate, depth - 1)
  const junction = (keyword, join) =>
    fc.array(inner, { minLength: 2, maxLength: 3 }).map((parts) => ({
      text: `(${parts.map(({ text }) => text).join(` ${keyword} `)})`,
      on: (data) => join(parts.map(({ on }) => on(data))),
    }))
  const negation = inner.map((x) => ({ text: `NOT (${x.text})`, on: (data) => not(x.on(data)) }))
  return fc.oneof(predicate, junction('AND', and), junction('OR', or), negation)
}

const filterOf = (predicate) => fc.oneof(conditionOf(predicate, 1), conditionOf(predicate, 3))
const inside = (name, array, ...more) =>
  conditionOf(fc.oneof({ arbitrary: firstPredicate(name), weight: 3 }, laterPredicate(name, array), ...more), 1)

const attribute = named('a', 'a', 'a', 'b', 'b', 'c.d', '"e f"[1]')
const anyTag = any('t', named('i.tags', 'tags'), inside(named('t', 't', 'i.a'), named('tags')))
const predicate = fc.oneof(
  { arbitrary: firstPredicate(attribute), weight: 4 },
  { arbitrary: laterPredicate(attribute, named('tags', 'tags', 'tags', 'a', '"e f"')), weight: 4 },
  any('a', named('tags'), inside(named('a', 'a', 'a', 'b'), named('tags'))),
  any('i', named('items'), inside(named('i.a', 'i.a', 'i.a', 'a'), named('i.tags', 'tags'), anyTag)),
)

/** As `anyFilter`, in the language of the first release. */
export const anyFirstFilter = filterOf(firstPredicate(attribute))

/** `{ text, on(data) }`, where `on` gives true, false, or null for unknown. */
export const anyFilter = fc.oneof(anyFirstFilter, filterOf(predicate))

const cuts = (values) => fc.subarray(values, { minLength: 1, maxLength: 5 })
const anyAttribute = fc.oneof(
  fc.record({ type: fc.constant('number'), intervals: cuts(NUMBERS) }),
  fc.record({ type: fc.constant('string'), intervals: cuts(TEXTS.toSorted()) }),
  fc.record({ type: fc.constantFrom('string', 'integer'), cells: fc.constantFrom(3, 7, 30) }),
  fc.record({ type: fc.constant('path'), depth: fc.constantFrom(1, 2), cells: fc.constant(11) }),
  fc.constant({ type: 'boolean' }),
)
const NAMES = ['a', 'b', 'c.d', '"e f"[1]']

export const anySchema = fc.record({
  name: fc.constant('test'),
  attributes: fc.record(Object.fromEntries(NAMES.map((name) => [name, anyAttribute]))),
  indices: fc.uniqueArray(fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
    selector: String,
  }),
})
