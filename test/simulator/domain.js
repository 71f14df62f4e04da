import { readCursor } from '@siftcast/multicast'
import { loadSchema } from '@siftcast/schema'

// The domain that the simulator publishes to. Each filter comes with a plain function of its own, so that the oracle
// never asks the product what matches.

export const DOMAIN = 'readings'
export const KINDS = ['heat', 'wind', 'rain', 'snow']
const TAGS = ['roof', 'river', 'sea']
const LEVEL_EDGES = [29.5, 69.5]

export const INDICES = ['kind', 'level', 'kind,level']

/** `indices` are some of `INDICES`. With `latest`, the history keeps the latest reading of each kind. */
export function schemaOf(options = {}) {
  const { name = DOMAIN, version = 1, indices = [], replicas = 2, history = false, latest, publishers, order } = options
  const definition = {
    name,
    version,
    attributes: {
      id: { type: 'integer', required: true },
      kind: { type: 'string', enum: KINDS },
      level: { type: 'integer', min: 0, max: 99, intervals: LEVEL_EDGES },
    },
    indices: indices.map((index) => index.split(',')),
    replicas,
    publishers,
    order,
    ...(history ? { history: { age: '24h', latestBy: latest ? ['kind'] : undefined } } : {}),
  }
  return loadSchema(JSON.stringify(definition))
}

/** A peer's identity in an owned domain, which must have the shape of a peer id. */
export function signerOf(name) {
  return name.replaceAll('0', 'o').padStart(32, 'x')
}

export const where = {
  anything: { text: '', matches: () => true },
  kindIs: (kind) => ({ text: `kind = '${kind}'`, matches: (data) => data.kind === kind }),
  kindIsNot: (kind) => ({ text: `kind <> '${kind}'`, matches: (data) => data.kind !== kind }),
  levelAbove: (low) => ({ text: `level > ${low}`, matches: ({ level }) => level !== undefined && level > low }),
  levelBetween: (low, high) => ({
    text: `level BETWEEN ${low} AND ${high}`,
    matches: ({ level }) => level !== undefined && level >= low && level <= high,
  }),
  levelAbsent: { text: 'level IS NULL', matches: ({ level }) => level === undefined },
  tagged: (tag) => ({ text: `'${tag}' IN tags`, matches: ({ tags }) => tags?.includes(tag) === true }),
  untagged: (tag) => ({ text: `'${tag}' NOT IN tags`, matches: ({ tags }) => tags?.includes(tag) === false }),
  tagStarts: (start) => ({
    text: `ANY tag IN tags SATISFIES (tag LIKE '${start}%')`,
    matches: ({ tags = [] }) => tags.some((tag) => tag.startsWith(start)),
  }),
  kindInAnyCase: (kind) => ({ text: `kind ILIKE '${kind.toUpperCase()}'`, matches: (data) => data.kind === kind }),
  kindHasWord: (kind) => ({ text: `kind CONTAINS '${kind}!'`, matches: (data) => data.kind === kind }),
  levelDividedBy: (divisor) => ({ text: `level % ${divisor} = 0`, matches: ({ level }) => level % divisor === 0 }),
  /** A degree of the equator is 111.2 km. */
  levelNear: (middle) => ({
    text: `DISTANCE(0, level, 0, ${middle}) < 1200000`,
    matches: ({ level }) => Math.abs(level - middle) <= 10,
  }),
  both: (one, other) => ({
    text: `(${one.text}) AND (${other.text})`,
    matches: (data) => one.matches(data) && other.matches(data),
  }),
  either: (one, other) => ({
    text: `(${one.text}) OR (${other.text})`,
    matches: (data) => one.matches(data) || other.matches(data),
  }),
}

export function randomReading(random) {
  const kind = random.pick(KINDS)
  return random.chance(0.1) ? { kind } : { kind, level: random.integer(0, 99) }
}

/** Drawn from few enough values that filters often equal or cover each other. */
export function randomFilter(random) {
  const kind = () => where.kindIs(random.pick(KINDS))
  const above = () => where.levelAbove(10 * random.integer(0, 9))
  const between = (low = 10 * random.integer(0, 7)) => where.levelBetween(low, low + 25)
  return random.pick([
    () => where.anything,
    () => where.levelAbsent,
    () => where.kindIsNot(random.pick(KINDS)),
    kind,
    kind,
    above,
    above,
    between,
    () => where.both(kind(), above()),
    () => where.either(kind(), between()),
  ])()
}

export function randomTags(random) {
  return random.chance(0.2) ? undefined : random.sample(TAGS, random.integer(0, 2))
}

/** One with operators that the first release lacks. */
export function randomLaterFilter(random) {
  return random.pick([
    () => where.tagged(random.pick(TAGS)),
    () => where.untagged(random.pick(TAGS)),
    () => where.tagStarts(random.pick(['r', 'ro', 'sea'])),
    () => where.kindInAnyCase(random.pick(KINDS)),
    () => where.kindHasWord(random.pick(KINDS)),
    () => where.levelDividedBy(random.integer(2, 4)),
    () => where.levelNear(10 * random.integer(0, 9)),
  ])()
}

/** The options of a fetch. `after` and `before` are delivered events, whose ids the oracle goes by. */
export function fetchOptions({ sinceMs = 0, untilMs, last, after, before }, domain = DOMAIN) {
  const placeOf = (event) => event && readCursor(domain, event.cursor)
  return {
    fetch: true,
    replay: { type: 'since', sinceMs },
    window: { untilMs, last, after: placeOf(after), before: placeOf(before) },
    anchors: { after: after?.data.id, before: before?.data.id },
  }
}
