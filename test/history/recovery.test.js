// What a holder finds at a start must not cost more than the disk has lost.
import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { Archive, ascending, LATEST, MINUTE_MS, schemaWith } from './archive.js'
import { LoneLog } from './lone-log.js'

const KiB = 1024
const DAY = { age: '24h' }
const text = (bytes) => 'x'.repeat(bytes)

function loseRecords({ disk }, prefix) {
  for (const key of [...disk.values.keys()]) if (key.startsWith(prefix)) disk.values.delete(key)
}

function read(archive, replay) {
  const { ids, gaps } = archive.fetch('', replay)
  return { ids: ascending(ids), gaps: gaps.length }
}

describe('history: a start', () => {
  it('keeps the key cells of a domain whose schema is lost, until that is announced again', () => {
    const history = { bytes: '256KiB', latestBy: 'id' }
    const archive = new Archive(history, { peers: 1 })
    const [holder] = archive.full
    // Too many for two copies, so the home cell gives up its own.
    for (let round = 0; round < 16; round++) archive.publish(range(10).map(() => ({ text: text(KiB) })))
    archive.run(3 * MINUTE_MS)
    expect(archive.fetch().ids.length).to.be.below(100)
    archive.wait(archive.publisher.stop())

    loseRecords(holder.crash(), 'core/domain/')
    holder.start([])
    archive.run(5 * MINUTE_MS)
    archive.client({ schema: schemaWith({ history }) })

    expect(read(archive, LATEST)).to.eql({ ids: range(160), gaps: 0 })
  })

  for (const [what, before, after] of [
    ['raised its age', undefined, { age: '7d' }],
    ['brought it back from hiding', { version: 2 }, { age: '7d' }],
  ]) {
    it(`drops no history by a schema that is out of date, if a later one has ${what}`, () => {
      for (const at of [0, 1]) {
        const archive = new Archive({ age: '5m' }, { peers: 2 })
        for (let count = 0; count < 3; count++) archive.publish()
        if (before) archive.client({ schema: schemaWith(before) })
        archive.run(5000)
        const [away, other] = at === 0 ? archive.full : archive.full.toReversed()
        away.crash()
        archive.client({ schema: schemaWith({ version: 3, history: after }) })
        archive.run(6 * MINUTE_MS)

        away.start([other])
        archive.run(3 * MINUTE_MS)
        archive.wait(other.stop())

        expect(read(archive), `peer ${at}`).to.eql({ ids: range(3), gaps: 0 })
      }
    })
  }

  it('does not make history older, if the clock is far behind for one run', () => {
    const archive = new Archive(DAY, { peers: 1 })
    const [holder] = archive.full
    for (let count = 0; count < 3; count++) archive.publish()

    for (const skewMs of [-365 * 24 * 60 * MINUTE_MS, 0]) {
      Object.assign(holder.crash(), { skewMs }).start([])
      archive.run(5000)
    }

    expect(read(archive)).to.eql({ ids: range(3), gaps: 0 })
  })

  for (const lost of [[0], [1], [0, 1]]) {
    it(`keeps a file with a torn tail and the one that goes on from there, without summary ${lost.join(' and ')}`, () => {
      const events = range(8).map((n) => ({ n }))
      const restart = ({ disk }) => new LoneLog(DAY, disk, disk.listing())
      const first = new LoneLog(DAY)
      first.copy(...events.slice(0, 3))
      first.settle()
      first.copy(...events.slice(3, 6))
      const [torn, ...landed] = first.writes.flatMap(({ files }) => files)
      first.disk.writeNow({ records: [], files: [{ ...torn, bytes: new Uint8Array(torn.bytes.length) }, ...landed] })
      const second = restart(first)
      second.copy(...events.slice(3))
      second.settle()

      for (const at of lost) loseRecords(second, `core/file/${second.segment.files[at].name}`)

      const third = restart(second)
      expect([third.read(), third.segment.holes]).to.eql([range(8), []])
    })
  }

  it('keeps no more than maxLogBytes in memory, though it has to read all', () => {
    const archive = new Archive(DAY, { peers: 1, settings: { maxLogBytes: 256 * KiB } })
    const [holder] = archive.full
    for (let round = 0; round < 12; round++) {
      archive.publish([{ text: text(100 * KiB) }])
      holder.crash().start([])
    }
    loseRecords(holder.crash(), 'core/file/')
    const { disk } = holder
    const readNow = disk.readNow.bind(disk)
    let mostBytes = 0
    disk.readNow = (request) => {
      mostBytes = Math.max(mostBytes, holder.process.core.logs.usage.cached)
      return readNow(request)
    }

    holder.start([])
    archive.until(() => holder.process.ready)

    expect(mostBytes).to.be.within(100 * KiB, 256 * KiB)
    expect(read(archive)).to.eql({ ids: range(12), gaps: 0 })
  })
})
