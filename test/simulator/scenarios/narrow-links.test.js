import { homeCellOf } from '@siftcast/schema'
import { expect } from 'chai'
import { cellAt } from '../../../packages/multicast/dist/model/cell.js'
import { World } from '../world/world.js'

const NARROW = { bytesPerMs: 1000, latencyMs: 80 }
const BATCH = new Uint8Array(250_000)

/** Every peer has both domains open. Only the links of the peer named `narrow` are narrow. */
function stageWith(narrow, names) {
  const world = new World()
  const peers = names.map((name) => world.join({ name, light: !name.startsWith('full'), latencyMs: 1 }))
  for (const domain of ['bulk', 'quiet']) for (const peer of peers) world.wait(peer.open(domain))
  Object.assign(world.peers.get(narrow), NARROW)
  return { world, ...Object.fromEntries(world.peers) }
}

/** Publishes `batches` to one domain, and then an event every 200 ms to the other. Gives the worst delay of those. */
function worstDelayMs(world, publisher, subscriber, batches) {
  const [bulk, quiet] = ['bulk', 'quiet'].map((domain) => world.wait(subscriber.subscribe(domain)))
  const delaysMs = []
  world.on('event', (subscription, { data }) => subscription === quiet && delaysMs.push(world.nowMs - data.sentMs))
  const ids = Array.from({ length: batches }, (_, id) => id)
  for (const id of ids) publisher.publish('bulk', [{ id }], BATCH)
  for (let count = 0; count < 40; count++) {
    publisher.publish('quiet', [{ sentMs: world.nowMs }])
    world.run(200)
  }
  world.until(() => bulk.events.length >= batches && quiet.events.length >= 40)
  expect(bulk.ids).to.eql(ids)
  return Math.max(...delaysMs)
}

describe('simulated: a narrow link that one domain fills', () => {
  it("carries another domain's events up from a publisher within a second", () => {
    const { world, publisher, subscriber } = stageWith('publisher', ['full', 'publisher', 'subscriber'])
    expect(worstDelayMs(world, publisher, subscriber, 16)).to.be.below(1000)
  })

  it('carries them down to a subscriber within a second, also while it is congested', () => {
    const { world, full, subscriber } = stageWith('subscriber', ['full', 'subscriber'])
    expect(worstDelayMs(world, full, subscriber, 48)).to.be.below(1000)
  })

  it('carries them to a holder within a second', () => {
    const { world, full } = stageWith('fuller', ['full', 'fuller'])
    const { overlay, context } = full.process.core
    const isRootedHere = (name) =>
      ['bulk', 'quiet'].every(
        (domain) => overlay.route(context.keyOf(cellAt(domain, 'home', homeCellOf(name)))) === 'root',
      )
    const name = Array.from({ length: 64 }, (_, number) => `publisher${number}`).find(isRootedHere)
    const publisher = world.join({ name, light: true, latencyMs: 1, bootstrap: [full] })
    publisher.bytesPerMs = full.bytesPerMs = 1e6

    expect(worstDelayMs(world, publisher, full, 32)).to.be.below(1000)
  })
})
