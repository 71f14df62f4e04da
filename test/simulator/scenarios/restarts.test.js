import { expect } from 'chai'
import { where } from '../domain.js'
import { restart, stage } from './stage.js'

describe('simulated: restarts and reconnections', () => {
  for (const role of ['root', 'forwarder']) {
    it(`loses nothing when a ${role} is killed and restarts at once with the same identity`, () => {
      const { trial, full, publisher } = stage({ peers: 12, settings: { bucketSize: 1 } })
      trial.open(full)
      const subscriptions = full.map((peer) => trial.subscribe(peer))
      trial.publish(publisher)
      const path = full.map((peer) => trial.pathOf(peer, publisher)).find(({ length }) => length > 1)
      const victim = role === 'root' ? path.at(-1) : path[0]

      trial.stream(publisher, { durationMs: 4000 })
      trial.run(2000)
      restart(trial, victim)
      trial.settle()

      const survivors = subscriptions.filter(({ live }) => live)
      expect(survivors.map(({ events }) => events.length)).to.eql(Array(11).fill(41))
    })
  }

  it('gives no gap when a root dies with a new segment that no holder has yet', () => {
    const { trial, full, publisher } = stage({ peers: 3, schema: { replicas: 3 } })
    trial.publish(publisher)
    const [root] = trial.holdersOf(publisher)
    restart(trial, root)
    const subscriber = full.find((peer) => peer !== root)
    trial.open([subscriber])
    const subscription = trial.subscribe(subscriber)
    trial.settle()

    trial.intercept = (message) => (message.type === 'copy' ? undefined : message)
    trial.send(publisher)
    trial.run(1000)
    root.crash()
    trial.intercept = undefined
    trial.settle()

    expect([subscription.ids.at(-1), subscription.gaps]).to.eql([2, []])
  })

  it('delivers to a subscriber that is killed and restarts at once with the same identity', () => {
    const { trial, publisher, subscriber } = stage()
    trial.subscribe(subscriber)
    trial.publish(publisher)

    restart(trial, subscriber)
    trial.open([subscriber])
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.settle()

    expect(subscription.ids).to.include(2)
  })

  it('takes no fresh event for a repeat when its publisher restarts with its clock behind', () => {
    const { trial, publisher, subscriber } = stage()
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.publish(publisher)

    publisher.skewMs = -30_000
    restart(trial, publisher)
    trial.open([publisher])
    trial.publish(publisher)
    trial.publish(publisher)
    trial.settle()

    expect(subscription.ids).to.eql([1, 2, 3, 4])
  })

  it('takes no late event for a repeat when later ones of its publisher came first', () => {
    const { trial, publisher, subscriber } = stage()
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.until(() => subscription.ids.length === 1)
    const holders = trial.holdersOf(publisher)

    // The publisher is on the holders' side of a cut for one event, and on the subscriber's for the next.
    trial.network.partition([...holders, publisher])
    trial.publish(publisher)
    trial.network.partition(holders)
    trial.publish(publisher)
    trial.until(() => subscription.ids.length === 2)
    trial.network.heal()
    trial.settle()

    expect(subscription.ids).to.eql([1, 3, 2])
  })

  it('delivers once per subscription across five reconnections, and closing one leaves the rest', () => {
    const { trial, full, publisher, subscriber } = stage({ schema: { indices: ['kind', 'level'] } })
    const bothBranches = trial.subscribe(subscriber, where.either(where.kindIs('heat'), where.levelAbove(10)))
    const wide = trial.subscribe(subscriber, where.levelAbove(10))
    const narrow = trial.subscribe(subscriber, where.levelAbove(40))
    const twin = trial.subscribe(subscriber, where.levelAbove(40))

    for (let reconnection = 0; reconnection < 5; reconnection++) {
      trial.send(publisher, [{ kind: 'heat', level: 50 }])
      for (const peer of full) trial.network.reset(subscriber, peer)
      trial.run(1500)
    }
    trial.settle()
    wide.close()
    twin.close()
    trial.publish(publisher, [{ kind: 'heat', level: 50 }])
    trial.settle()

    for (const { ids } of [bothBranches, narrow]) expect(ids).to.eql([1, 2, 3, 4, 5, 6])
    for (const { ids } of [wide, twin]) expect(ids).to.eql([1, 2, 3, 4, 5])
  })

  it('hands over on a graceful stop, so that all holders may leave one right after the other', () => {
    const { trial, publisher, subscriber } = stage({ peers: 7, schema: { history: true } })
    for (let batch = 0; batch < 5; batch++) trial.publish(publisher)

    for (const holder of trial.holdersOf(publisher)) trial.wait(holder.stop())
    const subscription = trial.subscribe(subscriber, where.anything, { replay: { type: 'since', sinceMs: 0 } })
    trial.settle()

    expect(subscription.ids).to.eql([1, 2, 3, 4, 5])
  })

  it('hands over on a graceful stop when the root is the only holder', () => {
    const { trial, publisher, subscriber } = stage({ schema: { history: true, replicas: 1 } })
    trial.publish(publisher)

    trial.wait(trial.holdersOf(publisher)[0].stop())
    const subscription = trial.subscribe(subscriber, where.anything, { replay: { type: 'since', sinceMs: 0 } })
    trial.settle()

    expect(subscription.ids).to.eql([1])
  })
})
