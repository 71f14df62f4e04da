import { expect } from 'chai'
import { measureTrees } from '../../../bench/simulated/census.js'
import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'
import { LoadGauge } from '../world/capacity.js'
import { stage } from './stage.js'

/** Publishes for long enough to adapt, and then tells how full the fullest peer is, and how many children were told to move. */
function carry(trial, publishers, eventsPerSecond) {
  const everyMs = (1000 * publishers.length) / eventsPerSecond
  // New trees still move to nearer parents for some seconds.
  trial.run(10_000)
  let moves = 0
  trial.intercept = (message) => {
    if (message.type === 'redirect') moves++
    return message
  }
  for (const publisher of publishers) trial.stream(publisher, { durationMs: 55_000, everyMs })
  trial.run(40_000)
  const adapted = moves
  const gauge = new LoadGauge(trial)
  trial.run(15_000)
  const result = { fullest: gauge.read()[0].share, moves, lateMoves: moves - adapted }
  trial.settle()
  return result
}

/** 30 peers that all want everything from one publisher. Every fifth has the `strong` capacity. */
function broadcast({ weak, strong }) {
  const trial = new Trial({ wire: 'direct' })
  const peers = Array.from({ length: 30 }, (_, at) => trial.join({ capacity: at % 5 === 4 ? strong : weak }))
  trial.open(peers)
  for (const peer of peers) trial.subscribe(peer)
  return { ...carry(trial, [peers[0]], 4), ...measureTrees(peers.map((peer) => peer.status())) }
}

/** A weak gateway with 8 light subscribers, beside a strong peer. */
function gateway(prepare) {
  const trial = new Trial({ wire: 'direct' })
  const [weak, strong] = [24, 240].map((capacity) => trial.join({ capacity }))
  const light = trial.grow(8, { light: true, bootstrap: [weak] })
  trial.open([strong, ...light])
  for (const peer of light) trial.subscribe(peer)
  prepare?.(trial, { weak, strong, light })
  return carry(trial, [strong], 4)
}

function without(mechanism, run) {
  const restore = sabotage(mechanism)
  try {
    return run()
  } finally {
    restore()
  }
}

describe('simulated: capacity', () => {
  it("meters the same copies as the simulator's account, and forgets them when they are over", () => {
    const { trial, full, publisher, subscriber } = stage({ settings: { maxCopiesPerSecond: 200 } })
    const meterOf = (peer) => peer.process.core.context.load
    trial.subscribe(subscriber)
    trial.stream(publisher, { durationMs: 12_000, everyMs: 20 })
    trial.run(2000)
    const gauge = new LoadGauge(trial)
    trial.run(8000)

    const [root, holder] = trial.holdersOf(publisher)
    expect(gauge.copiesPerSecondOf(root)).to.be.at.least(149)
    expect(gauge.copiesPerSecondOf(holder)).to.be.at.least(49)
    for (const { peer, share } of gauge.read()) expect(meterOf(peer).share, peer.name).to.be.closeTo(share, 0.01)
    trial.settle()
    trial.run(5000)
    expect(full.map((peer) => meterOf(peer).copiesPerSecond)).to.eql(full.map(() => 0))
  })

  it('hands the children of weak peers to strong ones, loses nothing, and then leaves the trees alone', () => {
    const capacities = { weak: 32, strong: 320 }
    expect(without('shedding', () => broadcast(capacities)).fullest).to.be.above(2)
    const { fullest, lateMoves, children } = broadcast(capacities)
    expect(fullest).to.be.at.most(1)
    expect(lateMoves).to.equal(0)
    expect(children).to.be.at.most(16)
  })

  it('moves no child while no peer is near its capacity, nor while no peer has room', () => {
    expect(broadcast({ weak: 200, strong: 2000 }).moves).to.equal(0)
    expect(broadcast({ weak: 4, strong: 5 }).moves).to.equal(0)
  })

  it('hands light subscribers to another full peer', () => {
    expect(without('shedding', gateway).fullest).to.be.above(1)
    const { fullest, lateMoves } = gateway()
    expect(fullest).to.be.at.most(1)
    expect(lateMoves).to.equal(0)
  })

  it('hands over the subscribers that can move, though others cannot', () => {
    const trial = new Trial({ wire: 'direct' })
    const weak = trial.join({ capacity: 36 })
    const strong = trial.grow(16, { capacity: 4000 })
    const light = trial.grow(9, { light: true, bootstrap: [weak] })
    trial.open([strong[0], ...light])
    for (const peer of light) trial.subscribe(peer)
    for (const peer of light.slice(0, 5)) for (const other of strong) trial.network.block(peer, other)
    expect(carry(trial, [strong[0]], 4).fullest).to.be.at.most(1)
  })

  it('goes on serving light subscribers that cannot dial the other peer', () => {
    const { fullest, moves, lateMoves } = gateway((trial, { strong, light }) => {
      for (const peer of light) trial.network.block(peer, strong)
    })
    expect(fullest).to.be.above(1)
    expect(moves).to.be.within(1, 8)
    expect(lateMoves).to.equal(0)
  })
})
