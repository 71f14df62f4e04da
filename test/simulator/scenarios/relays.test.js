import { expect } from 'chai'
import { bucketOf } from '../../../packages/multicast/dist/routing/distance.js'
import { DOMAIN, schemaOf } from '../domain.js'
import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'

const relayedOf = (peer) => peer.status().links.filter(({ relay }) => relay !== undefined)
const warningsOf = (peer, kind) => peer.process.warnings.filter((warning) => warning.kind === kind)

/** Full peers that join in turn, each through the first that it can dial. `meet(i, j)` says which pairs have a link. */
function network(count, meet, { refuses, ...options } = {}) {
  const trial = new Trial({ wire: count > 10 ? 'direct' : 'encoded', ...options })
  const full = []
  for (let i = 0; i < count; i++) {
    const peer = trial.add({ bootstrap: full.filter((_, j) => meet(j, i)).slice(0, 1) })
    for (const [j, other] of full.entries()) if (!meet(j, i)) trial.network.cut(peer, other, { refuses })
    trial.until(() => peer.process.ready)
    full.push(peer)
  }
  return { trial, full }
}

function keysWithoutOneRoot(full) {
  const { positionOf } = full[0].process.core.context.cryptography
  const rootsOf = (key) => full.filter((peer) => peer.process.core.overlay.route(key) === 'root')
  return Array.from({ length: 512 }, (_, i) => positionOf(`key${i}`)).filter((key) => rootsOf(key).length !== 1)
}

/** Each publishes and subscribes, as do light peers behind them, so that all the home cells are in use. */
function converse(trial, full, { durationMs = 10_000, schema } = {}) {
  const light = Array.from({ length: 9 }, (_, i) => trial.join({ light: true, bootstrap: [full[i % full.length]] }))
  const peers = [...full.slice(-6), ...light]
  trial.open(peers, schema && schemaOf(schema))
  const subscriptions = peers.map((peer) => trial.subscribe(peer))
  for (const peer of peers) trial.stream(peer, { durationMs, everyMs: 1000 })
  return { subscriptions, total: (peers.length * durationMs) / 1000 }
}

function expectAllDelivered(trial, { subscriptions, total }, durationMs = 10_000) {
  trial.run(durationMs)
  trial.settle()
  for (const { events, gaps } of subscriptions) expect([events.length, gaps]).to.eql([total, []])
}

function without(mechanism, run) {
  const restore = sabotage(mechanism)
  try {
    return run()
  } finally {
    restore()
  }
}

const throughHub = (i) => i === 0
const inChain = (i, j) => j === i + 1

