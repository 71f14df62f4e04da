// Filters against PostgreSQL, with pg_trgm, unaccent and earthdistance, where the rules of the two agree.
import { parseFilter } from '@siftcast/schema'
import { expect } from 'chai'
import fc from 'fast-check'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { compileValue } from '../../packages/schema/dist/filter/compile.js'
import { ROOT } from '../support/cli.js'
import { describeWithPostgres } from './postgres-server.js'

const dataset = (name) => JSON.parse(readFileSync(join(ROOT, 'node_modules/vega-datasets/data', name), 'utf8'))
const quoted = (text) => `'${text.replaceAll("'", "''")}'`

const QUAKES = dataset('earthquakes.json').features.map(
  ({ properties: { place, mag, felt, alert, types }, geometry }) => {
    const [lon, lat] = geometry.coordinates
    return { place, mag, felt, alert, lat, lon, tags: felt === 1 ? null : types.split(',').filter(Boolean) }
  },
)
/** Film titles, and the names of countries in several scripts. */
const TEXTS = [
  ...dataset('movies.json')
    .map(({ Title }) => Title)
    .filter((title) => typeof title === 'string'),
  ...['fr', 'de', 'pl', 'cs', 'tr', 'vi', 'is', 'el', 'ru'].flatMap((locale) => {
    const names = new Intl.DisplayNames(locale, { type: 'region' })
    return 'AT AX BL BY CI CH CW DK EG ES GB GR HU IS IT LV RE SE ST TR US VN'.split(' ').map((code) => names.of(code))
  }),
]

const SET_UP = `
  CREATE EXTENSION pg_trgm; CREATE EXTENSION unaccent; CREATE EXTENSION cube; CREATE EXTENSION earthdistance;
  CREATE FUNCTION distance(float8, float8, float8, float8) RETURNS float8 LANGUAGE sql STRICT
    RETURN earth_distance(ll_to_earth($1, $2), ll_to_earth($3, $4)) / earth() * 6371008.8;
  CREATE FUNCTION words(text) RETURNS text[] LANGUAGE sql
    RETURN array_remove(regexp_split_to_array(lower(unaccent($1)), '[^[:alnum:]]+'), '');`

const valueOf = (text) => compileValue(parseFilter(`(${text}) IS NULL`).root.subject)

// A random expression is a pair: as a filter says it, and as PostgreSQL does.
const both = (text) => [text, text]
const form = (parts, ours, theirs = ours) =>
  fc
    .tuple(...parts)
    .map((pairs) => [ours, theirs].map((write, side) => `(${write(...pairs.map((pair) => pair[side]))})`))
const oneOf = (...texts) => fc.constantFrom(...texts).map(both)
const texts = (...values) => oneOf(...values.map(quoted))
const numbers = (...values) => fc.constantFrom(...values).map((value) => [`(${value})`, `(${value})::float8`])
const tag = texts('dyfi', 'origin', 'shakemap', 'scitech-link', 'nearby-cities', 'none')
const maybeNot = oneOf('', 'NOT')
const order = oneOf('<', '<=', '>', '>=', '=', '<>')

const { condition } = fc.letrec((tie) => {
  const [number, text, condition] = ['number', 'text', 'condition'].map(tie)
  const deeper = (...choices) => fc.oneof({ maxDepth: 3, depthSize: 'large' }, ...choices)
  return {
    number: deeper(
      fc.oneof(oneOf('mag', 'felt', 'lat', 'lon'), numbers(-2.5, 0, 0.5, 2, 3, 30)),
      form([oneOf('ABS', 'FLOOR'), number], (name, x) => `${name}(${x})`),
      // It rounds a float's halves to even, and has % only for exact numbers.
      form(
        [number],
        (x) => `ROUND(${x})`,
        (x) => `round(${x}::text::numeric)::float8`,
      ),
      form(
        [number, number],
        (x, y) => `FLOOR(${x}) % FLOOR(${y})`,
        (x, y) => `(floor(${x})::numeric % nullif(floor(${y}), 0)::numeric)::float8`,
      ),
      form([number, oneOf('+', '-', '*'), number], (x, operator, y) => `${x} ${operator} ${y}`),
      form([number, number], (x, y) => `COALESCE(${x}, ${y})`),
      form(
        [text],
        (x) => `LENGTH(${x})`,
        (x) => `length(${x})::float8`,
      ),
      fc.constant(['LENGTH(tags)', 'cardinality(tags)::float8']),
    ),
    text: deeper(
      oneOf('place', 'place', 'alert', "'Green'"),
      form([oneOf('LOWER', 'UPPER'), text], (name, x) => `${name}(${x})`),
      form([text, text], (x, y) => `COALESCE(${x}, ${y})`),
    ),
    condition: deeper(
      fc.oneof(
        { arbitrary: form([number, order, number], (x, operator, y) => `${x} ${operator} ${y}`), weight: 4 },
        form([text, order, text], (x, operator, y) => `${x} ${operator} ${y}`),
        form(
          [text, maybeNot, oneOf('LIKE', 'ILIKE'), texts('%, ca', '%ALASKA', '_km %', 'g%N', '%of s_n%')],
          (...parts) => parts.join(' '),
        ),
        form(
          [text, maybeNot, texts('alaska', 'CA of', 'nw ANZA', 'Hualián', 'green')],
          (x, not, y) => `${x} ${not} CONTAINS ${y}`,
          (x, not, y) => `${not} words(${x}) @> words(${y})`,
        ),
        // Its float4 and our float8 part where a similarity equals the bound, which these never do.
        form(
          [text, texts('Hualian, Taiwan', 'km of Alaska', 'gren'), oneOf('0.1234', '0.3456')],
          (x, y, least) => `SIMILARITY(${x}, ${y}) > ${least}`,
        ),
        form(
          [numbers(19.4, 35, 61, -89), numbers(-179.9, -150, -118, 140), oneOf('3e5', '2e6', '9e6')],
          (y, x, most) => `DISTANCE(lat, lon, ${y}, ${x}) < ${most}`,
        ),
        form(
          [tag, maybeNot],
          (x, not) => `${x} ${not} IN tags`,
          (x, not) => `${not} ${x} = ANY (tags)`,
        ),
        form(
          [form([order, tag, number, number], (operator, x, y, z) => `t ${operator} ${x} AND LENGTH(t) > ${y} + ${z}`)],
          (inner) => `ANY t IN tags SATISFIES ${inner}`,
          (inner) => `CASE WHEN tags IS NOT NULL THEN EXISTS (SELECT FROM unnest(tags) t WHERE ${inner}) END`,
        ),
      ),
      form([condition, oneOf('AND', 'OR'), condition], (...parts) => parts.join(' ')),
      form([condition], (x) => `NOT ${x}`),
    ),
  }
})

