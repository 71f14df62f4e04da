import { homeCellOf } from '@siftcast/schema'
import { expect } from 'chai'
import fc from 'fast-check'
import { SeenEvents } from '../dist/delivery/seen-events.js'

const ids = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(400)), { maxLength: 300, size: 'max' })

describe("a subscription's seen events", () => {
  const verdictsOf = (list, capacityWords) => {
    const [seen, had] = [new SeenEvents(capacityWords), new Set()]
    return list.map(([run, sequence]) => {
      const truth = had.has(`${run}/${sequence}`) ? 'repeat' : 'new'
      had.add(`${run}/${sequence}`)
      return { truth, verdict: seen.add(run, sequence, 1000) }
    })
  }

  it('tell new events from repeats in any order', () => {
    const property = fc.property(ids, (list) => verdictsOf(list, 1024).every(({ truth, verdict }) => truth === verdict))
    fc.assert(property, { seed: 1 })
  })

  it('know every event of a long unbroken row, also once it has been saved and loaded', () => {
    const sequences = Array.from({ length: 1000 }, (_, at) => at)
    const had = (sequence) => sequence >= 45 && sequence < 950 && sequence !== 500
    const [seen, loaded] = [new SeenEvents(1024), new SeenEvents(1024)]
    for (const sequence of sequences.filter(had)) seen.add('a', sequence, 1000)
    loaded.load(seen.save())
    for (const each of [seen, loaded]) {
      expect(sequences.filter((sequence) => each.add('a', sequence, 1000) === 'repeat')).to.eql(sequences.filter(had))
    }
  })

  it('say that they cannot tell, rather than guess, once they have had to forget', () => {
    const verdicts = fc.sample(ids, { seed: 1, numRuns: 100 }).flatMap((list) => verdictsOf(list, 8))
    expect(verdicts.filter(({ truth, verdict }) => verdict !== truth && verdict !== 'unknown')).to.be.empty
    expect(verdicts.filter(({ verdict }) => verdict === 'unknown')).not.to.be.empty
  })

  it('take a replay of countless short runs, though one home cell is read long after another', () => {
    const [early, late] = ['p', 'q', 'r', 's']
      .sort((a, b) => homeCellOf(a) - homeCellOf(b))
      .filter((_, at) => at % 3 === 0)
    expect(homeCellOf(early)).not.to.equal(homeCellOf(late))
    const seen = new SeenEvents(64)
    const verdicts = new Set()
    for (const publisher of [early, late]) {
      for (let run = 0; run < 20_000; run++) verdicts.add(seen.add(`${publisher}/${run}`, 0, run))
    }
    expect([...verdicts]).to.deep.equal(['new'])
    expect(seen.add(`${early}/0`, 0, 0)).to.equal('unknown')
  })
})
