import { createCache } from '@siftcast/schema'
import { expect } from 'chai'
import { idOf, Resends } from '../dist/log/resends.js'

const BATCH = { source: 'run', length: 1, header: { first: 0, timeMs: 0 } }
const POSITION = 4

/** One batch, which comes into memory in each of `epochs` in turn. */
function twinsIn(epochs) {
  const resends = new Resends({}, createCache(8), 1)
  const segments = Object.fromEntries([...epochs].map((epoch) => [epoch, { epoch, tail: { from: 0 } }]))
  for (const epoch of epochs) resends.noteRecent(segments[epoch], { position: POSITION, appendedMs: 0 }, BATCH)
  const resent = () => [...epochs].sort().filter((epoch) => resends.wasResent(segments[epoch], POSITION))
  return { resends, segments, resent }
}

describe('the resends of a log', () => {
  for (const epochs of ['abc', 'acb', 'bac', 'bca', 'cab', 'cba']) {
    it(`count all twins but the latest as resent, when their epochs come as ${epochs}`, () => {
      expect(twinsIn(epochs).resent()).to.eql(['a', 'b'])
    })
  }

  it('keep nothing of a twin that has left memory', () => {
    const { resends, segments, resent } = twinsIn('abc')
    resends.forgetRecent(idOf(BATCH), segments.a, POSITION)
    expect(resent()).to.eql(['b'])
  })

  it('keep nothing of one that left before a later twin came', () => {
    const { resends, segments, resent } = twinsIn('ba')
    segments.b.tail.from = POSITION + 1
    resends.forgetRecent(idOf(BATCH), segments.b, POSITION)
    resends.noteRecent({ epoch: 'c' }, { position: POSITION, appendedMs: 0 }, BATCH)
    expect(resent()).to.eql(['a'])
  })
})