describe('simulated: peers that cannot all dial each other', () => {
  for (const refuses of [false, true]) {
    it(`delivers everything in a triangle whose missing side ${refuses ? 'refuses' : 'is silent'}`, () => {
      const { trial, full } = network(3, throughHub, { refuses })

      expectAllDelivered(trial, converse(trial, full, { schema: { replicas: 3 } }))

      expect(relayedOf(full[1]).map(({ peer, relay }) => [peer, relay])).to.eql([['p2', 'p0']])
      expect(relayedOf(full[0])).to.be.empty
    })
  }

  it('loses events in that triangle without relays', () => {
    const { trial, full } = without('relays', () => network(3, throughHub))
    const run = () => expectAllDelivered(trial, converse(trial, full))

    expect(() => without('relays', run)).to.throw(/missing/)
  })

  it('delivers everything around a hub with 24 spokes', () => {
    const { trial, full } = network(25, throughHub)

    expectAllDelivered(trial, converse(trial, full))
  })

  it('delivers everything in two large sites that only one peer joins, though it is not everyone’s neighbour', () => {
    const { trial, full } = network(61, (i, j) => i === 0 || i % 2 === j % 2, { settings: { bucketSize: 3 } })
    trial.run(20_000)

    expectAllDelivered(trial, converse(trial, full))

    expect(full.filter((peer) => relayedOf(peer).length > 0)).to.have.length.above(40)
  })

  it('finds the only common neighbour of two peers, though it is in neither view and only one of them wants the link', () => {
    const { trial, full } = network(32, () => true, { settings: { bucketSize: 2 } })
    trial.run(20_000)
    const viewOf = (peer) => peer.process.core.overlay.view
    const positionOf = (peer) => peer.process.core.context.position
    // With more peers in the bucket, any of them would do in place of the one that is cut off.
    const existIn = (bucket, peer) =>
      full.filter((each) => bucketOf(positionOf(peer), positionOf(each)) === bucket).length
    const [[one, other, between]] = full.flatMap((peer) =>
      viewOf(peer)
        .links()
        .map(({ bucket, peer: name }) => [bucket, trial.peers.get(name)])
        .filter(([bucket, far]) => existIn(bucket, peer) <= 2 && viewOf(far).countIn(bucket) > 3)
        .filter(([bucket, far]) => viewOf(far).deepestBucket > bucket)
        .flatMap(([, far]) => {
          const isStranger = (third) => [peer, far].every((end) => end !== third && !viewOf(end).linkTo(third.name))
          return full.filter(isStranger).map((third) => [peer, far, third])
        }),
    )
    const rest = full.filter((peer) => ![one, other, between].includes(peer))

    trial.network.cut(one, other)
    for (const peer of rest) trial.network.cut(peer, viewOf(other).linkTo(peer.name) ? one : other)
    trial.run(60_000)

    expect(viewOf(one).linkTo(other.name).relay).to.equal(between.name)
    expect(full.flatMap((peer) => warningsOf(peer, 'unreachable'))).to.be.empty
  })

  it('learns of the only relay from its neighbours, when many sites lose each other at once', () => {
    const { trial, full } = network(41, () => true, { settings: { bucketSize: 2 } })
    trial.run(20_000)

    for (let j = 1; j < full.length; j++)
      for (let i = 1; i < j; i++) if (i % 8 !== j % 8) trial.network.cut(full[i], full[j])
    trial.run(12_000)

    expect(keysWithoutOneRoot(full)).to.be.empty
  })

  it('gives no gap for a first-release peer that nobody can dial any more, while routes lead around it', () => {
    const { trial, full } = network(12, () => true)
    const old = full[5]
    trial.intercept = (message, end) =>
      message.type === 'hello' && end.process.peer === old ? { ...message, revision: 0 } : message
    old.process.input({ type: 'addresses', addresses: [old.address] })
    trial.run(1000)
    const { bucket } = full[0].status().links.find(({ peer }) => peer === old.name)
    expect(full[0].process.core.overlay.view.countIn(bucket)).to.be.within(2, 8)

    old.process.core.overlay.search.add = () => undefined
    trial.network.cut(full[0], old)
    trial.run(60_000)

    expect(full.flatMap((peer) => warningsOf(peer, 'unreachable'))).to.be.empty
  })

  it('is not ready before it has sought a peer that refused its dial', () => {
    for (let seed = 1; seed <= 12; seed++) {
      const trial = new Trial({ seed, wire: 'direct' })
      trial.join()
      const pair = [trial.add(), trial.add()]
      trial.network.cut(...pair, { refuses: true })

      trial.until(() => pair.every((peer) => peer.process.ready))

      expect(pair.flatMap(relayedOf), `seed ${seed}`).not.to.be.empty
    }
  })

  it('resumes within 10 s of a cut, and goes direct again once it is mended', () => {
    const { trial, full } = network(3, () => true)
    const talk = converse(trial, full, { durationMs: 80_000 })
    const waitsMs = []
    trial.on('event', (_, { timeMs }) => waitsMs.push(full[0].process.core.context.wallMs - timeMs))

    trial.run(3000)
    trial.network.cut(full[1], full[2])
    trial.run(30_000)
    expect(relayedOf(full[1])).to.have.length(1)
    trial.network.mend(full[1], full[2])
    expectAllDelivered(trial, talk, 50_000)

    expect(Math.max(...waitsMs)).to.be.within(4000, 10_000)
    expect(full.flatMap(relayedOf)).to.be.empty
  })

  it('goes direct over a link that only the other peer can open', () => {
    const trial = new Trial()
    const [, older] = trial.grow(2)
    const newer = trial.add()
    trial.network.block(newer, older)

    trial.run(30_000)

    expect(newer.status().links.filter(({ peer }) => peer === older.name)).to.have.length(1)
    expect(relayedOf(newer)).to.be.empty
  })

  it('moves to another relay when one falls silent', () => {
    const { trial, full } = network(4, (i) => i < 2)
    const talk = converse(trial, full.slice(2), { durationMs: 20_000 })
    const [{ relay }] = relayedOf(full[2])

    trial.peers.get(relay).crash({ silent: true })
    expectAllDelivered(trial, talk, 20_000)

    expect(relayedOf(full[2]).map((link) => link.relay)).to.eql([relay === 'p0' ? 'p1' : 'p0'])
  })

  it('follows a peer that wakes up with another address', () => {
    const { trial, full } = network(4, () => true)
    const talk = converse(trial, full.slice(0, 3), { durationMs: 40_000 })

    full[3].pause()
    trial.run(20_000)
    full[3].move()
    full[3].resume()
    expectAllDelivered(trial, talk, 20_000)

    expect(full[0].status().links.find(({ peer }) => peer === 'p3').addresses).to.eql([full[3].address])
  })
})

