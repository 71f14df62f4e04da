import { Codec, Deframer, SendQueue, ProtocolError } from '@siftcast/multicast'
import { expect } from 'chai'
import { Random } from '../simulator/world/random.js'
import { Chatter, DOMAINS, FILTERS, OUTSIDER, OWNED } from './mocks/chatter.js'
import { LoneCore } from './mocks/lone-core.js'

const RUNS = Number(process.env.SIFTCAST_FUZZ_RUNS ?? 2000)
const FIRST_SEED = Number(process.env.SIFTCAST_FUZZ_SEED ?? 1)
/** A session of the core is worth this many runs, and has this many steps. */
const RUNS_PER_SESSION = 100
const STEPS = 400
const PEERS = ['a', 'b', 'c', 'd', 'e']
/** Small enough that a short session runs into each of them. */
const TIGHT = {
  maxLogs: 8,
  maxTrees: 24,
  maxSchemas: 2,
  maxFullChildren: 1,
  maxSessionHeads: 24,
  maxLogBytes: 4096,
  maxHistoryBytes: 8192,
  maxFilterWeightPerPeer: 200,
  maxSubscriptionBytes: 1024,
  recoveryWindowMs: 3000,
}

function forEachSeed(count, run) {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
    try {
      run(new Random(seed), seed)
    } catch (error) {
      throw new Error(`SIFTCAST_FUZZ_SEED=${seed} failed: ${error.message}`, { cause: error })
    }
  }
}

function frameOf(messages) {
  const sendQueue = new SendQueue()
  for (const message of messages) sendQueue.push(message)
  return sendQueue.take() ?? new Uint8Array(4)
}

function damaged(random, original) {
  const bytes = [...original]
  for (let edits = random.integer(1, 4); edits > 0; edits--) {
    const at = random.integer(0, bytes.length)
    random.pick([
      () => (bytes[at] ^= 1 << random.integer(0, 7)),
      () => (bytes[at] = random.pick([0, 1, 0x7f, 0x80, 0xff])),
      () => bytes.splice(at, random.pick([1, 8, Infinity])),
      () => bytes.splice(at, 0, ...Array(random.integer(1, 10)).fill(random.pick([0xff, 0x0b, 0x80]))),
      () => bytes.splice(at, 0, ...bytes.slice(random.integer(0, at), at)),
    ])()
  }
  return Uint8Array.from(bytes)
}

/** One step of all that can happen to a core: mostly messages, and also links, time, disks, dials and its own app. */
function step(random, lone, chatter, subscriptions) {
  const link = random.pick([...lone.links.values()])
  if (link === undefined || (lone.links.size < 5 && random.chance(0.1))) {
    return lone.link(random.pick(PEERS), {
      full: random.chance(chatter.work ? 0.3 : 0.75),
      revision: chatter.work && 1,
    })
  }
  if (random.chance(0.75)) {
    return link.send(...Array.from({ length: random.pick([1, 1, 4]) }, () => chatter.message(link.received)))
  }
  const [domain, call] = [random.pick(DOMAINS), lone.nextNumber()]
  const subscription = random.pick([...subscriptions.keys()])
  const data = chatter.data()
  const reading = [{}, {}, { fetch: true }, { replay: { type: 'latest' } }, { durable: { position: undefined } }]
  const text = random.pick([...FILTERS.keys()])
  const happenings = [
    () => lone.run(random.spread(1, 8000)),
    () => lone.run(random.spread(1, 500)),
    () => random.chance(0.3) && link.close(),
    ...Array(chatter.work ? 6 : 0).fill(() => chatter.work.call(domain, data)),
    () => lone.input({ type: 'congestion', link: link.id, congested: random.chance(0.3) }),
    () => lone.input({ type: 'publish', call, domain, events: [{ json: JSON.stringify(data), data }] }),
    () => lone.input({ type: 'consumed', subscription, items: random.integer(1, 20) }),
    () => {
      if (subscriptions.size > 3) lone.input({ type: 'unsubscribe', subscription })
      subscriptions.set(lone.subscribe(domain, text, random.pick(reading)), { domain, text, ids: new Set() })
    },
    () => random.chance(0.01) && lone.input({ type: 'stop' }),
  ]
  random.pick(happenings)()
}

