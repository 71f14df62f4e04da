// Runs contenders one after the other on the same events, and sets their rates side by side.
import { median, repeat, rounded, ROUNDS, spread, whole } from '../figures.js'
import { findServer } from './servers.js'

/** Gives a `{ label, ...figures }` per contender, with `missing` in place of figures where a server is not installed. */
export async function race(contenders, measure) {
  const results = []
  for (const contender of contenders) {
    const { label, server } = contender
    const isMissing = server !== undefined && findServer(server) === undefined
    console.error(isMissing ? `  ${label}: skipped, as ${server} is missing (apt install ${server})` : `  ${label}`)
    results.push({ label, ...(isMissing ? { missing: server } : await measure(contender)) })
  }
  return results
}

/**
 * For close contests: contenders take turns, round by round, so that a slow spell of the machine hits all alike.
 * `prepare` gives `{ crew, ...figures }`, and the results have each contender's `rounds` in place of its crew.
 */
export async function raceInTurns(contenders, count, prepare, measure) {
  const prepared = await race(contenders, prepare)
  const entrants = prepared.filter(({ missing }) => !missing)
  for (let round = 0; round < count; round++) {
    for (const entrant of entrants) (entrant.rounds ??= []).push(await measure(entrant.crew, round))
  }
  for (const entrant of entrants) {
    await entrant.crew.stop()
    delete entrant.crew
  }
  return prepared
}

/** An untimed round comes first, so that no contender is timed while it is being compiled. */
export async function timeRounds(crew, events) {
  await crew.subscribe('flights')
  await crew.round(Math.ceil(events / 2))
  const rounds = await repeat(ROUNDS, () => crew.round(events))
  await crew.stop()
  return { rounds }
}

export const ratesOf = (rounds, unit = 'events') => rounds?.map((round) => round[unit] / round.seconds) ?? [NaN]

export const rateOf = (rounds, unit) => median(ratesOf(rounds, unit))

/** The columns of events in a round, the median rate, and the slowest and fastest. */
export function rateCells(rounds, unit) {
  return [whole(rounds[0].events), rounded(rateOf(rounds, unit)), spread(ratesOf(rounds, unit))]
}

export function tableOf(results, head, cellsOf) {
  const rowOf = (result) => [
    result.label,
    ...(result.missing ? head.map((_, at) => (at === 0 ? `${result.missing} is missing` : '')) : cellsOf(result)),
  ]
  return [['system', ...head], ...results.map(rowOf)]
}

export function barsOf(results, axis, valueOf) {
  const bars = results
    .filter(({ missing }) => !missing)
    .map((result) => ({ label: result.label, value: valueOf(result) }))
  return { kind: 'bars', axis, bars }
}
