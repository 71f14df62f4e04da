import { expect } from 'chai'
import { World } from './world/world.js'

/** Three peers whose cores only take notes. `a` and `b` each have a direct link to `relay`. */
function triangle() {
  const world = new World({ wire: 'direct' })
  const [a, b, relay] = ['a', 'b', 'relay'].map((name) => {
    const peer = world.add({ name, bootstrap: [], latencyMs: 50 })
    peer.inputs = []
    peer.process.core = { handle: (input) => peer.inputs.push({ ...input, atMs: world.nowMs }) && [] }
    return peer
  })
  /** Returns the new link's end, or why there is none. */
  const dial = (from, to, { through, address = to.address } = {}) => {
    const number = world.nextNumber()
    world.network.dial(from.process, { dial: number, peer: to.name, addresses: [address], relay: through?.name })
    world.run(6000)
    const { link, cause } = from.inputs.find((input) => input.dial === number)
    return cause ?? from.process.ends.get(link)
  }
  const heard = ({ other }) => other.process.peer.inputs.filter(({ link, messages }) => link === other.link && messages)
  const flows = (end) => {
    const before = heard(end).length
    end.transmit(['ping'])
    world.run(2000)
    return heard(end).length > before
  }
  return { world, network: world.network, a, b, relay, dial, heard, flows, legs: [dial(a, relay), dial(b, relay)] }
}

describe('the simulated network', () => {
  it('blocks new dials one way, and leaves the links that exist', () => {
    const { network, a, b, dial, flows } = triangle()
    const old = dial(a, b)

    network.block(a, b)
    expect(dial(a, b)).to.equal('unreachable')
    network.block(a, b, { refuses: true })
    expect(dial(a, b)).to.equal('refused')
    expect([old, dial(b, a)].map(flows)).to.eql([true, true])
  })

  it('silences the direct link of a pair that is cut, and not the relayed one', () => {
    const { world, network, a, b, relay, dial, heard, flows } = triangle()
    const [direct, relayed] = [dial(a, b), dial(a, b, { through: relay })]

    network.cut(a, b)
    expect([direct, relayed].map(flows)).to.eql([false, true])
    network.mend(a, b)
    world.run(1000)
    expect(heard(direct)).to.have.length(1)
  })

  it('names the relay at both ends, and takes the time of both legs', () => {
    const { world, a, b, relay, dial, heard, flows } = triangle()
    const end = dial(a, b, { through: relay })
    const sentAtMs = world.nowMs
    flows(end)

    for (const { inputs } of [a, b]) expect(inputs.findLast(({ type }) => type === 'linkUp').relay).to.equal('relay')
    expect(heard(end)[0].atMs - sentAtMs).to.be.within(200, 260)
  })

  for (const [what, strike] of Object.entries({
    'a leg is cut': ({ network, b, relay }) => network.cut(b, relay),
    'the relay is frozen': ({ relay }) => relay.pause(),
    'the relay loses power': ({ relay }) => relay.crash({ silent: true }),
  })) {
    it(`lets nothing through a relay when ${what}`, () => {
      const staged = triangle()
      const { a, b, relay, dial, flows } = staged
      const end = dial(a, b, { through: relay })

      strike(staged)
      expect([flows(end), end.open, dial(a, b, { through: relay })]).to.eql([false, true, 'unreachable'])
    })
  }

  for (const [what, strike] of Object.entries({
    'a peer closes its leg': ({ legs }) => legs[0].close(),
    'the relay closes a leg': ({ legs }) => legs[1].other.close(),
    'the relay crashes': ({ relay }) => relay.crash(),
  })) {
    it(`ends a relayed link when ${what}`, () => {
      const staged = triangle()
      const { a, b, relay, dial } = staged
      const end = dial(a, b, { through: relay })

      strike(staged)
      expect([dial(a, b, { through: relay }), end.open, end.other.open]).to.eql(['unreachable', false, false])
    })
  }

  it('reaches a peer that has moved only at its new address', () => {
    const { a, b, dial, flows } = triangle()
    const old = dial(a, b)

    b.move()
    expect([flows(old), dial(a, b, { address: 'b' }), flows(dial(a, b))]).to.eql([false, 'unreachable', true])
  })
})
