import { hash } from 'node:crypto'
import { parseFilter } from '@siftcast/schema'
import { cellAt, epochOf } from './author.js'
import { WorkChatter } from './work-chatter.js'

const OWNER = 'owner'.padEnd(32, 'X')
export const OWNED = `owned@${OWNER}`
export const DOMAINS = ['plain', 'kept', OWNED]
export const OUTSIDER = 'outsider'.padEnd(32, 'X')
const GUEST = 'guest'.padEnd(32, 'X')

/** Each filter with its meaning, in plain JavaScript. */
export const FILTERS = new Map([
  ['', () => true],
  ['n > 4', ({ n }) => n > 4],
  ["k = 'a'", ({ k }) => k === 'a'],
  ["k LIKE '%b%' AND n < 8", ({ k, n }) => k === 'b' && n < 8],
])
const HUGE = [2 ** 32, Number.MAX_SAFE_INTEGER - 1, Number.MAX_SAFE_INTEGER]
const KEY_INDEX = hash('sha256', 'latestBy ["k"]').slice(0, 16)
const HISTORIES = [undefined, { age: '1h' }, { bytes: '2KiB' }, { age: '1s', latestBy: ['k'] }]
const ANSWER_TO = {
  publish: 'held',
  pull: 'page',
  scan: 'scanned',
  survey: 'surveyed',
  locate: 'located',
  announce: 'announced',
  count: 'counted',
  feedKeys: 'held',
  feedAgain: 'held',
  lookUp: 'page',
}

/**
 * Makes well-formed messages of every kind. Purely random ones would mostly be ignored, so most pick up the cell, the
 * numbers and the epochs of something that the core has said, and then get any of them wrong now and then.
 */
export class Chatter {
  #batches = []
  #records = new Map()

