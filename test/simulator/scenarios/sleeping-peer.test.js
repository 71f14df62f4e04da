import { HOME_CELLS } from '@siftcast/schema'
import { expect } from 'chai'
import { ALL, Archive, ascending, DOMAIN, LATEST, MINUTE_MS } from '../../history/archive.js'
import { range } from '../../support/testnet.js'

const STORED = range(HOME_CELLS)

/** Two full peers, with an event in each home cell. */
function pair(schema) {
  const archive = new Archive(
    { age: '48h', latestBy: ['key'] },
    { peers: 2, settings: { heartbeatMs: 1000 }, ...schema },
  )
  const publishers = STORED.map((cell) => archive.publisherIn(cell))
  publishers.forEach((publisher, key) => archive.publish([{ key }], publisher))
  const [awake, sleeper] = archive.full
  return { archive, publishers, awake, sleeper }
}

function fetchOn(archive, peer, replay = ALL) {
  const startedMs = archive.nowMs
  archive.until(() => peer.process.ready)
  archive.wait(peer.open(DOMAIN))
  const { ids, gaps } = archive.finish(peer.subscribe(DOMAIN, '', { fetch: true, replay }))
  return { ids: ascending(ids), hasGap: gaps.length > 0, isPrompt: archive.nowMs - startedMs < 10_000 }
}

describe('simulated: a fetch while the other of two peers sleeps', () => {
  it('is whole at first, has a gap once the other may have gone on alone, and is whole when it wakes', () => {
    const { archive, awake, sleeper } = pair()

    sleeper.pause()
    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: false, isPrompt: true })
    archive.run(45_000)
    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: false, isPrompt: true })
    archive.run(10_000)
    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: true, isPrompt: true })
    sleeper.resume()
    archive.run(10_000)
    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: false, isPrompt: true })
  })

  it('has a gap by the time that the other, only cut off, acknowledges alone', () => {
    const { archive, awake, sleeper } = pair()
    archive.wait(sleeper.open(DOMAIN))

    archive.network.partition([sleeper])
    archive.network.reset(sleeper, awake)
    archive.wait(archive.send([{}], sleeper), { withinMs: 2 * MINUTE_MS })

    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: true, isPrompt: true })
  })

  it('gives the latest values while their successors wait for the other', () => {
    const { archive, publishers, awake, sleeper } = pair()
    const live = archive.wait(archive.publisher.subscribe(DOMAIN))

    sleeper.pause()
    const calls = publishers.map((publisher, key) => archive.send([{ key }], publisher))
    archive.run(8000)

    expect(fetchOn(archive, awake, LATEST)).to.eql({ ids: range(8, 8), hasGap: false, isPrompt: true })
    expect([calls.filter(({ done }) => done), live.ids]).to.eql([[], []])
  })

  it('has a gap after a restart alone', () => {
    const { archive, awake, sleeper } = pair()
    sleeper.pause()
    awake.crash().start([])

    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: true, isPrompt: true })
  })

  it('has no gap with minReplicas, however long the sleep, and after a restart', () => {
    const { archive, awake, sleeper } = pair({ minReplicas: 2 })
    sleeper.pause()
    archive.run(2 * MINUTE_MS)
    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: false, isPrompt: true })

    awake.crash().start([])
    expect(fetchOn(archive, awake)).to.eql({ ids: STORED, hasGap: false, isPrompt: true })
  })

  it('has a gap with one replica, also after a restart', () => {
    const { archive, awake, sleeper } = pair({ replicas: 1 })
    sleeper.pause()
    expect(fetchOn(archive, awake)).to.include({ hasGap: true, isPrompt: true })

    awake.crash().start([])
    expect(fetchOn(archive, awake)).to.include({ hasGap: true, isPrompt: true })
  })

  it('has a gap on the sleeper, if it wakes where there is no network', () => {
    const { archive, sleeper } = pair()
    sleeper.pause()
    archive.run(2 * MINUTE_MS)
    archive.network.partition([sleeper])
    sleeper.resume()

    expect(fetchOn(archive, sleeper)).to.eql({ ids: STORED, hasGap: true, isPrompt: true })
  })

  it('has a gap on a newcomer whose copies had not come yet', () => {
    const archive = new Archive({ age: '24h' }, { peers: 1, settings: { heartbeatMs: 1000 } })
    archive.publish()
    archive.intercept = (message) => (message.type === 'copy' ? undefined : message)
    const newcomer = archive.join({ disk: true })
    archive.run(2000)
    archive.full[0].pause()

    expect(fetchOn(archive, newcomer)).to.eql({ ids: [], hasGap: true, isPrompt: true })
  })

  it('waits for a third holder after a restart beside the second', () => {
    const { archive, awake, sleeper } = pair({ peers: 3, replicas: 3 })
    sleeper.pause()
    awake.crash().start([])
    archive.clock.after(30_000, () => sleeper.resume())

    expect(fetchOn(archive, awake)).to.deep.include({ ids: STORED, hasGap: false })
  })

  it('waits out a short cut from several peers, and has a gap after a long one', () => {
    const { archive, awake } = pair({ peers: 4 })
    archive.wait(awake.open(DOMAIN))
    archive.network.partition([awake])
    archive.clock.after(30_000, () => archive.network.heal())
    expect(fetchOn(archive, awake)).to.include({ hasGap: false }).and.deep.include({ ids: STORED })

    archive.network.partition([awake])
    expect(fetchOn(archive, awake)).to.include({ hasGap: true })
  })
})
