import { Random } from '../world/random.js'

const CUT = { silences: true }
const BLOCKED = { silences: false }

/**
 * The rule for dials from one peer to another, by their numbers. `draw` is a fraction that is fixed for the pair.
 * In all but the last two shapes, peer 0 is a hub: a common neighbour of every two others.
 */
const SHAPES = {
  missingSides: (from, to, { share }, draw) => from > 0 && to > 0 && draw < share && CUT,
  oneWay: (from, to, { share }, draw) =>
    from > 0 && to > 0 && draw < share && draw < share / 2 === from < to && BLOCKED,
  spokes: (from, to) => from > 0 && to > 0 && CUT,
  twoHubs: (from, to) => from > 1 && to > 1 && CUT,
  twoSites: (from, to) => from > 0 && to > 0 && from % 2 !== to % 2 && CUT,
  twoSitesBehindNat: (from, to) => (from === 0 ? BLOCKED : SHAPES.twoSites(from, to)),
  chain: (from, to, { sites }) => Math.abs((from % sites) - (to % sites)) > 1 && CUT,
  ring: (from, to, { sites }) => ![0, 1, sites + 1].includes(Math.abs(from - to) % (sites + 2)) && CUT,
}
const WITHOUT_HUB = ['chain', 'ring']

/** Who can dial whom in a seed. One that is not there `fromStart` comes while events flow. */
export function drawLayout(random, size, beyond) {
  const hasHub = !(beyond && size >= 4 && random.chance(0.5))
  return {
    shape: random.pick(Object.keys(SHAPES).filter((shape) => WITHOUT_HUB.includes(shape) !== hasHub)),
    hasHub,
    share: size === 3 ? 1 : random.pick([0.1, 0.4, 0.8]),
    sites: random.integer(4, 6),
    refuses: random.chance(0.3),
    fromStart: hasHub && random.chance(0.6),
    isMended: random.chance(0.4),
  }
}

/** For `Network.layout`. It needs only the names of the peers. */
export function rulesOf(layout, seed) {
  const rules = new Map()
  const ruleFor = (from, to) => {
    const draw = new Random(`${seed} ${Math.min(from, to)} ${Math.max(from, to)}`).fraction()
    const rule = SHAPES[layout.shape](from, to, layout, draw)
    return rule ? { ...rule, refuses: layout.refuses } : undefined
  }
  return (from, to) => {
    const [one, other] = [Number(from.name.slice(1)), Number(to.name.slice(1))]
    const key = one * 1024 + other
    if (!rules.has(key)) rules.set(key, ruleFor(one, other))
    return rules.get(key)
  }
}
