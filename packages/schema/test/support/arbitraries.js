import fc from 'fast-check'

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
]
const READERS = {
  a: (data) => data.a,
  b: (data) => data.b,
  'c.d': (data) => data.c?.d,
  '"e f"[1]': (data) => data['e f']?.[1],
}

const number = fc.constantFrom(...NUMBERS)
const text = fc.constantFrom(...TEXTS)
const scalar = fc.oneof({ arbitrary: number, weight: 4 }, { arbitrary: text, weight: 3 }, fc.boolean())
const value = fc.oneof({ arbitrary: scalar, weight: 6 }, fc.constantFrom(null, undefined, {}, [1], -0, Infinity))

export const anyEvent = fc.tuple(value, value, value, value).map(([a, b, d, e]) => ({ a, b, c: { d }, 'e f': [0, e] }))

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
  const result = { '+': x + y, '-': x - y, '*': x * y, '/': x / y }[operator]
  return Number.isNaN(result) ? null : result
}

export function likeExpression(pattern) {
  return new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'su')
}

function topicExpression(pattern) {
  const body = pattern.replace('$', '\\$').replaceAll('+', '[^/]*').replace('/#', '(/.*)?').replace('#', '.*')
  return new RegExp(`^${/^[+#]/.test(pattern) ? '(?!\\$)' : ''}${body}$`, 's')
}

const attribute = fc
  .constantFrom('a', 'a', 'a', 'b', 'b', 'c.d', '"e f"[1]')
  .map((name) => ({ text: name, on: (data) => READERS[name](data) ?? null }))
const constantOf = (values) => values.map((value) => ({ text: spell(value), on: () => value }))
const constant = constantOf(scalar)
const numeric = fc.oneof(attribute, constantOf(number))
const sum = fc.tuple(numeric, fc.constantFrom('+', '-', '*', '/'), numeric).map(([x, operator, y]) => ({
  text: `(${x.text}${operator}${y.text})`,
  on: (data) => calculate(x.on(data), operator, y.on(data)),
}))
const term = fc.oneof(attribute, constant, sum)
const operator = fc.constantFrom('=', '=', '<>', '<', '<=', '>', '>=')

const comparison = (left, right) =>
  fc.tuple(left, operator, right).map(([x, operator, y]) => ({
    text: `${x.text} ${operator} ${y.text}`,
    on: (data) => compare(x.on(data), operator, y.on(data)),
  }))

const negatable = (keyword, argument, spellArgument, passes) =>
  fc.tuple(attribute, fc.boolean(), argument).map(([x, negated, argument]) => ({
    text: `${x.text} ${negated ? 'not ' : ''}${keyword} ${spellArgument(argument)}`,
    on: (data) => (x.on(data) === null ? null : passes(x.on(data), argument) !== negated),
  }))

const fits = (expressionOf) => (value, pattern) => typeof value === 'string' && expressionOf(pattern).test(value)
const likePattern = fc.string({ unit: fc.constantFrom('a', 'a', 'b', '/', '%', '%', '_', '😀', '🏿'), maxLength: 4 })
const topicPattern = fc.constantFrom('#', '+', 'a', 'a/#', 'a/+', 'a/b/#', '+/b', 'a/+/c', '+/+/#', '/#', '$a/#')
const list = fc.array(scalar, { minLength: 1, maxLength: 4 })

const between = fc.tuple(attribute, fc.boolean(), constant, constant).map(([x, negated, low, high]) => ({
  text: `${x.text} ${negated ? 'NOT ' : ''}BETWEEN ${low.text} AND ${high.text}`,
  on: (data) =>
    negated
      ? or([compare(x.on(data), '<', low.on()), compare(x.on(data), '>', high.on())])
      : and([compare(x.on(data), '>=', low.on()), compare(x.on(data), '<=', high.on())]),
}))

const predicate = fc.oneof(
  { arbitrary: comparison(attribute, constant), weight: 6 },
  comparison(term, term),
  between,
  negatable(
    'IN',
    list,
    (values) => `(${values.map(spell)})`,
    (value, values) => values.includes(value),
  ),
  negatable('LIKE', likePattern, spell, fits(likeExpression)),
  negatable('MATCHES', topicPattern, spell, fits(topicExpression)),
  fc.tuple(attribute, fc.boolean()).map(([x, negated]) => ({
    text: `${x.text} IS ${negated ? 'NOT ' : ''}NULL`,
    on: (data) => (x.on(data) === null) !== negated,
  })),
  attribute.map((x) => ({ text: x.text, on: (data) => compare(x.on(data), '=', true) })),
)

function conditionOf(depth) {
  if (depth === 0) return predicate
  const inner = conditionOf(depth - 1)
  const junction = (keyword, join) =>
    fc.array(inner, { minLength: 2, maxLength: 3 }).map((parts) => ({
      text: `(${parts.map(({ text }) => text).join(` ${keyword} `)})`,
      on: (data) => join(parts.map(({ on }) => on(data))),
    }))
  const negation = inner.map((x) => ({ text: `NOT (${x.text})`, on: (data) => not(x.on(data)) }))
  return fc.oneof(predicate, junction('AND', and), junction('OR', or), negation)
}

/** `{ text, on(data) }`, where `on` gives true, false, or null for unknown. */
export const anyFilter = fc.oneof(conditionOf(1), conditionOf(3))

const cuts = (values) => fc.subarray(values, { minLength: 1, maxLength: 5 })
const anyAttribute = fc.oneof(
  fc.record({ type: fc.constant('number'), intervals: cuts(NUMBERS) }),
  fc.record({ type: fc.constant('string'), intervals: cuts(TEXTS.toSorted()) }),
  fc.record({ type: fc.constantFrom('string', 'integer'), cells: fc.constantFrom(3, 7, 30) }),
  fc.record({ type: fc.constant('path'), depth: fc.constantFrom(1, 2), cells: fc.constant(11) }),
  fc.constant({ type: 'boolean' }),
)
const NAMES = Object.keys(READERS)

export const anySchema = fc.record({
  name: fc.constant('test'),
  attributes: fc.record(Object.fromEntries(NAMES.map((name) => [name, anyAttribute]))),
  indices: fc.uniqueArray(fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
    selector: String,
  }),
})
