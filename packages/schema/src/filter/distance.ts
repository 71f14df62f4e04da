// Engines may round Math.sin and Math.asin as they like. Sums, products and square roots are the same everywhere,
// so these series give every peer the same bits.

export const EARTH_RADIUS_METRES = 6_371_008.8

const RADIANS_PER_DEGREE = Math.PI / 180
/** Enough terms for a double, up to a right angle and up to 1/2. */
const SINE = seriesOf(12, (n) => -1 / (2 * n * (2 * n + 1)))
const ARCSINE = seriesOf(25, (n) => ((2 * n - 1) * (2 * n - 1)) / (2 * n * (2 * n + 1)))

/** Metres along a great circle, by the haversine formula. It is null off the globe: beyond ±90 or ±180. */
export function distance(lat: number, lon: number, toLat: number, toLon: number): number | null {
  if (!isOnGlobe(lat, lon) || !isOnGlobe(toLat, toLon)) return null
  const apart = Math.abs(lon - toLon)
  const north = sine((lat - toLat) / 2)
  const east = sine(Math.min(apart, 360 - apart) / 2)
  const haversine = north * north + sine(90 - Math.abs(lat)) * sine(90 - Math.abs(toLat)) * (east * east)
  return 2 * EARTH_RADIUS_METRES * arcsine(Math.sqrt(Math.min(1, haversine)))
}

export function isOnGlobe(lat: number, lon: number): boolean {
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180
}

function sine(degrees: number): number {
  return sum(SINE, degrees * RADIANS_PER_DEGREE)
}

function arcsine(x: number): number {
  return x <= 0.5 ? sum(ARCSINE, x) : Math.PI / 2 - 2 * sum(ARCSINE, Math.sqrt((1 - x) / 2))
}

/** The coefficients of x, x³, x⁵ and so on, highest first, from the ratio of each to the one before. */
function seriesOf(terms: number, ratio: (n: number) => number): number[] {
  const coefficients = [1]
  for (let n = 1, last = 1; n < terms; n++) coefficients.unshift((last *= ratio(n)))
  return coefficients
}

function sum(coefficients: readonly number[], x: number): number {
  const square = x * x
  let total = 0
  for (const coefficient of coefficients) total = total * square + coefficient
  return total * x
}
