import { expect } from 'chai'
import fc from 'fast-check'
import { Cover } from '../dist/covering/cover.js'
import { distance } from '../dist/filter/distance.js'
import { mayMatchWithin, parseFilter, planFilter, rangesOf, schemaOf } from '../dist/index.js'
import { check } from './support/arbitraries.js'

const DEGREE = Math.PI / 180
const schema = schemaOf({
  name: 'places',
  attributes: {
    lat: { type: 'number', min: -90, max: 90, intervals: 6 },
    lon: { type: 'number', min: -180, max: 180, intervals: 8 },
  },
  indices: [['lat', 'lon']],
})

const upTo = (most) => fc.integer({ min: -1e9, max: 1e9 }).map((share) => (share / 1e9) * most)
const degrees = (most) => fc.oneof(upTo(most), fc.constantFrom(0, most, -most, most - 1e-7, 0.01 - most))
const place = fc.record({ lat: degrees(90), lon: degrees(180) })
const arc = fc.oneof(upTo(180), upTo(1), upTo(1e-4), fc.constantFrom(0, 90, 180)).map(Math.abs)
const heading = fc.oneof(upTo(180), fc.constantFrom(0, 90, 180, -90))

/** Where one comes to after `arc` degrees of a great circle. */
function travel({ lat, lon }, heading, arc) {
  const [from, way, far] = [lat, heading, arc].map((angle) => angle * DEGREE)
  const x = Math.cos(from) * Math.cos(far) - Math.sin(from) * Math.sin(far) * Math.cos(way)
  const y = Math.sin(far) * Math.sin(way)
  const z = Math.sin(from) * Math.cos(far) + Math.cos(from) * Math.sin(far) * Math.cos(way)
  const east = lon + Math.atan2(y, x) / DEGREE
  return { lat: Math.atan2(z, Math.hypot(x, y)) / DEGREE, lon: east - 360 * Math.round(east / 360) }
}

const apart = (one, other) => distance(one.lat, one.lon, other.lat, other.lon)
const circle = ({ lat, lon }, radius) => parseFilter(`DISTANCE(lat, lon, ${lat}, ${lon}) <= ${radius}`)

describe('a circle', () => {
  it('has a box that holds its very edge', () => {
    check(3000, place, heading, arc, fc.boolean(), (centre, heading, arc, isWidest) => {
      // A meridian touches the circle at this heading.
      const widest = Math.acos(Math.tan(arc * DEGREE) * Math.tan(centre.lat * DEGREE)) / DEGREE
      const edge = travel(centre, isWidest && widest >= 0 ? Math.sign(heading) * widest : heading, arc)
      const filter = circle(centre, apart(edge, centre))
      const { index, cells } = planFilter(filter, schema)
      const isPlanned = index ? cells.includes(index.cellOf(edge)) : cells.length > 0
      return filter.matches(edge) && isPlanned && mayMatchWithin(filter, rangesOf(schema.attributes, [edge]))
    })
  })

  it('covers one inside it, but none that reaches past its edge', () => {
    let inside = 0
    check(1500, place, heading, arc, arc, (centre, heading, first, second) => {
      const [middle, edge] = [travel(centre, heading, first / 2), travel(centre, heading, (first + second) / 2)]
      const inner = new Cover(circle(middle, apart(edge, middle)))
      const isCovered = (more) => new Cover(circle(centre, apart(edge, centre) + more)).covers(inner)
      inside += Number(isCovered(5))
      return !isCovered(-1e-6)
    })
    expect(inside).to.be.above(1450)
  })

  for (const [text, count] of [
    ['DISTANCE(lat, lon, 52.5, 13.4) < 5000', 1],
    ['NOT 5000 <= DISTANCE(52.5, 13.4, lat, lon)', 1],
    ['DISTANCE(lat, lon, 52.5, 13.4) BETWEEN 100 AND 5000', 1],
    ['DISTANCE(lat, lon, -17, 179.9) <= 50000', 2],
    ['DISTANCE(lat, lon, 89.9, 10) < 50000', 8],
    ['DISTANCE(lat, lon, 52.5, 13.4) > 5000', undefined],
    ['DISTANCE(lat, lon, 52.5, 13.4) < 5000 OR DISTANCE(lat, lon, 52.5, 13.4) IS NULL', undefined],
  ]) {
    it(`takes ${count ?? 'none'} of an index's cells for ${text}`, () => {
      const { index, cells } = planFilter(parseFilter(text), schema)
      expect(index && cells.length).to.equal(count)
    })
  }
})
