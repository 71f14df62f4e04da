import { INDICES } from '../domain.js'
import { drawLayout } from './layout.js'

const FAULT_NAMES = [
  'crash',
  'powerCut',
  'stop',
  'join',
  'pause',
  'partition',
  'slowLink',
  'resetLink',
  'cutLink',
  'move',
  'slowDisk',
  'clockJump',
  'slowConsumer',
  'subscriptionChurn',
  'upgrade',
  'schemaRace',
]

const DISK_FAULT_NAMES = ['fullDisk', 'slowReads', 'damage', 'damageWhileDown']

/** Half are over 20 peers, for deep trees and views that leave peers out. The largest are rare, since they are slow. */
function drawSize(random) {
  const draw = random.fraction()
  if (draw < 0.34) return random.integer(3, 8)
  if (draw < 0.49) return random.integer(9, 20)
  if (draw < 0.97) return random.integer(21, 28)
  if (draw < 0.997) return random.integer(29, 60)
  return Math.min(200, random.integer(61, 230))
}

/** Small bounds make a few peers behave like many: deep trees, redirects, merged filters, readers that fall behind. */
function drawSettings(random, size, beyond) {
  const settings = { bucketSize: size > 20 ? random.pick([1, 2, 2, 2, 3, 3, 8]) : random.pick([1, 2, 2, 8]) }
  // At the middle values, subscriptions move between home and index trees as peers come and go.
  settings.minPeersForIndices = random.pick([0, 0, 0, 3, 6, 32])
  if (random.chance(0.3)) settings.maxFullChildren = random.integer(2, 4)
  if (random.chance(0.3)) settings.maxLinkFilters = random.integer(2, 4)
  if (random.chance(0.5)) settings.maxSubscriptionBytes = random.integer(500, 8000)
  if (beyond || random.chance(0.3)) settings.recoveryWindowMs = random.pick([20_000, 30_000])
  if (beyond && random.chance(0.3)) settings.maxLogBytes = random.integer(4000, 40_000)
  return settings
}

export function drawIndices(random) {
  return random.sample(INDICES, random.integer(0, 2))
}

/** All that a seed fixes at its start. Each seed has only some kinds of fault, so that none hides behind another. */
export function drawPlan(random, { beyond, peers }) {
  const drawnSize = drawSize(random)
  const size = peers ?? drawnSize
  const settings = drawSettings(random, size, beyond)
  const windowMs = settings.recoveryWindowMs ?? 60_000
  const faults = new Set(random.sample(FAULT_NAMES, random.integer(1, FAULT_NAMES.length)))
  if (beyond) faults.add(random.pick(['crash', 'partition', 'pause', 'slowConsumer']))
  const longest = size <= 60 && random.chance(size <= 20 ? 0.15 : 0.03)
  const layout = size <= 60 && random.chance(0.35) ? drawLayout(random, size, beyond) : undefined
  const history = random.chance(0.5)
  const replicas = random.pick([2, 2, 3])
  // A root tells that a fetch would be short by the holders that it has lost, so it must have had links to as many.
  if (history) settings.bucketSize = Math.max(settings.bucketSize, replicas)
  settings.maxFullLinks = 6 * settings.bucketSize
  return {
    beyond,
    size,
    settings,
    windowMs,
    wire: random.chance(size <= 20 ? 0.3 : 0.03) ? 'encoded' : 'direct',
    narrowLinks: random.chance(0.5),
    slowShare: random.pick([0, 0, 0, 0.2]),
    layout,
    /** All peers know the address of the first, and it is never gone for good. */
    hasHub: layout !== undefined || faults.has('cutLink') || faults.has('move'),
    faults: [...faults],
    rounds: size <= 20 && !beyond ? random.pick([1, 1, 1, 2]) : 1,
    roundMs: beyond
      ? random.between(0.5, size <= 20 ? 5 : 2.5) * windowMs
      : Math.min(0.95 * windowMs, longest ? Infinity : random.between(6000, size <= 20 ? 25_000 : 14_000)),
    faultEveryMs: random.spread(600, 4000) * (beyond ? 3 : 1),
    publishEveryMs: random.spread(400, 2000) * (beyond ? 3 : 1),
    lightShare: random.pick([0, 0.2, 0.4]),
    undialableShare: random.pick([0, 0, 0.3]),
    diskShare: random.pick([0, 0.5, 1]),
    maxSkewMs: random.pick([0, 2000, 240_000]),
    schema: random.chance(0.2)
      ? undefined
      : {
          indices: drawIndices(random),
          replicas,
          history,
          latest: history && random.chance(0.5),
        },
    owned: random.chance(0.2),
  }
}

/** Drawn apart from the rest, so that a seed which once found a rare race still plays it. */
export function addStorage(plan, random) {
  const { settings, faults, schema, diskShare } = plan
  if (random.chance(0.4)) settings.minBacklogBytes = random.pick([0, 2000])
  if (schema?.history !== true || diskShare === 0 || random.chance(0.25)) return
  // A peer that relays keeps its cells, and refuses what it cannot store.
  const names = plan.hasHub ? DISK_FAULT_NAMES.filter((name) => name !== 'fullDisk') : DISK_FAULT_NAMES
  for (const name of random.sample(names, random.integer(1, names.length))) faults.push(name, name)
  plan.diskLatencyMs = random.spread(2, 300)
  // Within the conditions, damage must be found before the other copy goes.
  if (!plan.beyond || random.chance(0.5)) settings.checkFilesEveryMs = 2000
}

/** Drawn apart too. The weak capacity is so small that a seed's few events overload it. */
export function addCapacities(plan, random) {
  if (!random.chance(0.25)) return
  const weak = random.integer(1, 6)
  plan.capacities = Array.from({ length: 10 }, (_, at) => (at === 2 || random.chance(0.2) ? 100 * weak : weak))
}

/** With smaller buckets a root does not know the closest peers, which an audit takes for its holders. */
export function addAudit({ settings, schema }, random, isAudited = random.chance(0.2)) {
  if (!isAudited) return
  settings.audit = true
  settings.bucketSize = Math.max(settings.bucketSize, (schema?.replicas ?? 2) - 1)
}
