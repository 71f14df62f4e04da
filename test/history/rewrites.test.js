import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { Archive, MINUTE_MS } from './archive.js'
import { LoneLog } from './lone-log.js'

const BY_KEY = { latestBy: 'key' }

const valuesOf = (numbers) => numbers.map((n) => ({ n, key: n }))

describe('history: rewrites', () => {
  it('keep the original after a crash that tore its copy, before either had a summary', () => {
    const lone = new LoneLog(BY_KEY)
    lone.copy(...valuesOf(range(3)))
    lone.clean()
    lone.step()
    lone.sync()
    expect(lone.segment.safeLength).to.equal(3)
    const files = lone.writes.flatMap((write) => write.files)
    lone.disk.writeNow({ records: [], files: files.slice(0, -1) })

    // A folder lists its files by their names, which are random.
    expect(new LoneLog(BY_KEY, lone.disk, lone.disk.listing().reverse()).read()).to.eql(range(3))
  })

  it('leave no copy that a start would take for the whole of a segment which was given away', () => {
    const lone = new LoneLog(BY_KEY)
    for (const value of valuesOf(range(2))) {
      lone.copy(value)
      lone.log.archive.expire(lone.segment, lone.segment.files.at(-1))
      lone.settle()
    }
    lone.clean(lone.segment.files.slice(0, 1))
    lone.step()
    lone.log.dropSegment(lone.segment)
    lone.step()
    for (const write of lone.writes) lone.disk.writeNow(write)

    expect(new LoneLog(BY_KEY, lone.disk, lone.disk.listing()).log.segments).to.eql([])
  })

  it('fill a hole at the end while more entries come', () => {
    const lone = new LoneLog({ age: '1h' })
    lone.copy({ n: 0 })
    lone.copyHole()
    lone.settle()

    lone.mend(lone.span(1, [{ n: 1 }]))
    lone.step()
    lone.copy({ n: 2 })
    lone.settle()

    expect(lone.read()).to.eql(range(3))
  })

  it('do not join two files around a hole that has been filled meanwhile', () => {
    const lone = new LoneLog(BY_KEY)
    lone.copy(...valuesOf([0]))
    lone.copyHole()
    lone.log.archive.expire(lone.segment, lone.segment.files[0])
    lone.copy(...valuesOf([2]))
    lone.settle()

    lone.clean()
    lone.mend(lone.span(1, valuesOf([1])))
    lone.settle()

    expect(lone.read()).to.eql(range(3))
  })

  for (const history of [{ age: '1h' }, { age: '1h', ...BY_KEY }]) {
    it(`that are waiting take nothing from a history that has become ${JSON.stringify(history)}`, () => {
      const lone = new LoneLog(BY_KEY)
      lone.copy({ n: 0, key: 0 }, { n: 1, key: 0 })
      lone.settle()
      lone.setTime(3 * MINUTE_MS)
      lone.expire()

      lone.announce(history)
      lone.settle()

      expect(lone.read()).to.eql([0, 1])
    })
  }

  it('do not go by the former latestBy while the log rests between two indexings', () => {
    const lone = new LoneLog({ latestBy: 'first' })
    lone.copy({ n: 0, key: 0, second: 0 }, { n: 1, key: 1, second: 0 })
    lone.settle()
    lone.setTime(3 * MINUTE_MS)
    for (const latestBy of ['second', 'key']) {
      lone.announce({ latestBy })
      lone.settle()
    }

    lone.expire()
    lone.settle()

    expect(lone.read()).to.eql([0, 1])
  })

  it('are not awaited by a log with no history, whose holes count as trimmed', () => {
    const lone = new LoneLog({ age: '1h' })
    lone.copy({ n: 0 })
    lone.copyHole()

    lone.announce(undefined)
    expect([lone.segment.holes, lone.segment.trimmedTo]).to.eql([[], 2])
    lone.copyHole()
    expect([lone.segment.holes, lone.segment.trimmedTo]).to.eql([[], 3])
  })

  it('come to an end, though small files are too far apart in time to be joined', () => {
    const archive = new Archive({ bytes: '256KiB', age: '1h', ...BY_KEY }, { peers: 1 })
    const [{ disk }] = archive.full
    for (const key of ['a', 'b']) {
      archive.publish([{ key }])
      archive.run(5 * MINUTE_MS)
    }
    for (let count = 0; count < 40; count++) archive.publish([{ key: 'c', text: 'x'.repeat(8000) }])
    archive.run(20_000)
    const files = disk.listing()

    archive.run(10_000)

    expect(disk.listing()).to.eql(files)
  })

  it('say once that the disk cannot be read, and go on when it can', () => {
    const archive = new Archive(BY_KEY, { peers: 1 })
    const [{ disk, process }] = archive.full
    archive.publish([{ key: 0 }, { key: 0 }])
    disk.unreadable = true
    archive.run(3 * MINUTE_MS)
    disk.unreadable = false
    archive.run(5000)

    expect(process.warnings.map(({ message }) => message).join('\n')).to.match(/^[^\n]*too many open files$/)
    expect(archive.fetch().ids).to.eql([1])
  })
})
