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

  it('skips nothing when a root comes back from its disk with its clock ahead', () => {
    const { trial, publisher, subscriber } = stage({ peers: 3, disk: true, schema: { history: true } })
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.settle()
    const [root] = trial.holdersOf(publisher)

    trial.network.partition([subscriber])
    trial.publish(publisher)
    root.skewMs = FOUR_MINUTES_MS
    restart(trial, root)
    trial.run(10_000)
    trial.network.heal()
    trial.settle()

    expect(subscription.ids).to.eql([1, 2])
  })
})
