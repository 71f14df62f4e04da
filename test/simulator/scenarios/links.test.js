import { expect } from 'chai'
import { stage } from './stage.js'

const SEEDS = Array.from({ length: 8 }, (_, at) => at + 1)

describe('simulated: links that break and come back', () => {
  it('counts a holder once when it and the root dial each other at the same time', () => {
    for (const seed of SEEDS) {
      const { trial, full } = stage({ seed, peers: 3, schema: { replicas: 3 }, wire: 'direct' })
      trial.open(full)
      trial.publish(full[0])
      const [root, near, far] = trial.holdersOf(full[0])

      trial.network.partition([far])
      const call = trial.send(full[0] === far ? near : full[0])
      trial.run(500)
      trial.network.reset(root, near)
      trial.run(3000)

      expect(call.done, `seed ${seed}`).to.equal(false)
    }
  })

  it('looks beyond a bucket that was full before it makes do with fewer holders', () => {
    for (const seed of SEEDS) {
      const settings = { bucketSize: 1 }
      const { trial, publisher } = stage({ seed, peers: 4, schema: { replicas: 3 }, wire: 'direct', settings })
      trial.run(20_000)
      trial.publish(publisher)
      const holders = trial.holdersOf(publisher).slice(1)
      trial.stream(publisher, { durationMs: 2000, everyMs: 10 })

      trial.run(500)
      holders.find((peer) => peer.name !== 'p0').stop()
      trial.run(2000)

      trial.settle()
    }
  })

  it('keeps a publisher in order when a slow root is passed over for a moment, and then hears what came after', () => {
    for (const seed of SEEDS) {
      const { trial, full, publisher } = stage({ seed, peers: 3, schema: { replicas: 3 }, wire: 'direct' })
      trial.open(full)
      for (const peer of full) trial.subscribe(peer)
      trial.publish(publisher)
      const [root, ...others] = trial.holdersOf(publisher)

      root.latencyMs = 200
      trial.stream(publisher, { durationMs: 4000 })
      for (const other of [...others, ...others]) {
        trial.run(900)
        trial.network.reset(root, other)
      }
      trial.settle()
    }
  })

  it('does not let a holder drop its copy because it also holds it by a link that has died unnoticed', () => {
    const { trial, publisher } = stage({ peers: 4, wire: 'direct' })
    trial.publish(publisher)
    const [root, holder] = trial.holdersOf(publisher)

    // The holder is the first to notice, and comes back through a relay.
    trial.network.cut(root, holder, { refuses: true })
    for (const end of [...holder.process.ends.values()]) if (end.other.process.peer === root) end.drop()
    const hasDroppedIt = () => !holder.status().logs.some(({ entries }) => entries > 0)

    expect(trial.reaches(hasDroppedIt, { withinMs: 10_000 })).to.equal(false)
    trial.settle()
  })

  it('counts a peer again when a neighbour says that it has come back', () => {
    const { trial, full } = stage({ peers: 3, schema: { replicas: 3 }, wire: 'direct' })
    const [stayer, witness, leaver] = full
    trial.open(full)
    trial.wait(leaver.stop())
    trial.run(1000)
    expect(stayer.process.core.overlay.countPeers(2)).to.equal(1)

    trial.network.cut(stayer, leaver)
    leaver.start([witness])
    trial.run(15_000)

    expect(stayer.process.core.overlay.countPeers(2)).to.equal(2)
  })

  it('sends each batch once over a link that takes most of a minute to carry them', () => {
    const { trial, publisher } = stage({ peers: 3 })
    publisher.bytesPerMs = 10

    for (let batch = 0; batch < 16; batch++) trial.send(publisher, undefined, new Uint8Array(32 * 1024))
    trial.settle()

    expect(publisher.status().counters.resends).to.equal(0)
  })
})
