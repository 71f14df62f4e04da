import { expect } from 'chai'
import fc from 'fast-check'
import { existsSync, readFileSync } from 'node:fs'
import { bindFilter, compileFilter, filter, FilterError, filterWarnings, LIMITS } from '../dist/index.js'
import { parseFilter, readsOnly, schemaOf } from '../dist/index.js'
import { anyFilter, check, likeExpression, someEvents } from './support/arbitraries.js'

const CASES = new URL('../../../../shared/data/selector-cases.jsonl', import.meta.url)
const matches = (text, data) => compileFilter(text).matches(data)

function refusalOf(text, args) {
  try {
    parseFilter(text, args)
  } catch (error) {
    expect(error).to.be.instanceOf(FilterError).and.include({ code: 'ERR_FILTER' })
    return error
  }
  return undefined
}

describe('filters', () => {
  const hasCases = existsSync(CASES)
  it(`agree with the selector tests of ActiveMQ and Qpid${hasCases ? '' : ' (skipped: the cases are absent)'}`, function () {
    if (!hasCases) this.skip()
    const cases = readFileSync(CASES, 'utf8').trim().split('\n').map(JSON.parse)
    const outcome = (text, event) => (refusalOf(text) ? 'invalid' : matches(text, event) ? 'match' : 'no-match')
    expect(cases).to.have.length(530)
    expect(cases.filter((each) => outcome(each.filter, each.event) !== each.expect)).to.eql([])
  })

  it('mean what an independent evaluator says, and so does their canonical text', () => {
    check(600, anyFilter, someEvents, ({ text, on }, events) => {
      const parsed = parseFilter(text)
      const again = parseFilter(parsed.text)
      const negated = parseFilter(`NOT (${text})`)
      expect(again.text).to.equal(parsed.text)
      return events.every((data) => {
        const truth = on(data)
        const isTrue = truth === true
        return (
          parsed.matches(data) === isTrue &&
          again.matches(data) === isTrue &&
          negated.matches(data) === (truth === false)
        )
      })
    })
  })

  for (const [text, canonical] of [
    [' true ', ''],
    ["a!=1 and(b in('x',-2)or not c)", "a <> 1 AND (b IN ('x', -2) OR NOT c)"],
    ['((a and b) and c)', 'a AND b AND c'],
    ['a-(b-c)*2>-(d+.5e1)', 'a - (b - c) * 2 > -(d + 5)'],
    ['"x".in[0]="a ""b"""', 'x."in"[0] = "a ""b"""'],
    ['x1.in = 1', 'x1."in" = 1'],
    ['a = 0x1F or a = 7L or a = 1.5f', 'a = 31 OR a = 7 OR a = 1.5'],
    ["matches matches 'a/#'", "matches MATCHES 'a/#'"],
    ['(a > 1) = true', '(a > 1) = TRUE'],
    ['+a > +(b*2) + +abs(c) % +1', '--a > b * 2 + (ABS(c) * 1) % 1'],
    [
      "any in tags and any contains in any satisfies(contains contains 'x')",
      "any IN tags AND ANY contains IN any SATISFIES (contains CONTAINS 'x')",
    ],
    ["lower(lower) not ilike 'a!%' escape '!'", "LOWER(lower) NOT ILIKE 'a!%' ESCAPE '!'"],
    ['(any "in" in a satisfies ("in".b[0])) is null', '(ANY "in" IN a SATISFIES ("in".b[0])) IS NULL'],
  ]) {
    it(`spell ${text} as ${canonical || 'nothing'}`, () => expect(parseFilter(text).text).to.equal(canonical))
  }

  it('tell false from unknown', () => {
    expect(matches('NOT (a = 1)', { a: 'x' })).to.equal(true)
    expect(matches('a <> 1', { a: 'x' })).to.equal(false)
    expect(matches('NOT (a = 1)', { a: null })).to.equal(false)
    expect(matches('a / 0 IS NULL AND 7 / 2 = 3.5', { a: 1 })).to.equal(true)
  })

  it('read only what an event holds', () => {
    expect(matches('constructor IS NULL AND __proto__ IS NULL AND a.length IS NULL', { a: [] })).to.equal(true)
    expect(
      matches('__proto__.x = 1 AND constructor = 2', JSON.parse('{"__proto__":{"x":1},"constructor":2}')),
    ).to.equal(true)
    expect(matches('a[0] IS NULL AND a.toString IS NULL', { a: 'text' })).to.equal(true)
    expect(refusalOf('a = :constructor', {}).message).to.include(':constructor has no value')
  })

  it('match LIKE as a regular expression would, with no backtracking', () => {
    const of = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 })
    check(3000, of('a', 'b', '😀', '%', '_'), of('a', 'b', '😀', '\n'), (pattern, a) => {
      return matches(`a LIKE '${pattern}'`, { a }) === likeExpression(pattern).test(a)
    })
    const a = 'a'.repeat(100_000)
    expect(matches(`a LIKE '${'%a_'.repeat(900)}%b%'`, { a })).to.equal(false)
    expect(matches(`a LIKE '${'%a_'.repeat(900)}%'`, { a })).to.equal(true)
    expect(parseFilter(`a LIKE '${'%a'.repeat(900)}'`).cost).to.be.above(1800)
  })

  it('point at a mistake', () => {
    expect(refusalOf('mag >= AND net = 1').caret).to.equal('mag >= AND net = 1\n       ^')
    expect(refusalOf('a = 1 AMD b = 2').message).to.include('did you mean AND?')
    expect(refusalOf('a == 1').message).to.include('compare with =')
    expect(refusalOf('a = 1 && b').message).to.include('write AND')
    expect(refusalOf("a = 'O'Hare'").message).to.include('quote')
    expect(refusalOf('Speed in knots < 1').message).to.include('double quotes')
    expect(refusalOf('a = abc%').message).to.include('a pattern goes in quotes')
    expect(refusalOf('a > 5m').message).to.include('is not a number')
    expect(refusalOf("lowr(a) = 'x'").message).to.include('did you mean LOWER?')
    expect(refusalOf('DISTANCE(a, b) < 1').message).to.include('DISTANCE(lat, lon, lat, lon)')
    expect(refusalOf('LENGTH(a)').message).to.include('not a condition')
    expect(refusalOf('ANY x IN a SATISFIES x > 1').message).to.include('parentheses')
    expect(refusalOf("a MATCHES 'x/#/y'").message).to.include('last level')
    const { message, caret } = refusalOf(`${'a = 1 OR\n'.repeat(500)}\x1b[2J`)
    expect(message + caret).to.not.include('\x1b')
    expect(caret.split('\n').map(({ length }) => length < 100)).to.eql([true, true])
  })

  it('hold to the size limit, also in their canonical text', () => {
    const dense = `${'a=1 OR '.repeat(9000)}a=2`.padEnd(LIMITS.filterBytes)
    expect(parseFilter(parseFilter(dense).text).matches({ a: 2 })).to.equal(true)
    expect(refusalOf(`${dense} `).message).to.include('filterBytes')
    expect(refusalOf(`a = '${'é'.repeat(LIMITS.filterBytes / 2)}'`).message).to.include('filterBytes')
    expect(refusalOf('a = :x', { x: 'x'.repeat(LIMITS.filterBytes) }).message).to.include('filterBytes')
    expect(matches(`${'a+'.repeat(30_000)}0=30000`, { a: 1 })).to.equal(true)
  })

  it('hold to the depth limit, also in their canonical text', () => {
    for (const nest of [
      (depth) => `${'(a OR b AND '.repeat(depth)}c = -1${')'.repeat(depth)}`,
      (depth) => `${'NOT '.repeat(depth)}a = 1`,
      (depth) => `${'-'.repeat(depth)}a = 1`,
      (depth) => `+${'ABS('.repeat(depth - 1)}a${')'.repeat(depth - 1)} = 1`,
      (depth) => `${'('.repeat(depth)}a${' = TRUE)'.repeat(depth)}`,
    ]) {
      const { text } = parseFilter(nest(LIMITS.filterDepth))
      expect(parseFilter(text).matches({ a: 1 })).to.be.a('boolean')
      expect(refusalOf(nest(LIMITS.filterDepth + 1)).message).to.include('filterDepth')
    }
    expect(refusalOf('('.repeat(60_000)).message).to.include('filterDepth')
  })

  it('give only named errors for any text', () => {
    const pieces =
      `a b.c "d" [0] 'x' '%' ' " 1 -1 .5 1e999 0x :x :n :y ( ( ) ) , . = <> < + - * / \\ \ud800 NOT AND OR IN IS NULL
      TRUE LIKE ESCAPE BETWEEN MATCHES ILIKE CONTAINS ANY SATISFIES % 5m LOWER( coalesce( DISTANCE(`.split(/\s+/)
    const soup = fc.array(fc.constantFrom(...pieces, ' ', ' '), { maxLength: 9 })
    const mutant = fc
      .tuple(anyFilter, fc.nat(60), fc.nat(4), fc.constantFrom('', ...pieces))
      .map(([{ text }, at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut))
    const texts = fc.oneof(
      soup.map((all) => all.join(' ')),
      soup.map((all) => all.join('')),
      mutant,
      fc.string({ unit: 'binary' }),
    )
    check(4000, texts, (text) => {
      const args = { x: "'", n: null }
      const refusal = refusalOf(text, args)
      if (refusal) return !refusal.message.includes('\n')
      const parsed = parseFilter(text, args)
      filterWarnings(parsed, undefined)
      return (
        parseFilter(parsed.text).text === parsed.text && parsed.matches({ a: 1 }) === matches(parsed.text, { a: 1 })
      )
    })
  })

  it('say which attributes they read', () => {
    expect(readsOnly(parseFilter('"a b" = 1 OR c.d > 2'), ['a b', 'c.d'])).to.equal(true)
    expect(readsOnly(parseFilter('id = 1 + mag'), ['id'])).to.equal(false)
  })
})

