// One seeded run of the real core at default settings, while peers come and go.
import { Churn } from '../../test/simulator/churn.js'
import { sabotage } from '../../test/simulator/sabotage.js'
import { Trial } from '../../test/simulator/trial.js'
import { Traffic } from './census.js'

const EVENTS_PER_SECOND = 4
const BREACHES_SHOWN = 10

/** `without` names a mechanism to take out. */
export function experiment({ seed, peers, replicas, medianStayMs, durationMs, without }) {
  if (without !== undefined) sabotage(without)
  const trial = new Trial({ seed, wire: 'direct', keepsEvents: false, beyond: true })
  const { record } = trial
  const churn = new Churn(trial, { peers, replicas })
  const traffic = new Traffic(trial)
  const waitsMs = { delivery: [], publish: [], joining: [] }
  let failedPublishes = 0
  const sincePublished = ({ data }) => trial.nowMs - record.publications.get(data.id).publishedAtMs
  trial.on('event', (_, event) => waitsMs.delivery.push(sincePublished(event)))
  trial.on('published', ({ failure, events }) => {
    if (failure === undefined) waitsMs.publish.push(sincePublished(events[0]))
    else failedPublishes++
  })
  trial.on('subscribed', ({ process }) => waitsMs.joining.push(trial.nowMs - process.startedAtMs))

  const startMs = trial.nowMs
  churn.begin(medianStayMs)
  churn.publish({ durationMs, everyMs: 1000 / EVENTS_PER_SECOND })
  churn.finish()
  for (const { kind, text } of record.breaches.slice(0, BREACHES_SHOWN)) console.error(`  ${kind}: ${text}`)
  const { departures, stranded, stayed, went } = churn
  return {
    departures,
    stranded,
    stayed,
    went,
    events: record.publications.size,
    failedPublishes,
    gaps: record.gaps,
    breaches: record.breaches.length,
    deliveryMs: percentilesOf(waitsMs.delivery),
    publishMs: percentilesOf(waitsMs.publish),
    joiningMs: percentilesOf(waitsMs.joining),
    messagesPerPeerSecond: traffic.total / peers / ((trial.nowMs - startMs) / 1000),
  }
}

function percentilesOf(values) {
  const sorted = Float64Array.from(values).sort()
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))]
  return { median: at(0.5), p90: at(0.9), p99: at(0.99), most: at(1) }
}