  constructor(random, lone, peers, { withWork = false } = {}) {
    this.random = random
    this.lone = lone
    this.peers = peers
    this.authors = [OWNER, GUEST, OUTSIDER].map((id) => lone.author(id))
    if (withWork) this.work = new WorkChatter(random, lone, this.authors, (cell) => this.#batch(cell))
  }

  /** `heard` is what the core has sent on the link. */
  message(heard = []) {
    const { random } = this
    const cue = random.chance(0.75) ? random.pick(heard.slice(-12)) : undefined
    if (this.work && (random.chance(0.3) || this.work.answers(cue)))
      return this.work.message(cue, random.pick(DOMAINS), this.#head({}).epoch)
    const replies = {
      join: ['joined', 'joined', 'span', 'span', 'span', 'progress', 'redirect'],
      request: ['reply'],
      hold: ['holding', 'holding', 'copy', 'decline'],
      holding: ['copy', 'copy', 'release'],
      copy: ['copied', 'copied', 'copy'],
      copied: ['copy', 'release', 'mend'],
      mend: ['mended'],
      mended: ['mend', 'copy'],
      prepare: ['prepared', 'hold'],
      joined: ['request', 'join', 'leave'],
      span: ['request'],
    }
    const bodies = this.#bodies(cue ?? {}, cue?.cell ?? this.cell())
    const type = random.pick(replies[cue?.type] ?? [...Object.keys(bodies), 'request', 'request', 'join', 'hold'])
    const body = bodies[type]()
    return type === 'progress' && !body.cell.tapped ? { type: 'span', ...bodies.span() } : { type, ...body }
  }

  cell() {
    const { random } = this
    if (this.work && random.chance(0.4))
      return cellAt(random.pick(DOMAINS), random.pick(['groups', 'pieces']), random.integer(0, 7))
    const index = random.pick(['home', 'home', 'home', 'home', 'schema', 'f'.repeat(16), KEY_INDEX])
    const tapped = index !== 'schema' && random.chance(0.25)
    const isOnly = index === 'schema' || (tapped && index === 'home')
    return cellAt(random.pick(DOMAINS), index, isOnly ? 0 : random.integer(0, 1), tapped)
  }

  data() {
    return { n: this.random.integer(0, 9), k: this.random.pick(['a', 'b', 'c']) }
  }

  record(name = this.random.pick(DOMAINS)) {
    const { random } = this
    const definition = {
      name,
      version: random.integer(1, 6),
      attributes: { k: 'string', n: { type: 'number', intervals: [5] } },
      indices: random.sample([['k'], ['n']], random.integer(0, 2)),
      replicas: random.integer(1, 3),
      order: this.work && random.pick(['total', 'publisher']),
      history: name === 'plain' ? undefined : random.pick(HISTORIES),
      publishers: name === OWNED && random.chance(0.5) ? [GUEST] : undefined,
    }
    this.#records.set(name, this.authors[0].schema(definition, this.#records.get(name)))
    return this.#records.get(name)
  }

  #bodies(cue, cell) {
    const { random } = this
    const flag = (probability = 0.5) => random.chance(probability)
    const session = this.#near(cue.session)
    const log = cell.tapped ? random.integer(0, 1) : 0
    const inLog = (item) => (log === 0 ? [item] : [undefined, item])
    const openHead = cue.heads?.flat().find((head) => head?.open)
    const toRoot = cue.type === 'hold' || (cue.toRoot === undefined ? flag(0.1) : !cue.toRoot)
    return {
      hello: () => ({
        incarnation: flag(0.97) ? 'mock' : 'new',
        addresses: ['x'],
        full: flag(0.8),
        leaving: flag(0.1),
        revision: random.integer(0, 2),
        relays: this.#some(2, () => this.#contact()),
        hasLargeLogs: flag(0.2),
      }),
      heartbeat: () => ({ needed: flag() }),
      goodbye: () => ({ cause: random.pick(['stopping', 'unneeded', 'crowded']) }),
      askView: () => ({ filledBuckets: this.#some(3, () => random.integer(0, 255)) }),
      view: () => ({ contacts: this.#some(3, () => this.#contact()), answer: flag() }),
      ping: () => ({ nonce: random.integer(0, 2), answer: flag() }),
      crowded: () => ({}),
      askDialBack: () => ({}),
      dialBack: () => ({ reached: flag() }),
      seek: () => ({ peers: this.#some(3, () => this.#contact().peer), stuck: flag() }),
      call: () => ({ caller: this.#contact() }),
      vouch: () => ({ contact: this.#contact(), revision: random.integer(0, 2), relays: flag() }),
      split: () => ({ one: this.#contact().peer, other: this.#contact().peer }),
      join: () => ({ cell, step: this.#number(), fresh: flag(0.7), added: this.#wants(), removed: this.#wants() }),
      joined: () => ({ cell, step: this.#near(cue.step), heads: inLog((cue.heads = this.#heads(cue))) }),
      leave: () => ({ cell }),
      redirect: () => ({ cell, sibling: flag() ? this.#contact() : undefined, limit: flag() ? 'full' : undefined }),
      span: () => ({ cell, log, span: this.#span(cell, openHead), progress: flag() }),
      progress: () => ({ cell, spans: inLog({ ...this.#span(cell, openHead), entries: [] }) }),
      offer: () => ({ cell }),
      prepare: () => ({}),
      prepared: () => ({ hasMore: flag() }),
      hold: () => ({ cell, session, heads: this.#heads(cue), more: flag(0.1) }),
      holding: () => ({ cell, session, heads: this.#heads(cue), more: flag(0.1) }),
      mend: () => ({ cell, session, toRoot, epoch: this.#head(cue).epoch, from: 0, to: random.pick([1, 3, 2 ** 40]) }),
      mended: () => {
        const start = cue.type === 'mend' ? { epoch: cue.epoch, length: cue.from } : this.#head(cue)
        return { cell, session, toRoot, span: this.#span(cell, start), trim: this.#trim() }
      },
      copy: () => ({ cell, session, toRoot, span: this.#span(cell, this.#head(cue)), trim: this.#trim() }),
      copied: () => ({ cell, session, toRoot, epoch: this.#head(cue).epoch, length: this.#near(cue.span?.to) }),
      release: () => ({ cell, session, safe: flag() }),
      decline: () => ({ cell, session }),
      schema: () => ({ record: this.record() }),
      request: () => ({ cell, id: this.#number(), question: this.#question(cue, cell) }),
      reply: () => ({ id: this.#near(cue.id), answer: this.#answer(cue, cell) }),
    }
  }

  #question(cue, cell) {
    const { random } = this
    const maybe = (value) => (random.chance(0.3) ? value : undefined)
    const type = random.pick([
      'publish',
      'publish',
      'publish',
      'pull',
      'pull',
      'scan',
      'survey',
      'locate',
      'count',
      'feedKeys',
      'feedAgain',
      'lookUp',
      'announce',
    ])
    if (type === 'publish') return { type, batch: this.#batch(cell), after: maybe(this.#number()) }
    if (type === 'lookUp') return { type, key: random.pick(['', '1', '"a"']) }
    if (type === 'feedKeys')
      return { type, writes: [{ batch: this.#batch(cell), ageMs: this.#number(), live: random.chance(0.5) }] }
    if (type === 'count') return { type, ageMs: maybe(this.#number()), bytes: maybe(this.#number()) }
    if (type === 'announce') return { type, record: maybe(this.record(cell.domain)) }
    if (type === 'scan') {
      const places = { from: random.pick(['', '0']), to: random.pick(['1', '~']) }
      const times = { sinceMs: this.#near(0), untilMs: maybe(this.#number()), elapsedMs: this.#number() }
      const since = { heads: maybe(this.#heads(cue)) ?? [], unread: maybe(this.#unread(cue)) }
      return { type, filter: this.#want(), places, last: maybe(random.integer(1, 3)), ...times, ...since }
    }
    if (type === 'survey') return { type, from: maybe(random.pick(['', this.#head(cue).epoch])) }
    if (type !== 'pull') return { type }
    const [from, to, maxAgeMs, sinceMs] = [this.#near(0), this.#number(), this.#number(), maybe(this.#number())]
    const { epoch } = this.#head(cue)
    return { type, filter: this.#want(), epoch, from, to, maxAgeMs, sinceMs, latestOnly: random.chance(0.2) }
  }

  #answer(cue, cell) {
    const { random } = this
    const { question } = cue
    const fitting = random.chance(0.8) ? ANSWER_TO[question?.type] : undefined
    const type = fitting ?? random.pick([...Object.values(ANSWER_TO), 'retry', 'refused'])
    const start = question?.epoch && { epoch: question.epoch, length: question.from }
    const bodies = {
      retry: () => ({ cause: random.pick(['route', 'busy', 'predecessor']) }),
      refused: () => ({ reason: 'no\x1b[2J' }),
      held: () => ({ subscribers: true }),
      page: () => ({ span: this.#span(random.chance(0.98) ? cell : this.cell(), start), trim: this.#trim() }),
      surveyed: () => ({ heads: this.#heads(cue), holdersAbsent: random.chance(0.1) }),
      scanned: () => ({
        entries: this.#span(cell).entries,
        rest: random.pick([undefined, '', '0', '1', '~']),
        heads: this.#heads(cue),
        unread: this.#unread(cue),
        quietMs: this.#number(),
        holdersAbsent: random.chance(0.1),
        damaged: random.chance(0.1),
      }),
      located: () => ({ root: this.#contact() }),
      announced: () => ({}),
      counted: () => ({ events: this.#number(), oldestMs: this.#number(), gathering: random.chance(0.5) }),
    }
    return { type, ...bodies[type]() }
  }

  #unread(cue) {
    return { epoch: this.#head(cue).epoch, position: this.#near(0), trimmedTo: this.#near(0) }
  }

  /** A new batch, an old one again, or part of either. */
  #batch({ domain, index }) {
    const { random } = this
    if (index === 'groups' || index === 'pieces') return this.work.stored(domain, index)
    const old = random.chance(0.2) && random.pick(this.#batches.filter(({ header }) => header.domain === domain))
    const events = Array.from({ length: random.integer(1, 4) }, () => (random.chance(0.95) ? this.data() : '[oops'))
    const header = random.chance(0.1) ? { timeMs: random.pick([0, 2 ** 50]), first: random.pick([0, 2 ** 50]) } : {}
    const batch = old || random.pick(this.authors).batch(domain, events, header)
    this.#batches.push(batch)
    return random.chance(0.2) ? batch.subset([random.pick(batch.events)]) : batch
  }

  /** It moves `head` on, so that the next span can follow it. */
  #span(cell, head = this.#head({})) {
    const from = Math.min(this.#near(head.length), Number.MAX_SAFE_INTEGER - 3)
    const entries = this.#some(3, (at) => ({ position: from + at, ageMs: this.#near(0), batch: this.#batch(cell) }))
    head.length = Math.max(from + entries.length, this.#near(0))
    return { epoch: head.epoch, from, to: head.length, entries }
  }

  #head({ heads = [], span }) {
    const { random } = this
    const known =
      span === undefined ? random.pick(heads.flat().filter(Boolean)) : { epoch: span.epoch, length: span.to }
    const epoch = epochOf(random.pick([0, 1, 2, 3, 0xffffffff]))
    return { epoch, length: this.#near(0), ...(random.chance(0.7) && known), open: random.chance(0.7) }
  }

  #heads(cue) {
    const heads = Array.from({ length: this.random.pick([0, 1, 1, 2, 3]) }, () => this.#head(cue))
    return [...new Map(heads.map((head) => [head.epoch, head])).values()].sort((a, b) => (a.epoch < b.epoch ? -1 : 1))
  }

  #trim() {
    return {
      damaged: this.random.chance(0.15),
      to: this.#near(0),
      ageMs: this.#number(),
      follows: this.work && this.#head({}),
    }
  }

  #want() {
    const { random } = this
    return parseFilter(random.pick([...FILTERS.keys()]))
  }

  #wants() {
    return this.#some(3, () => this.#want())
  }

  #contact() {
    const peer = this.random.pick([...this.peers, 'self'])
    return { peer, addresses: this.#some(2, () => peer) }
  }

  #number() {
    return this.random.chance(0.2) ? this.random.pick(HUGE) : this.random.integer(0, 9)
  }

  /** As a rule, the number that the core expects. */
  #near(expected) {
    return expected !== undefined && this.random.chance(0.85) ? expected : this.#number()
  }

  #some(most, make) {
    return Array.from({ length: this.random.integer(0, most) }, (_, at) => make(at))
  }
}
