const EARTH_RADIUS_KM = 6371
/** Light in fibre, at two thirds of its speed in a vacuum. */
const KM_PER_MS = 200
/** Cables do not follow great circles. */
const STRETCH = 1.5

/** Four cities on each of five continents, by latitude and longitude. */
export const SITES = {
  ashburn: [39.0, -77.5],
  chicago: [41.9, -87.6],
  dallas: [32.8, -96.8],
  sanJose: [37.3, -121.9],
  saoPaulo: [-23.5, -46.6],
  buenosAires: [-34.6, -58.4],
  santiago: [-33.4, -70.7],
  bogota: [4.7, -74.1],
  london: [51.5, -0.1],
  frankfurt: [50.1, 8.7],
  madrid: [40.4, -3.7],
  stockholm: [59.3, 18.1],
  tokyo: [35.7, 139.7],
  seoul: [37.6, 127.0],
  singapore: [1.4, 103.8],
  mumbai: [19.1, 72.9],
  johannesburg: [-26.2, 28.0],
  capeTown: [-33.9, 18.4],
  nairobi: [-1.3, 36.8],
  lagos: [6.5, 3.4],
}

/** One way, between two `[latitude, longitude]`. A peer with no site is next to all others. */
export function travelMs(from, to) {
  if (from === undefined || to === undefined) return 0
  const radians = Math.PI / 180
  const haversine = (degrees) => Math.sin((degrees * radians) / 2) ** 2
  const across = Math.cos(from[0] * radians) * Math.cos(to[0] * radians) * haversine(to[1] - from[1])
  const angle = 2 * Math.asin(Math.sqrt(haversine(to[0] - from[0]) + across))
  return (STRETCH * EARTH_RADIUS_KM * angle) / KM_PER_MS
}
