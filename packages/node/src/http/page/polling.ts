import type { Overview } from '../dashboard/overview.js'
import { ask, faultOf, wait } from './requests.js'
import { state, update } from './state.js'

const REFRESH_MS = 1000
const ANSWER_TIMEOUT_MS = 3000
const MAX_SAMPLES = 62
const FIRST_EXPANDED = 3
/** The peer reports on no more. */
const MAX_EXPANDED = 16

/** Resolves when the state has the peer's answer, or the reason why there is none. */
async function refresh(): Promise<void> {
  const reports = new URLSearchParams(state().expanded?.map((name) => ['report', name]))
  try {
    const overview = await ask<Overview>(`overview?${reports.toString()}`, { timeoutMs: ANSWER_TIMEOUT_MS })
    const { uptimeMs, counters, nodeCounters, domains } = overview
    const samples = [...state().samples, { uptimeMs, counters, nodeCounters }].slice(-MAX_SAMPLES)
    const first = domains.length > 0 ? domains.slice(0, FIRST_EXPANDED).map(({ name }) => name) : undefined
    update({ overview, samples, fault: undefined, expanded: state().expanded ?? first })
  } catch (error) {
    update({ fault: faultOf(error) })
  }
}

export async function refreshUntilAnswered(): Promise<void> {
  for (await refresh(); state().overview === undefined; await refresh()) await wait(REFRESH_MS)
}

export async function keepRefreshing(): Promise<never> {
  for (;;) {
    await wait(REFRESH_MS)
    await refresh()
  }
}

export function toggleDomain(name: string): void {
  const { expanded = [] } = state()
  const others = expanded.filter((each) => each !== name)
  update({ expanded: expanded.includes(name) ? others : [...others, name].slice(-MAX_EXPANDED) })
}
