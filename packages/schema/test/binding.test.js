import { expect } from 'chai'
import fc from 'fast-check'
import { admitEvent, bindFilter, LIMITS, loadSchema, parseFilter, planFilter } from '../dist/index.js'
import { check } from './support/arbitraries.js'

const GROUPS = [
  ['car', 'auto', 'Wagen'],
  ['nyc', 'new york'],
  ['new', 'novel'],
]
const schema = loadSchema(`name: x
attributes:
  kind: { type: string, synonyms: ${JSON.stringify(GROUPS)} }
  kinds: { type: array, of: string, synonyms: ${JSON.stringify(GROUPS)} }
  at: timestamp
  times: { type: array, of: timestamp }
indices: [[kind]]`)
const bound = (text) => bindFilter(parseFilter(text), schema)

describe('synonyms in a filter', () => {
  for (const [written, expanded = written] of [
    ["kind = 'car'", "kind IN ('Wagen', 'auto', 'car')"],
    ["'nyc' <> kind AND n", "kind <> 'new york' AND kind <> 'nyc' AND n"],
    ["kind NOT IN ('nyc', 'x', 'new york')", "kind NOT IN ('new york', 'nyc', 'x')"],
    ["'new' NOT IN kinds", "'new' NOT IN kinds AND 'novel' NOT IN kinds"],
    ["ANY k IN kinds SATISFIES (k = 'new')", "ANY k IN kinds SATISFIES (k IN ('new', 'novel'))"],
    ["kinds[1] = 'new'", "kinds[1] IN ('new', 'novel')"],
    ["kind CONTAINS 'red NYC'", "kind CONTAINS 'red' AND (kind CONTAINS 'nyc' OR kind CONTAINS 'new york')"],
    ["kind = 'Car' OR kind LIKE 'car' OR kind > 'car' OR LOWER(kind) = 'car' OR other = 'car' OR kind CONTAINS 'York'"],
    ["ANY kind IN others SATISFIES (kind = 'car')"],
  ]) {
    it(`expand ${written}`, () => expect(bound(written).text).to.equal(expanded))
  }

  it('are true, false and unknown as a reading of the groups by hand says', () => {
    const TEXTS = [...GROUPS.flat(), 'york', 'Car', 'red']
    const text = fc.constantFrom(...TEXTS)
    const phrase = fc.array(text, { minLength: 1, maxLength: 3 }).map((texts) => texts.join(' '))
    const value = fc.oneof(text, phrase, fc.constantFrom(null, 1, true), fc.array(text, { maxLength: 2 }))
    const same = (a, b) => a === b || GROUPS.some((group) => group.includes(a) && group.includes(b))
    const hasAll = (whole, part) =>
      part
        .toLowerCase()
        .split(' ')
        .every((word) => whole.toLowerCase().split(' ').includes(word))
    const contains = (found, sought) =>
      sought
        .split(' ')
        .every(
          (word) =>
            hasAll(found, word) ||
            GROUPS.some(
              (group) =>
                group.some((one) => hasAll(one, word) && hasAll(sought, one)) &&
                group.some((one) => hasAll(found, one)),
            ),
        )
    const known = (found, truth) => (found === null ? null : truth)
    const not = (truth) => known(truth, !truth)
    check(300, text, phrase, value, (one, words, found) => {
      const isText = typeof found === 'string'
      const isMember = Array.isArray(found) ? found.some((each) => same(each, one)) : null
      const hasWords = known(found, isText && contains(found, words))
      for (const [test, truth] of [
        [`kind = '${one}'`, known(found, same(found, one))],
        [`kind <> '${one}'`, known(found, isText && !same(found, one))],
        [`kind NOT IN ('${one}')`, known(found, !same(found, one))],
        [`'${one}' IN kinds`, isMember],
        [`'${one}' NOT IN kinds`, not(isMember)],
        [`kind CONTAINS '${words}'`, hasWords],
        [`kind NOT CONTAINS '${words}'`, not(hasWords)],
      ]) {
        const asSent = (filter) => parseFilter(bound(filter).text).matches({ kind: found, kinds: found })
        expect([asSent(test), asSent(`NOT (${test})`)], test).to.eql([truth === true, truth === false])
      }
    })
  })

  it('are planned into the cell of each, and leave events as they are', () => {
    const { index, cells } = planFilter(bound("kind = 'car'"), schema)
    expect(cells).to.have.members([...new Set(GROUPS[0].map((kind) => index.cellOf({ kind })))])
    expect(admitEvent({ kind: 'auto' }, schema).json).to.equal('{"kind":"auto"}')
  })

  it('stay exact past the limits of size and depth, and travel as a filter that any peer reads', () => {
    const long = Array(3000).fill("kind = 'car'").join(' OR ')
    const deep = `${'NOT (TRUE AND '.repeat(LIMITS.filterDepth)}'car' IN kinds${')'.repeat(LIMITS.filterDepth)}`
    for (const filter of [long, deep].map(bound)) {
      expect(filter.matches({ kind: 'auto', kinds: ['auto'] })).to.equal(true)
      expect(filter.matches({ kind: 'bus', kinds: ['bus'] })).to.equal(false)
      expect(parseFilter(filter.text).matches({})).to.equal(true)
    }
  })
})

describe('timestamps in the operators on arrays, and in COALESCE', () => {
  for (const template of [
    '@ IN times',
    'times[0] > @',
    'ANY t IN times SATISFIES (t BETWEEN @ AND at OR t IN (@))',
    "ANY p IN parts SATISFIES (at > @ AND p.at > 'Feb 3 2018')",
    'COALESCE(other, at) >= @',
    'COALESCE(at, @) < other',
    'at < COALESCE(other, @)',
    "ANY at IN others SATISFIES (at = 'Feb 3 2018') AND at = @",
  ]) {
    it(`are bound in ${template}`, () => {
      const [written, normal] = ["'Feb 3 2018'", "'2018-02-03T00:00:00.000Z'"].map((date) =>
        template.replaceAll('@', date),
      )
      expect(bound(written).text).to.equal(normal)
    })
  }
})
