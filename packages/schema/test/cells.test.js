import { expect } from 'chai'
import {
  HOME_DEFINITION,
  homeCellOf,
  keyMaterial,
  parseFilter,
  planFilter,
  rendezvousOf,
  schemaOf,
} from '../dist/index.js'
import { anyFilter, anySchema, check, someEvents } from './support/arbitraries.js'

const indexOn = (attributes) => schemaOf({ name: 'x', attributes, indices: [Object.keys(attributes)] }).indices[0]

describe('cells and keys', () => {
  // These are wire format. They were worked out apart from the code, from docs/schemas.md.
  it('fold values as the test vectors say', () => {
    const index = indexOn({ a: 'string' })
    expect(index.definition).to.equal('[[["a"],"fold",64]]')
    expect(['', 'us', 'SFO', 'Zürich', 4.5, true, null, {}].map((a) => index.cellOf({ a }))).to.eql([
      11, 35, 9, 23, 22, 33, 64, 64,
    ])
    expect(homeCellOf('12D3KooWD3eckifWpRn9wQpMG9R9hX3sD158z7EqHWmweQAJU5SA')).to.equal(3)
  })

  it('number cells with the first attribute most significant', () => {
    const index = indexOn({ 'geo.lat': { type: 'number', intervals: [20, 34] }, felt: 'boolean' })
    expect(index.definition).to.equal('[[["geo","lat"],"intervals",[20,34]],[["felt"],"boolean"]]')
    expect(index.cellCount).to.equal(12)
    expect(
      [{ geo: { lat: 20 }, felt: true }, { geo: { lat: 19.9 } }, { geo: { lat: '20' }, felt: false }].map(index.cellOf),
    ).to.eql([4, 2, 9])
    expect(index.describeCell(4)).to.equal('20 <= geo.lat < 34, felt = TRUE')
  })

  it('build key material as the test vectors say', () => {
    expect(Buffer.from(keyMaterial('quakes', HOME_DEFINITION, 3)).toString('hex')).to.equal(
      '0000000e73696674636173742f6b65792f31000000067175616b657300000004686f6d6500000003',
    )
    expect(keyMaterial('ab', 'c', 0)).to.not.eql(keyMaterial('a', 'bc', 0))
  })

  it('do not move with rules that decide no cell', () => {
    expect(indexOn({ a: { type: 'string', required: true, enum: ['x'] } }).definition).to.equal(
      indexOn({ a: 'string' }).definition,
    )
  })
})

describe('the planner', () => {
  it('includes the cell of every event that matches', () => {
    let checked = 0
    check(2200, anySchema, anyFilter, someEvents, (definition, { text, on }, events) => {
      const { index, cells } = planFilter(parseFilter(text), schemaOf(definition))
      const matching = events.filter(on)
      if (!index) return cells.length === 8 || matching.length === 0
      checked += matching.length
      return cells.length <= 64 && matching.every((data) => cells.includes(index.cellOf(data)))
    })
    expect(checked).to.be.above(1000)
  })

  const schema = schemaOf({
    name: 'quakes',
    attributes: {
      net: 'string',
      mag: { type: 'number', intervals: [1, 2, 3, 4.5] },
      lat: { type: 'number', intervals: [20, 34, 37] },
      lon: { type: 'number', min: -180, max: 180, intervals: 8 },
      topic: { type: 'path', depth: 2 },
    },
    indices: [['net'], ['mag'], ['lat', 'lon'], ['topic']],
  })
  for (const [text, attributes, count] of [
    ["mag >= 4.5 AND net = 'us'", 'net', 1],
    ['mag >= 4.5', 'mag', 1],
    ['mag < 2', 'mag', 2],
    ['mag <= 2', 'mag', 3],
    ['mag IS NULL', 'mag', 1],
    ['NOT mag < 4.5', 'mag', 2],
    ['(lat = 0 AND lon = 0) OR (lat = 50 AND lon = 100)', 'lat,lon', 2],
    ["topic MATCHES 'plant/7/+/temp'", 'topic', 1],
    ["topic MATCHES 'plant/7/#'", 'topic', 1],
    ["topic MATCHES 'plant/#'", undefined, 8],
    ["mag > 4 OR net = 'us'", undefined, 8],
    ['', undefined, 8],
    ['mag > 2 AND mag < 1', undefined, 0],
  ]) {
    it(`takes ${count} of the cells of ${attributes ?? 'home'} for ${text || 'everything'}`, () => {
      const { index, cells } = planFilter(parseFilter(text), schema)
      expect([index?.attributes.join(), cells.length]).to.eql([attributes, count])
    })
  }

  it('meets in the first of its cells, unless they are several and hold much of the events', () => {
    const texts = ['mag > 5', 'lat > 35 AND lon = 0', 'mag <= 2', '']
    expect(texts.map((text) => rendezvousOf(planFilter(parseFilter(text), schema)))).to.eql([
      4,
      22,
      undefined,
      undefined,
    ])
  })

  it('does not expand a filter whose normal form is vast', () => {
    const text = Array.from({ length: 500 }, (_, at) => `(lat < -${at} OR lon > ${170 + at})`).join(' AND ')
    expect(planFilter(parseFilter(text), schema).cells).to.have.length(13)
  })
})
