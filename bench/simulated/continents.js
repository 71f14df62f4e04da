import { atLeast, atMost, milliseconds, percent, rounded, times } from '../figures.js'
import { runInTurn } from './laboratory.js'

const WORKLOADS = { flights: 'with indices', unindexed: 'no indices' }

export const continents = {
  run({ scale }) {
    const sizes = { peers: scale(1000), subscriptions: scale(2000), events: 1000 }
    const setUp = { workload: 'continents', workloads: Object.keys(WORKLOADS), seed: 1, ...sizes }
    return Promise.all([false, true].map((ignoresDistance) => runInTurn({ ...setUp, ignoresDistance }, 'globe-run.js')))
  },

  report([near, blind]) {
    const targetsOf = ({ workload, deliveryMs, directMs }, at) => [
      atMost(`median delivery against the direct path, ${WORKLOADS[workload]}`, deliveryMs / directMs, 2, times),
      atLeast(
        `time saved against ignoring distance, ${WORKLOADS[workload]}`,
        1 - deliveryMs / blind.timings[at].deliveryMs,
        0.3,
        percent,
      ),
    ]
    const rowsOf = ({ ignoresDistance, timings, links }) =>
      timings.map(({ workload, deliveryMs, directMs, viaRootMs, floorMs, copies, deliveries }) => [
        `${WORKLOADS[workload]}${ignoresDistance ? ', ignoring distance' : ''}`,
        ...[deliveryMs, directMs, viaRootMs, floorMs].map(milliseconds),
        rounded(copies / deliveries),
        String(links),
      ])
    const head = ['run', 'delivery', 'direct', 'by the root', 'floor', 'copies per delivery', 'most links']
    return {
      targets: [
        ...near.timings.flatMap(targetsOf),
        atMost('peers that are a second root for some key', near.falseRoots, 0),
      ],
      tables: [[head, ...rowsOf(near), ...rowsOf(blind)]],
    }
  },
}