describeWithPostgres('filters, beside PostgreSQL', (sql) => {
  const pairs = TEXTS.map((a, at) => ({ a, b: TEXTS[(at + 1) % TEXTS.length] }))
  const TABLES = { quakes: QUAKES, some_quakes: QUAKES.filter((_, at) => at % 8 === 0), pairs }
  const QUAKE_COLUMNS = 'place text, mag float8, felt float8, alert text, lat float8, lon float8, tags text[]'

  before(() => {
    const tables = Object.entries(TABLES).map(([name, rows]) => {
      const json = quoted(JSON.stringify(rows.map((row, n) => ({ n, ...row }))))
      const columns = name === 'pairs' ? 'a text, b text' : QUAKE_COLUMNS
      return `CREATE TABLE ${name} AS SELECT * FROM json_to_recordset(${json}) AS (n int, ${columns});`
    })
    return sql(SET_UP + tables.join('\n'))
  })

  /** Gives PostgreSQL's values, for each expression and row. */
  async function expectAgreement(table, expressions, agree = (ours, theirs) => ours === theirs) {
    const columns = await sql(
      expressions.map(([, theirs]) => `SELECT jsonb_agg(${theirs} ORDER BY n) FROM ${table};`).join('\n'),
    )
    for (const [at, [text]] of expressions.entries()) {
      const compute = valueOf(text)
      const results = TABLES[table].map((row, n) => ({ row, ours: compute(row) ?? null, theirs: columns[at][n] }))
      expect(results.filter(({ row, ours, theirs }) => !agree(ours, theirs, row)).slice(0, 9), text).to.eql([])
    }
    return columns
  }

  it('change the case of every character that it has a case for', async () => {
    const [cased] = await sql(
      `SELECT jsonb_agg(ARRAY[a, lower(a), upper(a)]) FROM generate_series(1, 131071) point, chr(CASE WHEN point BETWEEN 55296 AND 57343 THEN 1 ELSE point END) a WHERE lower(a) <> upper(a)`,
    )
    const [lower, upper] = ['LOWER(a)', 'UPPER(a)'].map(valueOf)
    expect(cased).to.have.length.above(2500)
    expect(cased.filter(([a, small, capital]) => lower({ a }) !== small || upper({ a }) !== capital)).to.eql([])
  })

  it('agree on the case and length of real texts', () =>
    expectAgreement(
      'pairs',
      ['LOWER(a)', 'UPPER(a)', 'LENGTH(a)', "a ILIKE '%É%'", "a ILIKE 'the _a%S'", "a ILIKE '%И_'"].map(both),
    ))

  it('agree on similarity, to the last bit of its float4', async () => {
    const expressions = [
      'SIMILARITY(a, b)',
      "SIMILARITY(a, 'The Lord of the Rings')",
      "SIMILARITY('États-Unis Ισπανία Австрия', a)",
    ]
    const [neighbours] = await expectAgreement(
      'pairs',
      expressions.map(both),
      (ours, theirs) => Math.fround(ours) === Math.fround(theirs),
    )
    expect(new Set(neighbours).size).to.be.above(200)
  })

  it('find the words that unaccent leaves of Latin text', async () => {
    const [words] = await sql('SELECT jsonb_agg(words(a) ORDER BY n) FROM pairs')
    const latin = TEXTS.map((a, at) => ({ a, phrase: words[at].join(' ') })).filter(({ a }) => /^[ -~À-ɏḀ-ỿ]+$/.test(a))
    const has = (a, phrase) => parseFilter('a CONTAINS :phrase', { phrase }).matches({ a })
    expect(latin.filter(({ a }) => /[^ -~]/.test(a))).to.have.length.above(50)
    expect(latin.filter(({ a, phrase }) => !has(a, phrase) || !has(phrase, a))).to.eql([])
  })

  it('agree on distances to a millimetre', () =>
    expectAgreement(
      'quakes',
      ['52.5, 13.4', '33.5, -116.5', '-17, 180', '90, 0'].map((place) => both(`DISTANCE(lat, lon, ${place})`)),
      (ours, theirs) => Math.abs(ours - theirs) < 0.001,
    ))

  it('agree on random conditions: true, false or unknown', async () => {
    const { SIFTCAST_FUZZ_RUNS: runs = 500, SIFTCAST_FUZZ_SEED: seed = 1 } = process.env
    const columns = await expectAgreement(
      'some_quakes',
      fc.sample(condition, { numRuns: Number(runs), seed: Number(seed) }),
    )
    for (const truth of [true, false, null])
      expect(columns.filter((column) => column.includes(truth))).to.have.length.above(runs / 4)
  })
})
