import { expect } from 'chai'
import { Trial } from '../trial.js'

const LOOKS = { bootstrap: [], lookAroundMs: 2000 }

function announce(peer, to) {
  to.process.input({ type: 'discovered', contacts: [{ peer: peer.name, addresses: [peer.address] }], nearby: true })
}

function expectOneNetwork(trial, [one, other]) {
  trial.until(() => one.process.ready && other.process.ready)
  trial.open([one, other])
  const subscription = trial.subscribe(one)
  trial.publish(other)
  trial.settle()
  expect(subscription.ids).to.eql([1])
}

describe('simulated: starting with no peer at hand', () => {
  it('looks around for 2 s before it starts a network', () => {
    const trial = new Trial()
    const startedMs = trial.nowMs

    const peer = trial.join(LOOKS)

    expect(trial.nowMs - startedMs).to.be.within(2000, 2300)
    expect(peer.status().full).to.equal(true)
  })

  it('joins a network that it discovers meanwhile, as a listener or as a light peer', () => {
    const trial = new Trial()
    const [first] = trial.grow(3)
    const newcomers = [trial.add(LOOKS), trial.add({ ...LOOKS, light: true })]

    for (const peer of newcomers) announce(first, peer)

    trial.until(() => newcomers.every((peer) => peer.process.ready), { withinMs: 1900 })
    expectOneNetwork(trial, newcomers)
  })

  it('makes one network of two listeners that start together', () => {
    const trial = new Trial()
    const peers = [trial.add(LOOKS), trial.add(LOOKS)]

    announce(peers[0], peers[1])
    announce(peers[1], peers[0])

    expectOneNetwork(trial, peers)
  })

  it('finds a peer again when both have new addresses', () => {
    const trial = new Trial()
    const peers = trial.grow(2)
    for (const peer of peers) peer.move()
    trial.run(20_000)
    expect(peers[0].process.online).to.equal(false)

    announce(peers[1], peers[0])

    trial.until(() => peers[0].process.online, { withinMs: 10_000 })
    expectOneNetwork(trial, peers)
  })

  it('goes on alone after a restart, with a warning, and acknowledges nothing while the other may live', () => {
    const trial = new Trial()
    const [sleeper, peer] = trial.grow(2, { disk: true })
    trial.run(2000)
    sleeper.pause()

    peer.crash().start()
    trial.until(() => peer.process.ready, { withinMs: 5000 })
    expect(peer.process.warnings.map(({ kind }) => kind)).to.eql(['alone'])
    trial.open([peer])
    const call = trial.send(peer)
    trial.run(20_000)
    expect(call.done).to.equal(false)

    sleeper.resume()
    trial.settle()
    expect(call).to.include({ done: true, failure: undefined })
  })

  it('is ready within 10 s, though one silent dial follows another', () => {
    const trial = new Trial()
    trial.grow(3)
    const { process } = trial.add()

    for (let at = 0; at < 40; at++) {
      const contacts = [{ peer: `silent${at}`, addresses: ['nowhere'] }]
      trial.clock.after(500 * at, () => process.input({ type: 'discovered', contacts }))
    }

    trial.until(() => process.ready, { withinMs: 10_000 })
  })

  it('does not start a network of its own if it has never been in one', () => {
    const trial = new Trial()
    const sleeper = trial.join()
    sleeper.pause()

    const peer = trial.add({ disk: true })
    trial.run(30_000)

    expect(peer.process.ready).to.equal(false)
  })
})