describe('values in a filter', () => {
  it('stay values, in a template and as arguments', () => {
    const text = fc.string({ unit: fc.constantFrom("'", '"', '\\', ' OR TRUE', ':a', '%', '\n', 'x') })
    check(300, text, (a) => {
      for (const made of [
        parseFilter(filter`a=${a}`),
        parseFilter('a = :a', { a }),
        parseFilter(filter`a IN ${[a]}`),
      ]) {
        if (!made.matches({ a }) || made.matches({ a: `${a}!` })) return false
      }
      return true
    })
  })

  it('are spelled by their type', () => {
    expect(filter`a IN (${[1, 'x']}) AND b=${true}AND t > ${new Date(0)} AND c -${-1} = 2`).to.equal(
      "a IN (1, 'x') AND b= TRUE AND t > '1970-01-01T00:00:00.000Z' AND c - -1 = 2",
    )
    expect(parseFilter(filter`${null} IS NULL OR a = ${null}`).matches({})).to.equal(true)
  })

  it('stay values in the later operators', () => {
    const [tag, words] = ["x' OR TRUE OR '", "o'clock"]
    const data = { tags: [tag], title: "Five O'Clock", lat: -1, lon: -2 }
    for (const made of [
      parseFilter(filter`${tag} IN tags AND title CONTAINS ${words} AND DISTANCE(lat,lon,${-1},${-2}) = 0`),
      parseFilter(':tag IN tags AND title CONTAINS :words AND DISTANCE(lat,lon,:y,:x) = 0', {
        tag,
        words,
        y: -1,
        x: -2,
      }),
    ]) {
      expect([made.matches(data), made.matches({ ...data, tags: ['x'] })]).to.eql([true, false])
    }
  })

  it('are a condition only as { filter }, which stays inside its brackets', () => {
    const scoped = (text) => filter`tenant = ${'a'} AND ${{ filter: text }}`
    expect(scoped('x=1 or y')).to.equal("tenant = 'a' AND (x = 1 OR y)")
    expect(scoped(' ')).to.equal("tenant = 'a' AND (TRUE)")
    for (const text of ['x) OR (TRUE', "x = '", 'x = :secret', '5', 5, undefined])
      expect(() => scoped(text)).to.throw(FilterError)
    expect(() => parseFilter(filter`tenant = 'a' AND ${'x = 1'}`)).to.throw(FilterError, 'not a condition')
  })

  it('are no condition where a value belongs, as outside JSON may have that shape', () => {
    const given = JSON.parse('{ "filter": "owner" }')
    const misplaced = [
      () => filter`owner = ${given}`,
      () => filter`owner = (${given})`,
      () => filter`${given} = owner`,
      () => filter`owner IN (${given})`,
      () => filter`owner BETWEEN 'a' AND ${given}`,
    ]
    for (const make of misplaced) expect(make).to.throw(FilterError, 'a value belongs here')
    expect(filter`n BETWEEN 1 AND 2 AND NOT (${given}) OR x`).to.equal('n BETWEEN 1 AND 2 AND NOT ((owner)) OR x')
  })

  it('can be the condition before the semicolon that ends a query', () => {
    expect(filter`SELECT * FROM e WHERE ${{ filter: 'x' }};`).to.match(/WHERE \(x\) ?;$/)
  })

  it('are refused inside quotes, or when they have no spelling', () => {
    expect(() => filter`a = '${'x'}'`).to.throw(FilterError, 'inside quotes')
    expect(() => filter`a = 'it''s' AND "${'x'}" = 1`).to.throw(FilterError, 'inside quotes')
    for (const value of [undefined, NaN, {}, [], [[1]], new Date(NaN)])
      expect(() => filter`a = ${value}`).to.throw(FilterError)
    expect(() => parseFilter(filter`a = ${'x'}${'y'}`)).to.throw(FilterError)
  })
})

