// Runs contenders one after the other on the same events, and sets their rates side by side.
import { median, repeat, rounded, ROUNDS, spread, whole } from '../figures.js'
import { killAll } from '../processes.js'
import { findServer } from './servers.js'

export const CLOSE_ROUNDS = 9

/** Gives a `{ label, ...figures }` per contender, with `missing` in place of figures where a server is not installed. */
export async function race(contenders, measure) {
  const results = []
  for (const contender of contenders) {
    const { label, server } = contender
    const isMissing = server !== undefined && findServer(server) === undefined
    console.error(isMissing ? `  ${label}: skipped, as ${server} is not on the PATH` : `  ${label}`)
    results.push({ label, ...(isMissing ? { missing: server } : await measure(contender)) })
  }
  return results
}

/** For a part of a long run. If it fails, so does the run, but the figures of the other parts are kept. */
export function orFailed(what, measuring) {
  return measuring.catch((error) => {
    console.error(`${what} failed: ${error.message}`)
    process.exitCode = 1
    killAll()
    return { hasFailed: true }
  })
}

/** As `race`, where only the first contender's failure ends it. */
export function longRace(contenders, measure) {
  return race(contenders, (each) => (each === contenders[0] ? measure(each) : orFailed(each.label, measure(each))))
}

/**
 * For close contests: contenders take turns, round by round, so that a slow spell of the machine hits all alike.
 * `prepare` gives `{ crew, ...figures }`, and the results have each contender's `rounds` in place of its crew.
 */
export async function raceInTurns(contenders, count, prepare, measure) {
  const prepared = await race(contenders, prepare)
  const entrants = prepared.filter(({ missing }) => !missing)
  for (let round = 0; round < count; round++) {
    for (const entrant of entrants) (entrant.rounds ??= []).push(await measure(entrant.crew, round, entrant))
  }
  for (const entrant of entrants) {
    await entrant.crew.stop()
    delete entrant.crew
  }
  return prepared
}

/** An untimed round comes first, so that no contender is timed while it is being compiled. */
export async function warmUp(crew, events) {
  await crew.subscribe('flights')
  await crew.round(Math.ceil(events / 2))
}

export async function timeRounds(crew, events) {
  await warmUp(crew, events)
  const rounds = await repeat(ROUNDS, () => crew.round(events))
  await crew.stop()
  return { rounds }
}

/** `timeRounds` for a close contest. Each contender has its `events` a round, and `crewOf` starts its processes. */
export function timeRoundsInTurns(contenders, crewOf, scale) {
  const prepare = async (contender) => {
    const [crew, events] = [await crewOf(contender), scale(contender.events)]
    await warmUp(crew, events)
    return { crew, events }
  }
  return raceInTurns(contenders, CLOSE_ROUNDS, prepare, (crew, _round, { events }) => crew.round(events))
}

/** A saved result may be older than a contender, whose targets are then not measured. */
export const resultOf = (results, label) => results.find((result) => result.label === label) ?? {}

export const ratesOf = (rounds, unit = 'events') => rounds?.map((round) => round[unit] / round.seconds) ?? [NaN]

export const rateOf = (rounds, unit) => median(ratesOf(rounds, unit))

/** The columns of events in a round, the median rate, and the slowest and fastest. */
export function rateCells(rounds, unit) {
  return [whole(rounds[0].events), rounded(rateOf(rounds, unit)), spread(ratesOf(rounds, unit))]
}

export function tableOf(results, head, cellsOf) {
  const rowOf = (result) => {
    const excuse = result.missing ? `${result.missing} is missing` : result.hasFailed && 'failed'
    return [result.label, ...(excuse ? head.map((_, at) => (at === 0 ? excuse : '')) : cellsOf(result))]
  }
  return [['system', ...head], ...results.map(rowOf)]
}

export function barsOf(results, axis, valueOf) {
  const bars = results
    .filter(({ missing }) => !missing)
    .map((result) => ({ label: result.label, value: valueOf(result) }))
  return { kind: 'bars', axis, bars }
}
