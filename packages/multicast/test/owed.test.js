import { expect } from 'chai'
import { trimIsGap } from '../dist/delivery/owed.js'

const LIVE = { ageMs: 1000, elapsedMs: 1000, startedMs: 50, latestOnly: false, sinceMs: undefined }
const FETCH = { ...LIVE, ageMs: 0, sinceMs: 0 }
const MARK = { position: 5, liveFrom: Infinity, liveSinceMs: 0, trimSeenTo: 0 }
const OLD_TRIM = { to: 10, ageMs: 60_000, quietMs: 30_000 }

describe('a trim past a reader is', () => {
  // prettier-ignore
  for (const [isGap, when, terms, mark, trim, isUnderWay = true] of [
    [true, 'it took an entry that came after the subscription', LIVE, {}, { ageMs: 999 }],
    [false, 'all that it took is older than the subscription', LIVE, {}, { ageMs: 1000 }],
    [false, 'it is older than a newcomer, though past where the reader began', LIVE, { liveFrom: 5 }, {}],
    [true, 'it is past where the reader began, and its ages come from a disk', LIVE, { liveFrom: 5 }, { restoredAgeMs: 1 }],
    [true, 'it is past where the reader began with this subscription', LIVE, { liveFrom: 5, liveSinceMs: 50 }, {}],
    [false, 'it is older than a newcomer, and so is the restart of its holder', LIVE, { liveFrom: 5 }, { restoredAgeMs: 1000 }],
    [false, 'it ends before the reader began, whatever the disk says', LIVE, { liveFrom: 10 }, { restoredAgeMs: 1 }],
    [false, 'a replay meets it at its start', FETCH, { position: 0 }, {}, false],
    [true, 'it has overtaken a replay', FETCH, {}, {}],
    [false, 'a replay has seen it before, and nothing left since', FETCH, { trimSeenTo: 10 }, {}],
    [true, 'a replay has seen it before, and latest values left since', FETCH, { trimSeenTo: 10 }, { quietMs: 999 }],
    [true, 'a replay has seen it before, and the root cannot tell', FETCH, { trimSeenTo: 10 }, { quietMs: undefined }],
  ]) {
    it(`${isGap ? 'a' : 'no'} gap if ${when}`, () => {
      expect(trimIsGap(terms, { ...MARK, ...mark }, { ...OLD_TRIM, ...trim }, isUnderWay)).to.equal(isGap)
    })
  }
})
