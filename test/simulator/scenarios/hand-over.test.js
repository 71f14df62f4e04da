import { expect } from 'chai'
import { Archive, DOMAIN } from '../../history/archive.js'

describe('simulated: a hand-over', () => {
  /** Stops the only holder of 8 MB of history, and gives how long that took and what it warned of. */
  function handOver(prepare) {
    const archive = new Archive({ age: '1d' }, { peers: 2, replicas: 1 })
    for (let id = 0; id < 80; id++) archive.wait(archive.publisher.publish(DOMAIN, [{ id }], new Uint8Array(100_000)))
    const [root] = archive.holdersOf()
    prepare(root, archive)
    const startedMs = archive.nowMs
    archive.wait(root.stop(), { withinMs: 61_000 })
    const warnings = root.process.warnings.map(({ kind, message }) => `${kind}: ${message}`)
    return { archive, tookMs: archive.nowMs - startedMs, warnings }
  }

  it('that takes most of a minute ends with nothing lost, and no warning', () => {
    const { archive, tookMs, warnings } = handOver((root) => (root.bytesPerMs = 200))
    expect(tookMs).to.be.above(30_000)
    expect(warnings).to.eql([])
    expect(archive.fetch('').ids).to.have.length(80)
  })

  it('that a minute is not enough for is warned of', () => {
    const { warnings } = handOver((root) => (root.bytesPerMs = 110))
    expect(warnings.join()).to.match(/^handOver: the hand-over took over 1m, so the events in 1 of/)
  })

  it('to a peer that has frozen is warned of', () => {
    const { warnings } = handOver((root, { full }) => full.find((peer) => peer !== root).pause())
    expect(warnings.join()).to.match(/^handOver: the hand-over stalled for 3s/)
  })
})
