// One seeded run in which some peers withhold events, and the others subscribe and publish, with an audit or without.
import { defineSchema, schemaOf } from '@siftcast/schema'
import { homeCells } from '../../packages/multicast/dist/model/cell.js'
import { encodeMessage } from '../../packages/multicast/dist/wire/encode.js'
import { Random } from '../../test/simulator/world/random.js'
import { World } from '../../test/simulator/world/world.js'
import { MANNERS, withhold } from '../../test/support/withholding.js'
import { percentile } from '../figures.js'
import { isUpkeep } from './census.js'
import { WORKLOADS } from './workloads.js'

/** Audits name peers more often than other messages do, so ids must be as long as real ones. */
const ID_LENGTH = 52
const EVENTS_PER_SECOND = 50
const DEADLINE_MS = 30_000
const POLL = { everyMs: 100, withinMs: 60_000 }

/** Of the `withholders`, at least `roots` are the roots of home cells. */
export function withholdingRun(setUp) {
  const { seed, peers: count, subscriptionsPerPeer, withholders: hostileCount, roots, audit } = setUp
  const { warmUpSeconds, seconds } = setUp
  const random = new Random(`withholders ${seed}`)
  const { rows, schema, draw } = WORKLOADS.flights(random)
  const domain = schema.name
  const world = new World({ seed, wire: 'direct', keepsEvents: false, settings: { audit } })
  const peers = []
  while (peers.length < count) {
    const bootstrap = peers.length === 0 ? [] : [random.pick(peers)]
    peers.push(world.add({ name: `p${peers.length}`.padEnd(ID_LENGTH, '-'), bootstrap }))
    world.run(peers.length < 10 ? 500 : 50)
  }
  world.until(() => peers.every(({ process }) => process.ready), POLL)
  world.wait(peers[0].open(domain, schemaOf(defineSchema({ ...schema, replicas: 3 }))))
  finish(
    world,
    peers.map((peer) => peer.open(domain)),
  )

  const isRoot = ({ process }) => homeCells(domain).some((cell) => process.core.overlay.routeTo(cell) === 'root')
  const hostile = random.sample(peers.filter(isRoot), roots)
  const others = peers.filter((peer) => !hostile.includes(peer))
  hostile.push(...random.sample(others, hostileCount - hostile.length))
  for (const { process } of hostile) {
    const manners = Object.entries(MANNERS).map(([role, all]) => [role, random.pick(all)])
    withhold(process.core, { ...Object.fromEntries(manners), every: random.pick([1, 1, 2]) })
  }
  const honest = peers.filter((peer) => !hostile.includes(peer))
  const shunned = watchForShunning(world, honest)

  const traffic = countTraffic(world)
  const wanted = honest.flatMap((peer) => Array.from({ length: subscriptionsPerPeer }, () => ({ peer, ...draw() })))
  for (const each of wanted) Object.assign(each, { handle: each.peer.subscribe(domain, each.filter), owed: new Set() })
  finish(
    world,
    wanted.map(({ handle }) => handle),
  )

  const ledger = openLedger(world, wanted)
  const calls = []
  const publishFor = (seconds) => {
    for (let left = seconds * EVENTS_PER_SECOND; left > 0; left--) {
      const row = { ...random.pick(rows), n: calls.length }
      ledger.owe(row)
      calls.push(random.pick(honest).publish(domain, [row]))
      world.run(1000 / EVENTS_PER_SECOND)
    }
    return traffic.take()
  }
  const [opening, steady] = [publishFor(warmUpSeconds), publishFor(seconds)]
  world.reaches(() => ledger.isSettled() && calls.every(({ done }) => done), { ...POLL, withinMs: DEADLINE_MS })
  return {
    hostileRoots: hostile.filter(isRoot).length,
    unacknowledged: calls.filter(({ done, failure }) => !done || failure !== undefined).length,
    ...ledger.summary(),
    opening,
    steady,
    ...judgeWarnings(honest, hostile),
    shunned: shunned.size,
  }
}

function finish(world, calls) {
  world.until(() => calls.every((call) => call.done), { what: 'all calls are answered', ...POLL })
  for (const call of calls) world.wait(call)
}

/** All messages as they are encoded, and apart from them those that an idle overlay sends too. */
function countTraffic(world) {
  const nothing = { messages: 0, bytes: 0, upkeepBytes: 0 }
  const traffic = { ...nothing }
  const heartbeatBytes = encodeMessage({ type: 'heartbeat', needed: true }).length
  world.intercept = (message) => {
    const bytes = message.type === 'heartbeat' ? heartbeatBytes : encodeMessage(message).length
    traffic.messages++
    traffic.bytes += bytes
    if (isUpkeep(message)) traffic.upkeepBytes += bytes
    return message
  }
  return {
    take() {
      const counted = { ...traffic }
      Object.assign(traffic, nothing)
      return counted
    },
  }
}

/** An event is owed from the moment of its `publish`, whether or not that is ever acknowledged. */
function openLedger(world, wanted) {
  const byHandle = new Map(wanted.map((each) => [each.handle, each]))
  const publishedMs = []
  const delays = []
  const counts = { owed: 0, unexpected: 0, gaps: 0 }
  world.on('gap', () => counts.gaps++)
  world.on('event', (handle, { data }) => {
    if (byHandle.get(handle).owed.delete(data.n)) delays.push(world.nowMs - publishedMs[data.n])
    else counts.unexpected++
  })
  return {
    owe(row) {
      publishedMs[row.n] = world.nowMs
      for (const { matches, owed } of wanted) if (matches(row) && owed.add(row.n)) counts.owed++
    },
    isSettled: () => delays.length === counts.owed,
    summary: () => ({
      ...counts,
      inTime: delays.filter((ms) => ms <= DEADLINE_MS).length,
      medianMs: percentile(delays, 0.5),
      p99Ms: percentile(delays, 0.99),
    }),
  }
}

/** The honest peers with which another has broken off for a violation, the only way that the protocol has to shun one. */
function watchForShunning(world, honest) {
  const shunned = new Set()
  world.on('violation', ({ warnings }) => {
    for (const { name } of honest) if (warnings.at(-1)?.message.includes(name)) shunned.add(name)
  })
  return shunned
}

/** A warning names one suspect, or some peers among which it is. */
function judgeWarnings(honest, hostile) {
  const suspects = honest
    .flatMap(({ process }) => process.warnings)
    .flatMap(({ kind, message }) => (kind === 'audit' ? message.split('the suspect is ').slice(1) : []))
  const isRight = (suspect) => hostile.some(({ name }) => suspect.includes(name))
  const single = suspects.filter((suspect) => !/^one of |, or /.test(suspect))
  return {
    warnings: suspects.length,
    namingWithholder: suspects.filter(isRight).length,
    namingOnlyHonest: single.filter((suspect) => !isRight(suspect)).length,
  }
}