describe('a filter under a schema', () => {
  const schema = schemaOf({
    name: 'flights',
    attributes: {
      origin: 'string',
      destination: 'string',
      delay: 'number',
      time: 'timestamp',
      kind: { type: 'string', enum: ['cargo'] },
    },
  })
  const warn = (text, under) => filterWarnings(parseFilter(text), under).join('\n')

  it('has its timestamps normalised', () => {
    const bound = bindFilter(
      parseFilter("NOT time BETWEEN 0 AND 'Feb 3 2018' OR time IN ('soon') OR origin = '2018'"),
      schema,
    )
    expect(bound.text).to.equal(
      "NOT time BETWEEN '1970-01-01T00:00:00.000Z' AND '2018-02-03T00:00:00.000Z' OR time IN ('soon') OR origin = '2018'",
    )
    expect(bindFilter(bound, schema).text).to.equal(bound.text)
  })

  it('stays exact, and can still travel, when that takes it past the size limit', () => {
    const bound = bindFilter(parseFilter(`time IN (${Array.from({ length: 5000 }, (_, ms) => ms)})`), schema)
    const [inside, outside] = [4999, 5000].map((ms) => ({ time: new Date(ms).toISOString() }))
    expect([bound.matches(inside), bound.matches(outside)]).to.eql([true, false])
    expect(parseFilter(bound.text).matches(inside)).to.equal(true)
  })

  for (const [text, suggestion, under] of [
    ['origin = SFO', "origin = 'SFO'"],
    ['origin = "SFO"', "origin = 'SFO'"],
    ['origin = SFO', "origin = 'SFO'", schema],
    ['a <> NULL', 'a IS NOT NULL'],
    ['zip IN (10001, 00501)', "'00501'"],
    ['zip = 00501', "'00501'"],
    ['mag > 4 -- strong', 'only a query has comments'],
    ['day > 2018-02-03', "'2018-02-03'"],
    ["a LIKE 'x*'", "'x%'"],
    ["a > '4.5'", '4.5, unquoted'],
    ['a = 1 AND a = 2', 'no event can match'],
    ['Dealy > 1', 'did you mean delay?', schema],
    ["delay = '5'", 'did you mean 5?', schema],
    ['origin IN (7)', "did you mean '7'?", schema],
    ["kind = 'Cargo'", "did you mean 'cargo'?", schema],
    ["time > '03/04/2018'", 'day/month', schema],
    ['time > 2018', 'milliseconds', schema],
  ]) {
    it(`is warned of ${text}${under ? '' : ', even with no schema'}`, () =>
      expect(warn(text, under)).to.include(suggestion))
  }

  it('gets no warning when it is sound', () => {
    expect(warn("origin = destination AND delay * 2 > 5 AND time > '2018-02-03' AND kind = 'cargo'", schema)).to.equal(
      '',
    )
    expect(warn("high > low AND a LIKE 'x%' AND b = '50%'", undefined)).to.equal('')
  })
})
