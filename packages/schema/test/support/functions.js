// The functions of filters, written with the engine's own Unicode and Math, and with no help from the package.

const of =
  (type, apply) =>
  (...values) =>
    values.every((value) => typeof value === type) ? apply(...values) : null

const runsIn = (text) => text.toLowerCase().match(/[\p{L}\p{Nd}]+/gu) ?? []

export const wordsIn = (text) => runsIn(text.normalize('NFD').replace(/\p{M}/gu, ''))

function trigramsIn(text) {
  const padded = runsIn(text).map((word) => [...`  ${word} `])
  return [...new Set(padded.flatMap((word) => word.slice(2).map((_, at) => word.slice(at, at + 3).join(''))))]
}

/** By the angle between two vectors. */
function metresBetween(...degrees) {
  if (degrees.some((value, at) => Math.abs(value) > (at % 2 === 0 ? 90 : 180))) return null
  const { sin, cos, atan2, hypot, PI } = Math
  const [lat, lon, toLat, toLon] = degrees.map((value) => (value * PI) / 180)
  const vectorOf = (north, east) => [cos(north) * cos(east), cos(north) * sin(east), sin(north)]
  const [from, to] = [vectorOf(lat, lon), vectorOf(toLat, toLon)]
  const chord = (sign) => hypot(...from.map((value, at) => value + sign * to[at]))
  return 2 * 6_371_008.8 * atan2(chord(-1), chord(1))
}

export const FUNCTIONS = {
  LOWER: of('string', (text) => text.toLowerCase()),
  UPPER: of('string', (text) => text.toUpperCase()),
  LENGTH: (value) => (typeof value === 'string' || Array.isArray(value) ? [...value].length : null),
  ABS: of('number', Math.abs),
  FLOOR: of('number', Math.floor),
  ROUND: of('number', (value) => Number(value.toFixed())),
  COALESCE: (...values) => values.find((value) => value !== null) ?? null,
  DISTANCE: of('number', metresBetween),
  SIMILARITY: of('string', (one, other) => {
    const all = [...trigramsIn(one), ...trigramsIn(other)]
    const { size } = new Set(all)
    return size && (all.length - size) / size
  }),
}
