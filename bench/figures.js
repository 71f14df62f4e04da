// Statistics, and how figures and targets are written.

export const ROUNDS = 3

export const sum = (values) => values.reduce((total, value) => total + value, 0)

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * values.length)]

export const median = (values) => percentile(values, 0.5)

/** The results of `measure`, called `count` times, one after the other. */
export async function repeat(count, measure) {
  const results = []
  while (results.length < count) results.push(await measure(results.length))
  return results
}

export const whole = (value) => Math.round(value).toLocaleString('en-US')

export const rounded = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 })

export const times = (value) => `${rounded(value)}×`

export const percent = (share) => `${rounded(100 * share)}%`

export const megabytes = (bytes) => `${whole(bytes / 1e6)} MB`

export const milliseconds = (ms) => `${rounded(ms)} ms`

export const microseconds = (value) => `${rounded(value)} µs`

export const spread = (values, write = rounded) => `${write(Math.min(...values))} to ${write(Math.max(...values))}`

/** A `value` that is no number, as when a rival is not installed, is neither met nor missed. */
function target(what, value, goal, met, write) {
  if (!Number.isFinite(value)) return { what, goal, measured: 'none', verdict: 'not measured' }
  return { what, goal, measured: write(value), verdict: met ? 'met' : 'missed' }
}

export function atLeast(what, value, least, write = rounded) {
  return target(what, value, `≥ ${write(least)}`, value >= least, write)
}

export function atMost(what, value, most, write = rounded) {
  return target(what, value, `≤ ${write(most)}`, value <= most, write)
}
