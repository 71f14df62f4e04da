import { expect } from 'chai'
import { replayCommand, runSeed } from './seeds/run.js'

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1)

function expectSound(seeds, options) {
  const sums = { deliveries: 0, repairs: 0, rootChanges: 0, catchUps: 0, cellSplits: 0, cellMerges: 0, gapsReported: 0 }
  for (const seed of seeds) {
    const { breaches, totals } = runSeed(seed, options)
    expect(breaches, replayCommand(seed, options)).to.eql([])
    for (const name of Object.keys(sums)) sums[name] += totals[name]
  }
  return sums
}

describe('simulated: seeded faults', function () {
  // Seconds of work, which a busy machine can stretch many times over.
  this.timeout(300_000)

  it('keeps every promise within the conditions for repair', () => {
    const { gapsReported, ...work } = expectSound(upTo(30), {})
    expect(gapsReported).to.equal(0)
    for (const [name, count] of Object.entries(work)) expect(count, name).to.be.above(30)
  })

  const RARE_RACES = {
    2462: 'counts a peer whose firewall refuses it as a holder, while a relay is found',
    2732: 'has a fetch wait for peers that refused it, once a neighbour says that they live',
    3739: 'has a replay wait for the one neighbour that relayed to all the others',
    2400: 'stores no resend twice after a restart from a damaged disk',
    12410: 'refuses a batch that a holder with a newer list of publishers has left out',
  }
  for (const [seed, behaviour] of Object.entries(RARE_RACES))
    it(
      behaviour,
      () =>
        void expectSound([Number(seed)], { views: false, work: false, capacities: false, splits: false, audit: false }),
    )

  it('counts the peers that a neighbour has just told of before it acknowledges', () =>
    void expectSound([4321], { work: false, splits: false, audit: false }))

  it('gives up on a missing segment in a feed that has split off and cannot join', () => {
    expectSound([198], { beyond: true, work: false, splits: false, audit: false })
  })

  it('keeps the link to a crowded peer that is the only relay', () => void expectSound([300], {}))

  it('reads what came before the first split first, though a slow clock has put a later segment ahead', () =>
    void expectSound([29], { beyond: true }))

  it('lets a root that has lost its log hear from the shards before it takes their publishers back', () =>
    void expectSound([53], { beyond: true }))

  it('lets no audited event overtake one that came while the subscription was on its way', () =>
    void expectSound([37], { beyond: true }))

  it("blames no one for a frozen root's late entries that a total order has had as resends", () =>
    void expectSound([42], { beyond: true }))

  it('loses nothing in silence beyond those conditions', () => {
    expect(expectSound(upTo(12), { beyond: true }).gapsReported).to.be.above(0)
  })

  it('replays a seed exactly', () => {
    const traceOf = (seed) => {
      const lines = []
      runSeed(seed, { peers: 4, trace: (line) => lines.push(line) })
      return lines.join('\n')
    }
    expect(traceOf(1) === traceOf(1)).to.equal(true)
    expect(traceOf(1) === traceOf(2)).to.equal(false)
  })
})
