import { DOMAIN, signerOf } from '../domain.js'
import { Trial } from '../trial.js'
import { Random } from '../world/random.js'
import { Crew } from './crew.js'
import { Faults } from './faults.js'
import { rulesOf } from './layout.js'
import { addAudit, addCapacities, addStorage, drawPlan } from './plan.js'
import { Population } from './population.js'
import { Splits } from './splits.js'
import { Viewers } from './viewers.js'
import { Workload } from './workload.js'

const COUNTERS = ['repairs', 'rootChanges', 'catchUps', 'resends', 'cellSplits', 'cellMerges', 'recovered']

/**
 * Plays one seed: rounds of work under faults, each followed by healing and a deadline to converge.
 * `peers` fixes the size of the network, and `trace` is given a line for all that happens. With no `views`, filters stay
 * as they are and there is no fleet. With no `work` there is no crew. With no `capacities`, all have the default.
 * With no `splits`, no cell is told to split. `audit` is drawn, unless it is given.
 */
export function runSeed(
  seed,
  { beyond = false, views = true, work = true, capacities = true, splits = true, audit, peers, trace } = {},
) {
  const name = beyond ? `beyond ${seed}` : `within ${seed}`
  const random = new Random(name)
  const plan = drawPlan(random, { beyond, peers })
  addStorage(plan, new Random(`storage ${name}`))
  if (capacities) addCapacities(plan, new Random(`capacities ${name}`))
  addAudit(plan, new Random(`audit ${name}`), audit)
  const domain = plan.owned ? `${DOMAIN}@${signerOf('p0')}` : DOMAIN
  const trial = new Trial({
    seed: name,
    domain,
    wire: plan.wire,
    settings: plan.settings,
    keepsEvents: false,
    beyond,
    trace,
  })
  const processes = []
  const reads = {
    fetches: 0,
    latest: 0,
    views: 0,
    viewChanges: 0,
    filtersSet: 0,
    jobs: 0,
    replies: 0,
    orderedDeliveries: 0,
    orderGaps: 0,
    attachmentsRead: 0,
  }
  trial.on('subscribe', ({ options }) => {
    if (options.fetch) reads.fetches++
    if (options.replay?.type === 'latest') reads.latest++
    if (options.replay?.type === 'view') reads.views++
  })
  trial.on('change', () => reads.viewChanges++)
  trial.on('filterSet', () => reads.filtersSet++)
  trial.on('start', (process) => processes.push(process))
  trial.note(`plan ${JSON.stringify(plan)}`)
  if (plan.narrowLinks) Object.assign(trial.network, { windowBytes: 4096, congestionBytes: 2048 })
  let faults = 0
  try {
    faults = play(trial, plan, random, { views, work, splits }, reads)
  } catch (error) {
    trial.record.breach('failed', error.stack)
  }
  // A holder whose log is so small that it drops an entry at once looks like one that withholds.
  for (const { peer, warnings } of plan.settings.maxLogBytes === undefined ? processes : []) {
    const accusation = warnings.find(({ kind }) => kind === 'audit')
    if (accusation !== undefined)
      trial.record.breach('failed', `${peer.name} blamed honest peers: ${accusation.message}`)
  }
  const { breaches, publications, deliveries, gaps, forgotten, unreached } = trial.record
  const totals = { faults, events: publications.size, deliveries, gapsReported: gaps, forgotten, unreached, ...reads }
  const counters = processes.map((process) => process.core.context.counters)
  for (const counter of COUNTERS) totals[counter] = counters.reduce((sum, each) => sum + each[counter], 0)
  return { plan, breaches, totals }
}

export function replayCommand(seed, { beyond, views, work, capacities, splits, audit, peers, without }) {
  const flags = [
    beyond && '--beyond',
    views === false && '--no-views',
    work === false && '--no-work',
    capacities === false && '--no-capacities',
    splits === false && '--no-splits',
    audit !== undefined && (audit ? '--audit' : '--no-audit'),
    peers && `--peers ${peers}`,
    without && `--without ${without}`,
  ]
  return ['npm run simulate -- --seed', seed, ...flags.filter(Boolean), '--trace'].join(' ')
}

function play(trial, plan, random, { views, work, splits }, reads) {
  const population = new Population(trial, plan, random)
  const workload = new Workload(trial, plan, random, population)
  const faults = new Faults(trial, plan, random, population, workload)
  const viewers = views ? new Viewers(trial, plan, population, workload) : undefined
  const crew = work ? new Crew(trial, plan, population) : undefined
  const splitter = splits ? new Splits(trial) : undefined
  let struck = 0
  const { layout } = plan
  if (layout?.fromStart) trial.network.rewire(rulesOf(layout, trial.seed))
  population.found()
  viewers?.begin()
  crew?.begin()
  workload.begin()
  if (layout?.fromStart === false) {
    trial.clock.after(random.between(0, plan.roundMs / 3), () => faults.rewire(rulesOf(layout, trial.seed)))
  }
  for (let round = 0; round < plan.rounds && trial.record.breaches.length === 0; round++) {
    const endMs = trial.nowMs + plan.roundMs
    const repeat = (meanMs, act) => {
      const atMs = trial.nowMs + random.between(0, 2 * meanMs)
      if (atMs >= endMs) return
      trial.clock.at(atMs, () => {
        act()
        repeat(meanMs, act)
      })
    }
    viewers?.playUntil(endMs)
    crew?.playUntil(endMs)
    splitter?.playUntil(endMs)
    repeat(plan.publishEveryMs, () => workload.publish())
    repeat(1000, () => workload.upkeep())
    repeat(plan.faultEveryMs, () => {
      struck++
      // Faults do most harm to what is in flight.
      workload.publish()
      trial.clock.after(random.between(0, 100), () => faults[random.pick(plan.faults)]())
    })
    trial.run(plan.roundMs + 200)
    trial.note('all faults end')
    faults.heal()
    if (layout?.isMended) trial.network.rewire(undefined)
    workload.resumeDurables()
    trial.converge(() => {
      workload.publish()
      workload.fetch()
    })
  }
  if (trial.record.breaches.length === 0) viewers?.check()
  if (trial.record.breaches.length === 0) crew?.check()
  if (crew?.shop !== undefined) {
    const { jobs, requests, order, attachments } = crew.shop
    Object.assign(reads, {
      jobs: jobs.handedOut,
      replies: requests.replies,
      attachmentsRead: attachments.reads,
      orderedDeliveries: order.deliveries,
      orderGaps: order.gaps,
    })
  }
  if (plan.schema?.latest && trial.record.breaches.length === 0) trial.converge(() => workload.compareLatest())
  if (trial.record.breaches.length === 0) trial.record.close()
  return struck
}