/** Answers what the core asked of the world, and checks what it gave its application. Returns the events given. */
function settle(random, lone, subscriptions) {
  let delivered = 0
  for (const effect of lone.effects.splice(0)) {
    const { type, write, dial, probe, peer } = effect
    if (type === 'store') lone.input({ type: 'stored', write, error: random.chance(0.003) ? 'full' : undefined })
    else if (type === 'probe') lone.input({ type: 'probed', probe, reached: random.chance(0.5) })
    else if (type === 'dial' && random.chance(0.3)) lone.link(peer ?? 'a', { full: true, dial })
    else if (type === 'dial') lone.input({ type: 'dialFailed', dial, cause: random.pick(['refused', 'unreachable']) })
    for (const { publisher, run, sequence, data } of effect.events ?? []) {
      const { domain, text, ids } = subscriptions.get(effect.subscription)
      const id = `${publisher}/${run}/${sequence}`
      expect(FILTERS.get(text)(data), `${JSON.stringify(data)} matches ${text}`).to.equal(true)
      expect(ids.has(id), `${id} is a repeat`).to.equal(false)
      expect(domain === OWNED && publisher === OUTSIDER, 'an outsider got through').to.equal(false)
      ids.add(id)
      delivered++
    }
  }
  return delivered
}

function session(random, salt, options) {
  const role = random.chance(0.2) ? { listens: false, addresses: [], bootstrap: ['a'] } : {}
  const lone = new LoneCore(random.chance(0.5) ? TIGHT : {}, { salt, stores: random.chance(0.5), ...role })
  const chatter = new Chatter(random, lone, PEERS, options)
  const subscriptions = new Map()
  const outcome = { delivered: 0, mostGroups: 0 }
  for (let done = 0; done < STEPS; done++) {
    step(random, lone, chatter, subscriptions)
    outcome.delivered += settle(random, lone, subscriptions)
    outcome.mostGroups = Math.max(outcome.mostGroups, lone.core.work.groups.figures().length)
  }
  JSON.stringify(lone.core.status())

  lone.input({ type: 'stop' })
  lone.run(61_000)
  expect(lone.core.state).to.equal('stopped')
  expect(Object.values(lone.core.quotasInUse()), 'quota in use with no link left').to.eql(Array(7).fill(0))
  return outcome
}

describe('fuzzing', function () {
  this.timeout(Math.max(60_000, 20 * RUNS))

  it('the wire decoder refuses damaged frames by name, and what it accepts can be passed on', () => {
    const lone = new LoneCore()
    const outcomes = { accepted: 0, refused: 0 }
    forEachSeed(RUNS, (random) => {
      const chatter = new Chatter(random, lone, PEERS)
      const frame = frameOf(Array.from({ length: random.integer(1, 3) }, () => chatter.message()))
      const codec = new Codec(lone.cryptography)
      let messages
      try {
        messages = codec.decode(damaged(random, frame.subarray(4)))
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error
        return outcomes.refused++
      }
      outcomes.accepted++
      expect(codec.decode(frameOf(messages).subarray(4))).to.have.length(messages.length)
    })
    expect(Math.min(outcomes.accepted, outcomes.refused)).to.be.above(RUNS / 50)
  })

  it('frames come out the same however their bytes are cut', () => {
    forEachSeed(RUNS / 10, (random) => {
      const frames = Array.from({ length: 5 }, () => Buffer.from(random.hex(2 * random.pick([0, 1, 300])), 'hex'))
      const bytes = Buffer.concat(frames.flatMap((each) => [Buffer.of(0, 0, each.length >> 8, each.length), each]))
      const deframer = new Deframer()
      const found = []
      for (let at = 0; at < bytes.length;) {
        found.push(...deframer.push(bytes.subarray(at, (at += random.pick([0, 1, 3, 4, 5, 400])))))
      }
      expect(found.map((frame) => Buffer.from(frame))).to.eql(frames)
    })
  })

  it('the core takes well-formed messages in any order, keeps to the protocol itself, and gives all quota back', () => {
    let delivered = 0
    forEachSeed(Math.ceil(RUNS / RUNS_PER_SESSION), (random, salt) => (delivered += session(random, salt).delivered))
    // One session, as when a failure is replayed, may well deliver nothing.
    if (RUNS > RUNS_PER_SESSION) expect(delivered).to.be.above(0)
  })

  it('so it does with those of groups, requests, attachments and a total order', () => {
    let groups = 0
    forEachSeed(
      Math.ceil(RUNS / RUNS_PER_SESSION),
      (random, salt) => (groups += session(random, salt, { withWork: true }).mostGroups),
    )
    if (RUNS > RUNS_PER_SESSION) expect(groups).to.be.above(0)
  })
})
