import { expect } from 'chai'
import { Receipts } from '../dist/audit/receipts.js'
import { cellAt, HOME_INDEX } from '../dist/model/cell.js'

const STEP_MS = 50
const WITNESSES = ['root', 'holder', 'spare']
const HELD = { type: 'held', subscribers: true }

/**
 * A publisher whose batches go again until they are held. The root has answered by the hop `proven`, and any other way is
 * `drawn`. `answer` and `holds` stand for the network, and may be replaced.
 */
function stage({ answer = () => HELD, holds = () => true, ...ofPanel }) {
  const staged = { answer, holds, ways: [], hop: 'usual', suspects: [] }
  let timers = []
  const after = (_, ms, act) => timers.push({ atMs: context.nowMs + ms, act })
  const onceAfter = (name, ms, act) => timers.some((timer) => timer.act === act) || after(name, ms, act)
  const context = {
    nowMs: 0,
    settings: { linkTimeoutMs: 5000, heartbeatMs: 1000 },
    counters: { recovered: 0 },
    after,
    onceAfter,
    defer: (name, act) => onceAfter(name, 0, act),
  }
  const panel = {
    witnesses: WITNESSES,
    root: 'root',
    hopToRoot: { peer: 'proven' },
    replicas: 2,
    receiptsNeeded: 2,
    firstReleaseHolders: [],
    explore: () => undefined,
    isLinked: () => false,
    ask: (witness, { batches }, done) =>
      after('ask', 0, () => done({ receipts: batches.map(() => Number(staged.holds(witness))) })),
    ...ofPanel,
  }
  const detours = {
    to: () => undefined,
    firstPeerTo: () => staged.hop,
    change: (_, hop) => staged.ways.push({ hop: (staged.hop = hop?.peer ?? 'drawn'), atMs: context.nowMs }),
  }
  const askVia = (_hop, _cell, _question, respond) => {
    const answered = staged.answer()
    if (answered !== undefined) after('answer', 0, () => respond(answered))
  }
  const suspicions = { isNews: () => true, name: (_finding, suspect) => staged.suspects.push(suspect) }
  const parts = { context, detours, suspicions, schemas: new Map(), requests: { askVia }, panelOf: () => panel }
  const receipts = new Receipts(parts, cellAt('readings', HOME_INDEX, 0))
  let first = 0
  return Object.assign(staged, {
    publish() {
      const batch = { source: 'run', header: { first: first++ }, length: 1, size: 0 }
      const call = { isHeld: false }
      const send = () =>
        receipts.send({ type: 'publish', batch }, ({ type }) =>
          type === 'held' ? (call.isHeld = true) : after('resend', STEP_MS, send),
        )
      send()
      return call
    },
    context,
    until(condition) {
      for (const untilMs = context.nowMs + 120_000; !condition(); context.nowMs += STEP_MS) {
        expect(context.nowMs).to.be.below(untilMs)
        const due = timers.filter(({ atMs }) => atMs <= context.nowMs)
        timers = timers.filter((timer) => !due.includes(timer))
        for (const { act } of due) act()
      }
    },
    /** The first hops of so many ways, once it has tried them. */
    hopsOf(count) {
      staged.until(() => staged.ways.length >= count)
      return staged.ways.map(({ hop }) => hop)
    },
  })
}

describe('receipts: the way by which the root has answered', () => {
  const silence = { answer: () => undefined }
  const faults = {
    'a silence': silence,
    'false acknowledgements': { holds: () => false },
    'too few receipts': { holds: (witness) => witness === 'holder' },
  }
  for (const [name, fault] of Object.entries(faults)) {
    it(`is tried first after ${name}`, () => {
      const staged = stage(fault)
      staged.publish()
      expect(staged.hopsOf(1)).to.eql(['proven'])
    })
  }

  it('is tried once until a batch gets through', () => {
    const staged = stage(silence)
    const call = staged.publish()
    expect(staged.hopsOf(3)).to.eql(['proven', 'drawn', 'drawn'])
    staged.answer = () => HELD
    staged.until(() => call.isHeld)

    staged.answer = silence.answer
    staged.ways = []
    staged.publish()
    expect(staged.hopsOf(1)).to.eql(['proven'])
  })

  it('is tried anew in the next cell', () => {
    const staged = stage(faults['too few receipts'])
    staged.publish()
    expect(staged.hopsOf(3)).to.eql(['proven', 'drawn', 'proven'])
  })

  it('is no other way if the batch has just taken it', () => {
    const staged = stage(silence)
    staged.hop = 'proven'
    staged.publish()
    expect(staged.hopsOf(1)).to.eql(['drawn'])
  })

  it('is not kept waiting by the doubled silence', () => {
    const staged = stage(silence)
    staged.hop = 'proven'
    staged.publish()
    expect(staged.hopsOf(3)).to.eql(['drawn', 'proven', 'drawn'])
    const [one, two, three] = staged.ways.map(({ atMs }) => atMs)
    expect(two - one).to.be.closeTo(3000, 200)
    expect(three - two).to.be.closeTo(12_000, 200)
  })
})

describe('receipts: a root that alone signs for a batch', () => {
  function suspectsWhen(isRankKnown) {
    const staged = stage({ holds: (witness) => witness === 'root', isWhole: true, isLinked: () => true, isRankKnown })
    staged.publish()
    staged.until(() => staged.context.counters.recovered > 0)
    return staged.suspects
  }

  it('is named, unless a silent peer may be its holder in place of those that deny', () => {
    expect(suspectsWhen(() => true)).to.eql(['the root root'])
    expect(suspectsWhen((witness) => witness !== 'spare')).to.eql([])
  })
})
