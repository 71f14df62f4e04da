import { expect } from 'chai'
import { World } from '../world/world.js'

/** Makes the call on one new domain after another, and gives the first failure, which must come within seconds. */
function firstFailure(world, peer, call) {
  for (let domain = 0; domain < 200; domain++) {
    world.wait(peer.open(`d${domain}`))
    const made = call(`d${domain}`)
    world.until(() => made.done, { withinMs: 3000 })
    if (made.failure !== undefined) return made.failure
  }
}

function network(...settingsOfFullPeers) {
  const world = new World({ wire: 'direct' })
  for (const settings of settingsOfFullPeers) world.join({ settings })
  return { world, peer: world.join({ light: true }) }
}

describe('simulated: a bound that is reached fails the call at once, and is named', () => {
  for (const [name, settings] of [
    ['maxChildrenPerPeer', [{ maxChildrenPerPeer: 50 }]],
    ['maxChildren', [{ maxChildren: 50 }]],
    ['maxTrees', [{ maxTrees: 50 }]],
    ['maxTrees', [{}, { maxTrees: 20 }]],
  ]) {
    it(`subscribe: ${name} at ${settings.length === 1 ? 'the gateway' : 'a peer beyond the gateway'}`, () => {
      const { world, peer } = network(...settings)
      const failure = firstFailure(world, peer, (domain) => peer.subscribe(domain))
      expect(failure.kind).to.equal('refused')
      expect(failure.message).to.include(`(${name})`)
    })
  }

  it('publish: maxLogs at the root', () => {
    const { world, peer } = network({ maxLogs: 16 })
    expect(firstFailure(world, peer, (domain) => peer.publish(domain, [{}])).message).to.include('(maxLogs)')
  })

  it('publish: maxLogs at the only possible holder', () => {
    const { world, peer } = network({}, { maxLogs: 0 })
    const messages = Array.from({ length: 16 }, (_, domain) => {
      world.wait(peer.open(`d${domain}`))
      const call = peer.publish(`d${domain}`, [{}])
      world.until(() => call.done, { withinMs: 3000 })
      return call.failure?.message
    })
    for (const message of messages) expect(message).to.match(/^p1 .*\(maxLogs\)/)
  })

  it('lets a subscription in again once there is room', () => {
    const { world, peer } = network({ maxChildrenPerPeer: 50 })
    const made = []
    firstFailure(world, peer, (domain) => made[made.push(peer.subscribe(domain)) - 1])
    made[0].close()
    world.wait(peer.subscribe(made.at(-1).domain))
    expect(peer.status().subscriptions).to.have.length(made.length - 1)
  })
})
