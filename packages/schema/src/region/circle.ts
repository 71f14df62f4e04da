import { distance, EARTH_RADIUS_METRES, isOnGlobe } from '../filter/distance.js'
import type { Expression } from '../filter/syntax.js'
import { facetOf, type Facet } from './facet.js'
import { nextNumber, spansWithin, type Spans } from './spans.js'
import { ABSENT, type ValueSet } from './values.js'

/** In metres. Rounding moves a distance by 20 cm at the antipodes, and by far less elsewhere. */
const SLACK = 1
const DEGREE = Math.PI / 180
const ALL_LONGITUDES = closed(-180, 180)

/** An event's place, and the fixed one that `DISTANCE` measures it from. */
export interface Measure {
  readonly latitude: Facet
  readonly longitude: Facet
  readonly centre: readonly [latitude: number, longitude: number]
}

export interface Circle extends Measure {
  readonly radius: number
}

interface Limited {
  readonly facet: Facet
  readonly values: ValueSet
}

export function measureOf(facet: Facet): Measure | undefined {
  if (facet.kind !== 'computed' || facet.source.kind !== 'call' || facet.source.name !== 'DISTANCE') return undefined
  const [a, b, c, d] = facet.source.operands
  return measureFrom([a, b], [c, d]) ?? measureFrom([c, d], [a, b])
}

/** The circle that an event must be in to have one of these values, if they are distances with an upper bound. */
export function circleOf({ facet, values: { flags, numbers } }: Limited): Circle | undefined {
  const measure = measureOf(facet)
  const radius = numbers.length % 2 === 0 ? numbers.at(-1) : undefined
  return measure && radius !== undefined && !(flags & ABSENT) ? { ...measure, radius } : undefined
}

/** Whether every place in the circle is at one of the outer distances. */
export function isCircleWithin(inner: Circle, outer: Limited): boolean {
  const measure = measureOf(outer.facet)
  if (measure?.latitude.spelling !== inner.latitude.spelling) return false
  if (measure.longitude.spelling !== inner.longitude.spelling) return false
  const apart = distance(...inner.centre, ...measure.centre)
  const reach = inner.radius + SLACK
  return apart !== null && spansWithin([Math.max(0, apart - reach), apart + reach], outer.values.numbers)
}

/** The degrees that hold the circle. `DISTANCE` is NULL of a place that is off the globe, so none is in a circle. */
export function extentOfCircle({ centre, radius }: Circle): [latitudes: Spans<number>, longitudes: Spans<number>] {
  const [latitude, longitude] = centre
  const angle = (radius + SLACK) / EARTH_RADIUS_METRES
  const [south, north] = [latitude - angle / DEGREE, latitude + angle / DEGREE]
  const latitudes = outward(Math.max(-90, south), Math.min(90, north))
  // The meridians that touch the circle. Around a pole there are none, and close to that the arcsine is unsteady.
  const sine = Math.sin(angle) / Math.cos(latitude * DEGREE)
  if (south <= -90 || north >= 90 || sine > 0.9999) return [latitudes, ALL_LONGITUDES]
  const width = Math.asin(sine) / DEGREE
  const [west, east] = [longitude - width, longitude + width]
  if (west <= -180) return [latitudes, [...outward(-180, east), ...outward(west + 360, 180)]]
  if (east >= 180) return [latitudes, [...outward(-180, east - 360), ...outward(west, 180)]]
  return [latitudes, outward(west, east)]
}

type Pair = readonly [Expression | undefined, Expression | undefined]

function measureFrom(place: Pair, fixed: Pair): Measure | undefined {
  const [north, east] = fixed.map((node) => node?.kind === 'literal' && node.value)
  if (typeof north !== 'number' || typeof east !== 'number') return undefined
  if (!isOnGlobe(north, east)) return undefined
  const [latitude, longitude] = place.map((node) => node && facetOf(node))
  return latitude && longitude && { latitude, longitude, centre: [north, east] }
}

/** Rounded to about a metre, so that the bounds are short in a merged filter. */
function outward(from: number, to: number): Spans<number> {
  return closed(Math.floor(from * 1e5) / 1e5 + 0, Math.ceil(to * 1e5) / 1e5 + 0)
}

function closed(from: number, to: number): Spans<number> {
  return [from, nextNumber(to)]
}
