import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { Archive, DOMAIN, MINUTE_MS, schemaWith } from './archive.js'

const KiB = 1024
const infoOf = (archive, peer = archive.publisher) => archive.wait(peer.info(DOMAIN)).info
const cellsOf = (list) => list.map(({ cell }) => cell)

describe('info, simulated', () => {
  it('adds up all cells, counts no copy twice, and reads no file', () => {
    const archive = new Archive({ age: '1h', latestBy: ['id'] })
    const times = range(3).map((cell) => {
      const publisher = archive.publisherIn(cell)
      const { wallMs } = publisher.process
      archive.publish(
        range(10).map(() => ({ text: 'x'.repeat(KiB) })),
        publisher,
      )
      archive.run(MINUTE_MS)
      return wallMs
    })
    archive.run(2 * MINUTE_MS)
    const reads = []
    archive.tracer = { note() {}, input() {}, effect: (_peer, { type }) => type === 'read' && reads.push(type) }

    const info = infoOf(archive)
    expect(info).to.deep.include({
      schemaVersion: 1,
      events: 30,
      oldest: times[0],
      newest: times[2],
      lacking: [],
      unknown: [],
    })
    // Each event is also the latest value of its key.
    expect(info.bytes).to.be.within(60 * KiB, 90 * KiB)
    expect(reads).to.eql([])
  })

  it('leaves out events that are kept only for repairs', () => {
    const archive = new Archive({ age: '5s' }, { peers: 2 })
    archive.publish()
    expect(infoOf(archive).events).to.equal(1)
    archive.run(6000)
    expect(infoOf(archive)).to.include({ events: 0, bytes: 0, oldest: undefined })
  })

  it('names the home cells and key cells that lack a holder, until they have one', () => {
    const archive = new Archive({ age: '1h', latestBy: ['sensor'] }, { peers: 2 })
    const publisher = archive.publisherIn(3)
    archive.publish([{ sensor: 1 }], publisher)
    archive.full[1].crash()
    archive.run(5000)

    const { lacking } = infoOf(archive, publisher)
    expect(cellsOf(lacking)).to.eql(['home 3', 'key 7'])
    expect(lacking.map(({ holders }) => holders)).to.eql([1, 1])
    archive.join({ disk: true })
    archive.run(5000)
    expect(infoOf(archive, publisher).lacking).to.eql([])
  })

  it('does not count a peer that is still being given its copy', () => {
    const archive = new Archive({ age: '1h' }, { peers: 1 })
    for (const cell of range(8)) archive.publish([{}], archive.publisherIn(cell))
    archive.intercept = (message) => (message.type === 'copy' ? undefined : message)
    archive.join({ disk: true })
    archive.run(5000)

    const { lacking, unknown } = infoOf(archive)
    expect(new Set(cellsOf([...lacking, ...unknown])).size).to.equal(8)
    expect(cellsOf(lacking)).to.not.eql([])
  })

  it('says that a cell is unknown while all its holders are away', () => {
    const archive = new Archive({ age: '1h' })
    const publisher = archive.publisherIn(3)
    archive.publish([{}], publisher)
    for (const holder of archive.holdersOf(publisher)) holder.crash({ silent: true })
    archive.run(1.5 * MINUTE_MS)

    const { events, lacking, unknown } = infoOf(archive, archive.client())
    expect(events).to.equal(0)
    expect(lacking).to.deep.include({ cell: 'home 3', holders: 0 })
    expect(unknown).to.deep.include({ cell: 'home 3', reason: 'peers that may hold more have not come back' })
  })

  it('fails when no root answers, and when the peer stops', () => {
    const archive = new Archive({ age: '1h' }, { peers: 1 })
    archive.network.partition([archive.publisher])
    expect(() => infoOf(archive)).to.throw('no peer answered for the history of readings')
    const call = archive.publisher.info(DOMAIN, schemaWith({ version: 2 }))
    archive.publisher.stop()
    expect(() => archive.wait(call)).to.throw('stopped')
  })
})
