import { expect } from 'chai'
import { DOMAIN, where } from '../domain.js'
import { stage } from './stage.js'

const ALL = { replay: { type: 'since', sinceMs: 0 } }
const BATCHES = 60
/** The history takes 6 s over such a link. */
const BYTES_PER_MS = 2000

/** A history of 12 MB with a subscriber, and a publisher that goes on. `slowestMs` is its longest wait so far. */
function stageLargeHistory(peers) {
  const staged = stage({ peers, disk: true, schema: { history: true } })
  const { trial, publisher, subscriber } = staged
  for (let batch = 0; batch < BATCHES; batch++) trial.publish(publisher, undefined, new Uint8Array(200_000))
  for (const peer of trial.livePeers) Object.assign(peer, { bytesPerMs: BYTES_PER_MS, latencyMs: 1 })
  const subscription = trial.subscribe(subscriber, where.anything, ALL)
  trial.settle()
  const measured = { slowestMs: 0 }
  const sentAtMs = new Map()
  trial.on('publish', (call) => sentAtMs.set(call, trial.nowMs))
  trial.on('published', (call) => (measured.slowestMs = Math.max(measured.slowestMs, trial.nowMs - sentAtMs.get(call))))
  trial.stream(publisher, { durationMs: 25_000, everyMs: 250 })
  trial.run(1000)
  return { ...staged, subscription, measured }
}

function expectWhole({ trial, subscriber, subscription }) {
  trial.run(25_000)
  trial.settle()
  const fetch = subscriber.subscribe(DOMAIN, where.anything, { fetch: true, ...ALL })
  trial.until(() => !fetch.open)
  for (const { ids, gaps } of [subscription, fetch]) expect([ids.length, gaps]).to.eql([BATCHES + 100, []])
}

describe('simulated: a large history and a new holder', () => {
  const newcomerOf = (name) => ({ name, disk: true, bytesPerMs: BYTES_PER_MS, latencyMs: 1 })

  for (const [name, place] of [
    ['a', 0],
    ['c', 1],
  ]) {
    it(`holds up no publish for a newcomer that becomes ${['the root', 'a holder'][place]}`, () => {
      const staged = stageLargeHistory(1)
      const { trial, publisher, measured } = staged

      const newcomer = trial.join(newcomerOf(name))
      expect(newcomer.status().full).to.equal(false)

      expectWhole(staged)
      expect(trial.holdersOf(publisher)[place]).to.equal(newcomer)
      expect(measured.slowestMs).to.be.below(1500)
    })
  }

  it('holds up no publish while a crashed holder is replaced', () => {
    const staged = stageLargeHistory(3)

    staged.trial.holdersOf(staged.publisher)[1].crash()

    expectWhole(staged)
    expect(staged.measured.slowestMs).to.be.below(1500)
  })

  it('does not give a batch that it appends again to a subscriber that began after it', () => {
    const { trial, publisher, subscriber } = stage({ peers: 3, disk: true, schema: { history: true } })
    for (let batch = 0; batch < BATCHES; batch++) trial.publish(publisher, undefined, new Uint8Array(200_000))
    const [root, holder] = trial.holdersOf(publisher)
    const isAcknowledgement = ({ answer }) => answer?.type === 'held'
    trial.intercept = (message) => (isAcknowledgement(message) ? undefined : message)
    trial.send(publisher)
    trial.run(1000)
    const subscription = trial.subscribe(subscriber)
    holder.disk.latencyMs = 1000
    trial.send(publisher)
    trial.until(() => holder.status().logs.some(({ entries }) => entries === BATCHES + 2))

    trial.intercept = undefined
    root.crash()

    trial.run(30_000)
    trial.settle()
    expect(subscription.ids).to.eql([BATCHES + 2])
  })

  it('reads many blocks at a time from a slow disk', () => {
    const { trial, full, publisher } = stage({ peers: 1, disk: true, schema: { history: true } })
    for (let batch = 0; batch < BATCHES; batch++) trial.publish(publisher, undefined, new Uint8Array(300_000))
    trial.run(130_000)
    Object.assign(full[0], { latencyMs: 1 }).disk.readLatencyMs = 200

    const newcomer = trial.join({ disk: true, latencyMs: 1 })

    expect(trial.reaches(() => newcomer.status().full, { withinMs: (BATCHES * 200) / 2, everyMs: 100 })).to.equal(true)
  })

  it('hands all over to a newcomer that is still copying', () => {
    const staged = stageLargeHistory(1)
    const { trial, full } = staged
    trial.join(newcomerOf('a'))
    trial.run(6000)

    trial.wait(full[0].stop())

    expectWhole(staged)
  })

  it('keeps the order for a reader of a holder that becomes the root in mid-copy', () => {
    const staged = stageLargeHistory(3)
    const { trial, publisher, subscriber } = staged
    const [root, holder] = trial.holdersOf(publisher)
    holder.crash()
    trial.run(2000)

    for (const peer of trial.livePeers) if (peer !== root) peer.bytesPerMs = 100 * BYTES_PER_MS
    root.stop()
    const late = trial.subscribe(subscriber, where.anything, ALL)

    expectWhole(staged)
    expect(late.ids).to.eql(staged.subscription.ids)
  })
})
