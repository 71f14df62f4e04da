import { expect } from 'chai'
import { randomFilter, where } from '../domain.js'
import { stage } from './stage.js'

const MINUTE_MS = 60_000

/** What a peer's core still refers to, of the things that come and go with peers, subscriptions and events. */
function heapOf(peer) {
  const counts = { Link: 0, Subscription: 0, Reader: 0, Batch: 0, Uint8Array: 0 }
  const reached = new Set([peer.process.core])
  for (const object of reached) {
    if (object.constructor?.name in counts) counts[object.constructor.name]++
    if (ArrayBuffer.isView(object)) continue
    const members =
      object instanceof Map || object instanceof Set ? [...object.entries()].flat() : Object.values(object)
    for (const member of members) if (typeof member === 'object' && member !== null) reached.add(member)
  }
  return counts
}

describe('simulated: long spells of time', () => {
  it('delivers after an idle hour', () => {
    const { trial, publisher, subscriber } = stage({ peers: 3, schema: { indices: ['kind'] }, wire: 'direct' })
    const subscription = trial.subscribe(subscriber, where.kindIs('heat'))
    trial.publish(publisher)

    trial.run(60 * MINUTE_MS)
    trial.publish(publisher)
    trial.settle()

    expect(subscription.ids).to.eql([1, 2])
  })

  for (const minutes of [0.5, 3, 15, 45]) {
    it(`does not deliver a signed event again when a peer re-sends it ${minutes} minutes later`, () => {
      const { trial, publisher, subscriber } = stage({ peers: 3, wire: 'direct' })
      const subscription = trial.subscribe(subscriber)
      let request
      trial.intercept = (message) => {
        if (message.question?.type === 'publish') request = message
        return message
      }
      trial.publish(publisher)

      trial.run(minutes * MINUTE_MS)
      const [end] = publisher.process.ends.values()
      end.send(request)
      end.flush()
      trial.run(1000)
      trial.publish(publisher)
      trial.settle()

      expect(subscription.ids).to.eql([1, 2])
    })
  }

  it('returns its heap, tables and timers to their baseline after churn of peers and subscriptions', () => {
    const { trial, full, publisher, subscriber } = stage({ peers: 4, schema: { indices: ['level'] }, wire: 'direct' })
    const residents = [...full, publisher, subscriber]
    const sizes = () =>
      residents.map((peer) => {
        const { tables, trees, logs, subscriptions } = peer.status()
        const eventTrees = trees.filter(({ index }) => index !== 'schema')
        const entries = logs.reduce((sum, log) => sum + log.entries, 0)
        return { ...tables, trees: eventTrees.length, entries, subscriptions: subscriptions.length, ...heapOf(peer) }
      })
    trial.run(MINUTE_MS)
    const baseline = sizes()

    for (let cycle = 0; cycle < 20; cycle++) {
      const visitor = trial.join({ light: cycle % 3 === 0 })
      trial.open([visitor])
      trial.subscribe(visitor, randomFilter(trial.random))
      const subscription = trial.subscribe(subscriber, randomFilter(trial.random))
      trial.publish(visitor)
      trial.publish(publisher)
      subscription.close()
      if (cycle % 2 === 0) trial.wait(visitor.stop())
      else visitor.crash()
    }
    trial.settle()
    expect(sizes()).not.to.eql(baseline)
    trial.run(90 * MINUTE_MS)

    expect(sizes()).to.eql(baseline)
  })
})
