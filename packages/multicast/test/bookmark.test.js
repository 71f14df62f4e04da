import { expect } from 'chai'
import fc from 'fast-check'
import { bookmarkOf, isBookmark } from '../dist/delivery/bookmark.js'
import { Cursor } from '../dist/delivery/cursor.js'
import { Position } from '../dist/format/generated/siftcast.js'

const LENGTH = 2 ** 40
const epochAt = (rank) => (rank + 1).toString(16).padStart(8, '0').padEnd(24, 'e')
const positionOf = (cells) => ({ startedAtMs: 1_800_000_000_000, sinceMs: 0, latestPending: false, cells })

/** How much of each segment of a log has been read. */
const readings = fc
  .tuple(fc.nat(200), fc.array(fc.constantFrom(0, 5, LENGTH), { maxLength: 100, size: 'max' }))
  .map(([whole, rest]) => [...Array(whole).fill(LENGTH), ...rest])

function cellOf(read, number) {
  const cursors = read.map((length, rank) => {
    const open = length < LENGTH
    return { epoch: epochAt(rank), length, open, known: open ? LENGTH : undefined }
  })
  return { number, cursors }
}

describe('a bookmark', () => {
  it('stays within 3 KiB however many roots there were, skips nothing unread, and keeps an orderly place exactly', () => {
    const property = fc.property(fc.array(readings, { minLength: 8, maxLength: 8 }), (logs) => {
      const bookmark = bookmarkOf(positionOf(logs.map(cellOf)))
      expect(bookmark.length).to.be.at.most(3072)
      expect(isBookmark(bookmark)).to.be.true
      for (const kept of Position.decode(bookmark).cells) {
        const read = logs[kept.number]
        const heads = read.map((_, rank) => ({ epoch: epochAt(rank), length: LENGTH, open: false }))
        const cursor = Cursor.resume(kept)
        cursor.learn(heads, 0)
        const resumesAt = heads.map(({ epoch }) => cursor.find(epoch)?.position ?? LENGTH)
        const firstUnread = read.findIndex((length) => length < LENGTH)
        const exactTo = firstUnread === -1 ? read.length : firstUnread + 8
        expect(resumesAt.slice(0, exactTo)).to.eql(read.slice(0, exactTo))
        expect(resumesAt.every((position, rank) => position <= read[rank])).to.be.true
      }
    })
    fc.assert(property, { seed: 1, numRuns: 50 })
  })

  it('is told from bytes that a root would take for a breach of the protocol', () => {
    const mark = { epoch: epochAt(0), length: 1, open: true }
    const unsound = [
      { number: 264, cursors: [] },
      { ...cellOf(Array(5).fill(0), 0), number: 8 },
      { number: 0, cursors: [], floor: 'x' },
      { number: 0, cursors: [{ ...mark, epoch: 'x' }] },
      { number: 0, cursors: [{ ...mark, length: 2 ** 52, known: 2 ** 52 }] },
      { number: 0, cursors: [mark, mark] },
      cellOf(Array(65).fill(0), 0),
    ]
    const encode = (cell) => Position.encode({ ...positionOf([cell]), seen: [] })
    expect(isBookmark(encode({ number: 0, cursors: [mark] }))).to.be.true
    for (const bytes of [...unsound.map(encode), new Uint8Array(), Uint8Array.of(255)])
      expect(isBookmark(bytes)).to.be.false
  })
})
