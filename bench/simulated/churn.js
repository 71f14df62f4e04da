import { atLeast, atMost, milliseconds, rounded, sum, whole } from '../figures.js'
import { runInTurn } from './laboratory.js'

const MEDIAN_STAY_MS = 5 * 60_000

function run(scale, peers, without) {
  const sizes = { peers: scale(peers), medianStayMs: MEDIAN_STAY_MS, durationMs: MEDIAN_STAY_MS }
  return runInTurn({ workload: 'churn', seed: 1, replicas: 3, without, ...sizes }, 'churn-experiment.js')
}

const owedOf = (tally) => sum(Object.values(tally))
const deliveredShare = ({ stayed }) => stayed.delivered / owedOf(stayed)
/** Rounded down, so that only all is 100%. */
const exactPercent = (share) => `${Math.floor(1e5 * share) / 1000}%`
const waitsOf = ({ median, p99, most }) => [median, p99, most].map(milliseconds).join(', ')

const nameOf = ({ peers, without }) => `${whole(peers)} peers${without === undefined ? '' : `, no ${without}`}`

const ROWS = {
  'peers that left': (run) => whole(run.departures),
  events: (run) => whole(run.events),
  'failed publishes': (run) => whole(run.failedPublishes),
  'owed to subscribers that stayed': (run) => whole(owedOf(run.stayed)),
  delivered: (run) => exactPercent(deliveredShare(run)),
  'covered by a gap': (run) => whole(run.stayed.gap),
  'forgotten with all their holders': (run) => whole(run.stayed.forgotten),
  'missing in silence': (run) => whole(run.stayed.missing),
  'missing in silence at subscribers that left': (run) => `${whole(run.went.missing)} of ${whole(owedOf(run.went))}`,
  'gaps reported': (run) => whole(run.gaps),
  'other breaches of a promise': (run) => whole(run.breaches),
  'peers not subscribed after a minute': (run) => whole(run.stranded),
  'time to deliver: median, 99%, longest': (run) => waitsOf(run.deliveryMs),
  'time to acknowledge': (run) => waitsOf(run.publishMs),
  "time from a newcomer's start to its subscription": (run) => waitsOf(run.joiningMs),
  'messages that a peer sends a second': (run) => rounded(run.messagesPerPeerSecond),
}

export const churn = {
  run: ({ scale }) => Promise.all([run(scale, 1000), run(scale, 200), run(scale, 200, 'catch-up')]),
  report(runs) {
    const [largest] = runs
    const rows = Object.entries(ROWS).map(([name, cellOf]) => [name, ...runs.map(cellOf)])
    return {
      targets: [
        atLeast('delivered to the subscribers that stayed', deliveredShare(largest), 0.999, exactPercent),
        atMost('events missing with no gap', largest.stayed.missing + largest.went.missing, 0, whole),
      ],
      tables: [[['', ...runs.map(nameOf)], ...rows]],
    }
  },
}
