import { expect } from 'chai'
import { forFirstRelease, LIMITS, parseFilter, parseWant } from '../dist/index.js'
import { anyFilter, anyFirstFilter, check, someEvents } from './support/arbitraries.js'

const widened = (text) => forFirstRelease(parseFilter(text)).text

// test/system/first-release-filters.test.js has the real parser of that release read these.
describe('a filter for the first release', () => {
  it('matches all that the exact one does', () => {
    check(400, anyFilter, someEvents, ({ text, on }, events) => {
      const wider = parseFilter(widened(text))
      return events.every((data) => !on(data) || wider.matches(data))
    })
  })

  it('is the same filter if that release can read it', () => {
    check(100, anyFirstFilter, ({ text }) => widened(text) === parseFilter(text).text)
  })

  for (const [text, wider] of [
    ["mag > 4 AND 'a' IN tags AND 'b' IN tags", 'mag > 4 AND tags IS NOT NULL'],
    ['NOT (mag > 4 OR ANY x IN tags SATISFIES (x > least))', 'NOT mag > 4 AND tags IS NOT NULL'],
    ['mag > 4 OR COALESCE(a, 1) = 1', ''],
    ['mag > 4 AND LOWER(a) IS NULL', 'mag > 4'],
    ["+name = 'x'", "--name = 'x'"],
    ['größe.x = 1', '"größe".x = 1'],
  ]) {
    it(`is ${wider || 'everything'} for ${text}`, () => expect(widened(text)).to.equal(wider))
  }

  it('keeps a circle to a box', () => {
    const box = parseFilter(widened('DISTANCE(lat, lon, 52.5, 13.4) < 5000'))
    const places = [
      [52.54, 13.46],
      [52.56, 13.4],
      [52.5, 13.3],
    ]
    expect(places.map(([lat, lon]) => box.matches({ lat, lon }))).to.eql([true, false, false])
  })

  it('is everything where it would pass a limit', () => {
    expect(widened(Array(6000).fill('é = 1').join(' OR '))).to.equal('')
    const deepest = `${'a AND (b OR '.repeat(LIMITS.filterDepth)}c${')'.repeat(LIMITS.filterDepth)}`
    expect(widened(deepest.replace('c)', 'é)'))).to.include('"é"')
  })

  it('has no plus sign, also when it is too long to be respelled', () => {
    const dense = `${'a=1 OR '.repeat(9000)}+b='x'`
    expect(parseFilter(dense).text).to.equal(dense)
    expect(widened(dense)).to.equal('')
    expect(parseWant(dense).matches({ b: 'x' })).to.equal(true)
    expect(parseWant('--a + 1 = 2').matches({ a: 2 })).to.equal(false)
  })
})
