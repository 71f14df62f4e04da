import { expect } from 'chai'
import { DOMAIN, schemaOf, where } from '../domain.js'
import { stage } from './stage.js'

const warningsOf = (peer) => peer.process.warnings.map(({ kind }) => kind)

describe('simulated: schemas that change', () => {
  it('loses and repeats nothing while an upgrade moves a subscription to another index', () => {
    const { trial, full, publisher, subscriber } = stage({
      schema: { indices: ['kind'] },
      settings: { minPeersForIndices: 0 },
    })
    const filter = where.both(where.kindIs('heat'), where.levelAbove(30))
    const subscription = trial.subscribe(subscriber, filter)
    const indices = () => new Set(subscriber.status().trees.map(({ index }) => index))
    const [oldIndex] = [...indices()].filter((index) => index !== 'home' && index !== 'schema')

    expect(oldIndex).to.be.a('string')

    trial.stream(publisher, { durationMs: 3000, everyMs: 10 })
    trial.run(1000)
    trial.open([full[0]], schemaOf({ version: 2, indices: ['level'] }))
    trial.settle()

    const matching = [...trial.record.publications.values()].filter(({ data }) => filter.matches(data))
    expect(subscription.ids).to.have.members(matching.map(({ id }) => id))
    for (const peer of [publisher, subscriber]) expect(peer.process.schemas.get(DOMAIN).version).to.equal(2)
    expect([...indices()]).to.not.include(oldIndex)
  })

  it('lets one of two racing schemas win, tells the other peer, and loses nothing', () => {
    const { trial, full, publisher, subscriber } = stage()
    const subscription = trial.subscribe(subscriber, where.either(where.kindIs('heat'), where.kindIsNot('heat')))
    const rivals = [full[0], full[5]]
    const schemas = [schemaOf({ indices: ['kind'] }), schemaOf({ indices: ['level'] })]

    trial.stream(publisher, { durationMs: 2000, everyMs: 20 })
    const calls = rivals.map((peer, at) => peer.open(DOMAIN, schemas[at]))
    trial.settle()

    const winner = schemas.findIndex(({ text }) => text === subscriber.process.schemas.get(DOMAIN).text)
    expect(calls[winner].failure).to.equal(undefined)
    expect([calls[1 - winner].failure?.kind, ...warningsOf(rivals[1 - winner])]).to.include('schemaConflict')
    expect(subscription.events).to.have.length(100)
  })

  it('settles on one schema when each side of a partition accepted its own', () => {
    const { trial, full } = stage({ peers: 8 })
    const rivals = [full[0], full[7]]
    trial.network.partition(full.slice(0, 4))
    trial.run(10_000)
    trial.open([rivals[0]], schemaOf({ indices: ['kind'] }))
    trial.open([rivals[1]], schemaOf({ indices: ['level'] }))
    const subscriptions = rivals.map((peer) =>
      trial.subscribe(peer, where.both(where.kindIs('heat'), where.levelAbove(40))),
    )
    for (const peer of rivals) trial.publish(peer)

    trial.network.heal()
    trial.settle()
    for (const peer of rivals) trial.publish(peer)
    trial.settle()

    expect(rivals.flatMap(warningsOf)).to.eql(['schemaConflict'])
    for (const { ids } of subscriptions) expect(ids).to.have.members([1, 2, 3, 4])
  })
})
