import { loadSchema } from '@siftcast/schema'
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

  for (const name of ['maxLogs', 'maxSessionHeads']) {
    it(`publish: ${name} at the only possible holder`, () => {
      const { world, peer } = network({}, { [name]: 0 })
      const isRootedAtFirst = (domain) =>
        world.peers
          .get('p0')
          .status()
          .logs.some((log) => log.domain === domain && log.root)
      const calls = Array.from({ length: 16 }, (_, at) => {
        world.wait(peer.open(`d${at}`))
        return peer.publish(`d${at}`, [{}])
      })
      world.until(() => calls.every(({ done }) => done), { withinMs: 3000 })
      const messages = calls.filter(({ domain }) => isRootedAtFirst(domain)).map(({ failure }) => failure?.message)
      expect(messages).to.not.be.empty
      for (const message of messages) expect(message).to.match(new RegExp(`^p1 .*\\(${name}\\)`))
    })
  }

  it('subscribe to the latest values: maxChildrenPerPeer', () => {
    const { world, peer } = network({ maxChildrenPerPeer: 5 })
    world.wait(peer.open('d', loadSchema('{ name: d, history: { latestBy: [id] } }')))
    expect(() => world.wait(peer.subscribe('d', '', { replay: { type: 'latest' } }))).to.throw('(maxChildrenPerPeer)')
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