describe('simulated: a chain, which relays cannot mend', () => {
  function chain() {
    const { trial, full } = network(7, inChain, { beyond: true })
    const subscribers = full.map((peer) => trial.join({ light: true, bootstrap: [peer] }))
    for (const peer of [...full, ...subscribers]) peer.open(DOMAIN)
    trial.run(1000)
    const subscriptions = [...full, ...subscribers].map((peer) => peer.subscribe(DOMAIN))
    trial.run(45_000)
    return { trial, full, subscriptions: subscriptions.filter(({ failure }) => failure === undefined) }
  }

  it('names the pair in a warning and in the status, and gives every subscriber a gap', () => {
    const { full, subscriptions } = chain()

    expect(full[0].status().unreachable).to.include('p3').and.not.include('p2')
    expect(
      warningsOf(full[0], 'unreachable')
        .map(({ message }) => message)
        .join(),
    ).to.match(/p0 and p3 cannot reach/)
    expect(subscriptions).to.have.length(14)
    for (const { gaps } of subscriptions) expect(gaps).not.to.be.empty
  })

  it('is silent without the news of the split', () => {
    const { subscriptions } = without('splits', chain)

    expect(subscriptions.flatMap(({ gaps }) => gaps)).to.be.empty
  })

  it('lets no peer be the root of a key while it knows of a closer one', () => {
    const { trial, full } = network(4, inChain, { beyond: true })
    trial.run(10_000)

    expect(keysWithoutOneRoot(full)).to.be.empty
    const isStuck = ({ process: { core } }) =>
      [...core.overlay.search.sought.values()].some(({ position }) => core.overlay.route(position) === 'none')
    expect(full.some(isStuck)).to.equal(true)
  })

  it('gives a later subscription its gap at once, and no more gaps when the chain has been mended', () => {
    const { trial, full, subscriptions } = chain()
    for (const peer of [full[3], trial.join({ light: true })]) expect(peer.subscribe(DOMAIN).gaps).to.have.length(1)

    for (const one of full) for (const other of full) trial.network.mend(one, other)
    trial.run(60_000)
    const countGaps = () => subscriptions.flatMap(({ gaps }) => gaps).length
    const before = countGaps()
    trial.run(60_000)

    expect(countGaps()).to.equal(before)
    expect(full.flatMap((peer) => peer.status().unreachable)).to.be.empty
    expect(full[3].subscribe(DOMAIN).gaps).to.be.empty
  })
})

