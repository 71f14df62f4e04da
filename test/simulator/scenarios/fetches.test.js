import { expect } from 'chai'
import { DOMAIN, where } from '../domain.js'
import { stage } from './stage.js'

describe('simulated: a fetch on the larger side of a partition, with all holders on the other', () => {
  function fetchAfter(cutMs) {
    const { trial, publisher, subscriber } = stage({ peers: 7, schema: { history: true }, beyond: true })
    trial.publish(publisher)
    trial.network.partition(trial.holdersOf(publisher))
    trial.run(cutMs)
    return { trial, fetch: subscriber.subscribe(DOMAIN, where.anything, { fetch: true }) }
  }

  it('waits for them within the recovery window, and is whole', () => {
    const { trial, fetch } = fetchAfter(10_000)

    trial.run(30_000)
    trial.network.heal()
    trial.settle()

    expect([fetch.ids, fetch.gaps]).to.eql([[1], []])
  })

  it('ends with a gap after that', () => {
    const { trial, fetch } = fetchAfter(70_000)

    trial.until(() => !fetch.open, { withinMs: 5000 })

    expect([fetch.ids, fetch.failure]).to.eql([[], undefined])
    expect(fetch.gaps).not.to.be.empty
  })
})
