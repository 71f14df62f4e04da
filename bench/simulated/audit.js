// What an audit recovers from peers that withhold events, and what it costs where none does.
import { atLeast, atMost, megabytes, percent, rounded, sum, whole } from '../figures.js'
import { host } from '../processes.js'

const PEERS = 200
/** Each seed with the least number of home roots that withhold. */
const SEEDS = [
  { seed: 1, roots: 0 },
  { seed: 2, roots: 1 },
  { seed: 3, roots: 3 },
]
/** As in the runs with 1,000 peers, and for comparison a sparse workload. */
const SUBSCRIPTIONS_PER_PEER = [40, 1]
/** Enough for 3,000 deliveries a seed. */
const SUBSCRIPTIONS_UNDER_ATTACK = 10
/** In this time a subscriber has asked each witness once. */
const ROUND_SECONDS = 20

async function withAndWithout(setUp) {
  const runs = {}
  for (const [arm, audit] of Object.entries({ off: false, on: true })) {
    const hosted = host(new URL('withholders.js', import.meta.url))
    runs[arm] = await hosted.call('withholdingRun', { ...setUp, audit }).finally(() => hosted.stop())
    const { inTime, owed, steady } = runs[arm]
    console.error(`  seed ${setUp.seed}, audit ${arm}: ${inTime} of ${owed} in time, ${megabytes(steady.bytes)}`)
  }
  return { ...setUp, ...runs }
}

const shareInTime = ({ inTime, owed }) => inTime / owed
const more = ({ on, off }, read) => read(on) / read(off) - 1
const bytesOf = ({ steady }) => steady.bytes
const messagesOf = ({ steady }) => steady.messages

function tableOf(runs, columns) {
  return [Object.keys(columns), ...runs.map((run) => Object.values(columns).map((cellOf) => cellOf(run)))]
}

export const audit = {
  async run({ quick }) {
    const peers = quick ? 30 : PEERS
    const base = { peers, subscriptionsPerPeer: SUBSCRIPTIONS_UNDER_ATTACK, seconds: quick ? 2 : ROUND_SECONDS }
    const [hostile, honest] = [[], []]
    for (const each of SEEDS.slice(quick ? -1 : 0))
      hostile.push(await withAndWithout({ ...base, ...each, withholders: peers / 10, warmUpSeconds: 0 }))
    for (const subscriptionsPerPeer of SUBSCRIPTIONS_PER_PEER.slice(quick ? -1 : 0)) {
      const allHonest = { seed: 1, withholders: 0, roots: 0, warmUpSeconds: 1.25 * base.seconds }
      honest.push(await withAndWithout({ ...base, ...allHonest, subscriptionsPerPeer }))
    }
    return { hostile, honest }
  },
  report({ hostile, honest }) {
    const audited = [...hostile, ...honest].map(({ on }) => on)
    const total = (runs, name) => sum(runs.map((run) => run[name]))
    const worst = Math.min(...hostile.map(({ on }) => shareInTime(on)))
    return {
      targets: [
        atLeast('delivered within 30 s, worst seed', worst, 0.99, percent),
        ...honest.flatMap((run) => {
          const workload = `when all are honest, with ${run.subscriptionsPerPeer} subscription${run.subscriptionsPerPeer === 1 ? '' : 's'} each`
          return [
            atMost(`more bytes ${workload}`, more(run, bytesOf), 0.25, percent),
            atMost(`more messages ${workload}`, more(run, messagesOf), 0.25, percent),
          ]
        }),
        atMost('honest peers shunned', total(audited, 'shunned'), 0),
        atMost('events that came twice or unasked', total(audited, 'unexpected'), 0),
      ],
      tables: [
        tableOf(hostile, {
          seed: ({ seed }) => seed,
          'roots that withhold': ({ on }) => on.hostileRoots,
          'deliveries owed': ({ on }) => whole(on.owed),
          'within 30 s, no audit': ({ off }) => percent(shareInTime(off)),
          'with audit': ({ on }) => `${percent(shareInTime(on))} (${whole(on.owed - on.inTime)} short)`,
          'its p99': ({ on }) => `${rounded(on.p99Ms / 1000)} s`,
          warnings: ({ on }) => whole(on.warnings),
          'that name a withholder': ({ on }) => whole(on.namingWithholder),
          'that name one honest peer alone': ({ on }) => whole(on.namingOnlyHonest),
        }),
        tableOf(honest, {
          'subscriptions per peer': (run) => run.subscriptionsPerPeer,
          'kB/s per peer, no audit': (run) => rounded(bytesOf(run.off) / run.seconds / run.peers / 1000),
          'more bytes': (run) => percent(more(run, bytesOf)),
          'more messages': (run) => percent(more(run, messagesOf)),
          'more bytes, upkeep aside': (run) => percent(more(run, ({ steady }) => steady.bytes - steady.upkeepBytes)),
          'more bytes until then': (run) => percent(more(run, ({ opening }) => opening.bytes)),
          warnings: ({ on }) => whole(on.warnings),
        }),
      ],
    }
  },
}