describe('simulated: a full peer that can no longer be dialled', () => {
  function closePort() {
    const { trial, full } = network(4, () => true)
    const talk = converse(trial, full, { durationMs: 120_000, schema: { history: { age: '1h' } } })
    trial.run(5000)
    const hidden = full.find((peer, i) => i > 0 && peer.status().logs.some(({ root }) => root))
    hidden.dialable = false
    return { trial, talk, hidden }
  }

  it('turns light, hands its logs over with nothing lost, and turns full when it can be dialled again', () => {
    const { trial, talk, hidden } = closePort()

    expectAllDelivered(trial, talk, 120_000)
    expect(hidden.status()).to.deep.include({ full: false, logs: [] })
    expect(warningsOf(hidden, 'undialable')).to.have.length(1)

    hidden.dialable = true
    trial.until(() => hidden.status().full, { withinMs: 90_000, everyMs: 1000 })
    trial.settle()
  })

  it('hands its logs over if it is stopped just after', () => {
    const { trial, full } = network(3, () => true)
    converse(trial, full, { schema: { replicas: 1, history: true } })
    trial.run(11_000)
    const hidden = full.find((peer, i) => i > 0 && peer.status().logs.some(({ entries }) => entries > 0))
    const countEntries = () =>
      trial.livePeers.flatMap((peer) => peer.status().logs).reduce((sum, log) => sum + log.entries, 0)
    const entries = countEntries()
    hidden.dialable = false
    trial.until(() => !hidden.process.core.isFull, { withinMs: 120_000 })

    trial.wait(hidden.stop())

    expect(countEntries()).to.equal(entries)
  })

  it('offers the history on its disk when it comes back as a light peer', () => {
    const trial = new Trial({ beyond: true })
    const [other, holder] = [trial.join(), trial.join({ disk: true })]
    trial.open([other, holder], schemaOf({ history: true }))
    trial.publish(other)
    holder.crash().dialable = false
    other.crash().start([])

    holder.start([other])
    trial.run(30_000)

    expect(holder.status().full).to.equal(false)
    expect(other.status().logs.map(({ entries }) => entries)).to.eql([1])
  })

  it('turns light soon after a newcomer has needed a relay to reach it', () => {
    const { trial, full } = network(3, () => true)
    full[1].dialable = false

    trial.join()

    trial.until(() => !full[1].status().full, { withinMs: 30_000, everyMs: 1000 })
  })

  it('turns full again when any neighbour can dial it', () => {
    for (const first of [0, 1, 2]) {
      const { trial, full } = network(4, () => true)
      const [hidden, ...others] = full
      for (const other of others) trial.network.block(other, hidden)
      trial.until(() => !hidden.status().full, { withinMs: 120_000, everyMs: 1000 })

      trial.network.mend(others[first], hidden)

      trial.until(() => hidden.status().full, { withinMs: 180_000, everyMs: 1000 })
    }
  })

  it('is no longer waited for, though a neighbour’s late view still names it', () => {
    const { trial, full } = network(2, () => true)
    const [stayer, hidden] = full
    hidden.dialable = false
    trial.until(() => stayer.status().links.every((link) => !link.full), { withinMs: 120_000, everyMs: 1000 })

    stayer.process.core.overlay.hear([{ peer: hidden.name, addresses: [hidden.address] }], true)

    expect(stayer.process.core.overlay.countPeers(1)).to.equal(0)
  })

  it('stays full without the check', () => {
    const { trial, hidden } = closePort()

    without('dial-check', () => trial.run(120_000))

    expect(hidden.status().full).to.equal(true)
  })

  it('stays full while one neighbour can dial it', () => {
    const { trial, full } = network(5, () => true)
    for (const other of full.slice(2)) trial.network.block(other, full[0])

    trial.run(400_000)

    expect(warningsOf(full[0], 'undialable')).to.be.empty
  })

  it('stays full if its neighbours cannot be dialled either', () => {
    const { trial, full } = network(3, () => true)
    for (const peer of full) peer.dialable = false

    trial.run(200_000)

    expect(full.map((peer) => peer.status().full)).to.eql([true, true, true])
  })

  it('stays full while others depend on it as their relay', () => {
    const { trial, full } = network(3, throughHub)
    for (const spoke of full.slice(1)) trial.network.block(spoke, full[0])

    trial.run(200_000)

    expect(full[0].status().full).to.equal(true)
    expect(relayedOf(full[1])).to.have.length(1)
  })

  it('stays full if only its bootstrap address reaches it', () => {
    const { trial, full } = network(2, () => true)
    full[0].process.input({ type: 'addresses', addresses: ['private'] })

    trial.run(200_000)

    expect(full[0].status().full).to.equal(true)
  })
})
