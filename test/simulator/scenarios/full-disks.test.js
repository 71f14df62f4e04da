import { expect } from 'chai'
import { DOMAIN, where } from '../domain.js'
import { restart, stage } from './stage.js'

const ALL = { replay: { type: 'since', sinceMs: 0 } }

/** A history with one event in it, and the root that took that. */
function stageHistory({ replicas, ...options }) {
  const staged = stage({ disk: true, schema: { history: true, replicas }, ...options })
  staged.trial.publish(staged.publisher)
  return { ...staged, root: staged.trial.holdersOf(staged.publisher)[0] }
}

function fetchAll(trial, peer) {
  const fetch = peer.subscribe(DOMAIN, where.anything, { fetch: true, ...ALL })
  trial.until(() => !fetch.open, { withinMs: 90_000 })
  return trial.wait(fetch)
}

describe('simulated: a full disk', () => {
  for (const [peers, replicas] of [
    [2, 2],
    [3, 2],
    [3, 1],
    [12, 3],
  ]) {
    it(`costs no publish and no delivery, with ${peers} peers and ${replicas} replicas`, () => {
      const { trial, root, publisher, subscriber } = stageHistory({ peers, replicas })
      const guest = trial.join({ light: true, bootstrap: [root] })
      trial.open([root, guest])
      const subscriptions = [subscriber, root, guest].map((peer) => trial.subscribe(peer, where.anything, ALL))
      for (const peer of [publisher, root, guest]) trial.stream(peer, { durationMs: 3000 })

      trial.run(1000)
      root.disk.failing = true
      trial.run(2000)
      trial.settle()

      expect(subscriptions.map(({ ids }) => ids.length)).to.eql([91, 91, 91])
      expect(fetchAll(trial, guest).ids).to.have.length(91)
      expect([root.status().full, root.status().logs]).to.eql([false, []])
      expect(root.process.warnings.map(({ kind }) => kind)).to.eql(['store'])
    })
  }

  it('leaves a fetch whole while the only copy moves', () => {
    const { trial, root, publisher, subscriber } = stageHistory({ peers: 3, replicas: 1 })
    root.latencyMs = 200
    root.disk.failing = true
    trial.send(publisher)
    trial.until(() => !root.status().full)

    expect(fetchAll(trial, subscriber).ids).to.include(1)
  })

  it('keeps its peer light through a restart, until one finds room again', () => {
    const { trial, root, publisher } = stageHistory({ peers: 3 })
    root.disk.failing = true
    trial.publish(publisher)
    trial.stream(publisher, { durationMs: 5000 })

    restart(trial, root)
    expect(trial.reaches(() => root.status().full, { withinMs: 90_000, everyMs: 100 })).to.equal(false)

    root.disk.failing = false
    restart(trial, root)
    trial.publish(publisher)
    trial.settle()
    expect(trial.holdersOf(publisher)[0]).to.equal(root)
  })

  for (const peers of [1, 2]) {
    it(`has a publish refused with the cause, and the history served, if it is so on ${peers} of ${peers} peers`, () => {
      const { trial, full, publisher, subscriber } = stageHistory({ peers })

      for (const { disk } of full) disk.failing = true

      expect(() => trial.publish(publisher)).to.throw('no space left on device')
      trial.run(10_000)
      expect(fetchAll(trial, subscriber).ids).to.include(1)
      expect(full.filter((peer) => peer.status().full)).to.have.length(1)
    })
  }

  it('gives a fetch a gap if the peer that took the cells is gone', () => {
    const { trial, full, root, publisher, subscriber } = stageHistory({ peers: 2 })
    root.disk.failing = true
    trial.publish(publisher)
    trial.settle()

    full.find((peer) => peer !== root).crash()

    expect(fetchAll(trial, subscriber).gaps).to.not.eql([])
  })
})
