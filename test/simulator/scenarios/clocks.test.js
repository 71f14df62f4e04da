import { expect } from 'chai'
import { where } from '../domain.js'
import { restart, stage } from './stage.js'

const FOUR_MINUTES_MS = 240_000

describe('simulated: clocks that are set', () => {
  it('skips nothing when a durable subscriber comes back with its clock behind', () => {
    const { trial, publisher, subscriber } = stage({ peers: 3, schema: { history: true } })
    const first = trial.subscribe(subscriber, where.anything, { durable: { position: undefined } })
    const bookmark = trial.record.accounts.get(first).bookmark()

    subscriber.crash()
    trial.publish(publisher)
    subscriber.skewMs = -FOUR_MINUTES_MS
    restart(trial, subscriber)
    trial.open([subscriber])
    const second = trial.subscribe(subscriber, where.anything, { durable: { position: bookmark.position }, bookmark })
    trial.settle()

    expect(second.ids).to.eql([1])
  })

  it('gives no gap for what was trimmed before a subscription whose clock is then set ahead', () => {
    const { trial, publisher, subscriber } = stage()
    trial.publish(publisher)
    trial.run(150_000)

    trial.network.partition(trial.holdersOf(publisher))
    trial.run(10_000)
    const subscription = trial.subscribe(subscriber)
    subscriber.skewMs = FOUR_MINUTES_MS
    trial.network.heal()
    trial.publish(publisher)
    trial.settle()

    expect(subscription.ids).to.eql([2])
    expect(trial.record.gaps).to.equal(0)
  })

  for (const cell of ['busy', 'new', 'new, backdated']) {
    it(`skips nothing in a ${cell} cell when its root comes back from its disk with its clock ahead`, () => {
      const { trial, publisher, subscriber } = stage({ peers: 3, disk: true, schema: { history: true } })
      const subscription = trial.subscribe(subscriber)
      if (cell === 'busy') {
        trial.publish(publisher)
        trial.settle()
      }
      // Then the events' own dates are no help either.
      if (cell !== 'new') publisher.skewMs = -FOUR_MINUTES_MS

      trial.network.partition([subscriber])
      trial.publish(publisher)
      const [root] = trial.holdersOf(publisher)
      root.skewMs = FOUR_MINUTES_MS
      restart(trial, root)
      trial.run(10_000)
      trial.network.heal()
      trial.settle()

      expect(subscription.ids).to.eql(cell === 'busy' ? [1, 2] : [1])
    })
  }

  it('gives a subscription that began in a partition none of the history from before it', () => {
    const { trial, publisher, subscriber } = stage({ schema: { history: true } })
    for (let restarts = 0; restarts < 3; restarts++) {
      trial.publish(publisher)
      restart(trial, trial.holdersOf(publisher)[0])
      trial.settle()
    }
    trial.publish(publisher)
    trial.run(30_000)
    const holders = trial.holdersOf(publisher)

    trial.network.partition(holders)
    trial.run(10_000)
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.network.heal()
    trial.settle()

    expect(subscription.ids).to.eql([5])
  })
})
