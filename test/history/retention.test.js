import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { HOME_CELLS } from '@siftcast/schema'
import { expect } from 'chai'
import { Random } from '../simulator/world/random.js'
import { ROOT } from '../support/cli.js'
import { range } from '../support/testnet.js'
import { Archive, ascending, LATEST, MINUTE_MS, storedBytes } from './archive.js'

const KiB = 1024
const heldBytes = (peer) => peer.status().logs.reduce((sum, { bytes }) => sum + bytes, 0)

describe('history: retention', () => {
  it('drops events at their age, which a restart and a new holder do not reset', () => {
    const archive = new Archive({ age: '4m' }, { peers: 2 })
    archive.publish([{ text: 'x'.repeat(10 * KiB) }])
    archive.run(2 * MINUTE_MS)
    archive.publish()
    for (const peer of archive.full) peer.crash()
    archive.run(MINUTE_MS)
    for (const peer of archive.full) peer.start([])
    const successor = archive.join({ disk: true })
    for (const peer of archive.full) archive.wait(peer.stop())
    expect(archive.fetch().ids).to.eql([0, 1])
    expect(storedBytes(successor)).to.be.above(10 * KiB)

    archive.run(1.5 * MINUTE_MS)
    expect(archive.fetch().ids).to.eql([1])
    expect(storedBytes(successor)).to.be.below(2 * KiB)
  })

  it('hides events past an age that is shorter than the recovery window', () => {
    const archive = new Archive({ age: '5s' }, { peers: 2 })
    archive.publish()
    archive.run(6000)
    archive.publish()

    const fetch = archive.fetch()
    expect([fetch.ids, fetch.gaps]).to.eql([[1], []])
  })

  it('keeps the newest events of all cells within bytes, under ten times as much', () => {
    const archive = new Archive({ bytes: '128KiB' }, { peers: 2 })
    const publishers = range(HOME_CELLS).map((cell) => archive.publisherIn(cell))
    for (let count = 0; count < 320; count++) {
      archive.publish([{ text: 'x'.repeat(4 * KiB) }], publishers[count % HOME_CELLS])
      for (const peer of archive.full) expect(Math.max(heldBytes(peer), storedBytes(peer))).to.be.at.most(128 * KiB)
    }

    const { ids, gaps } = archive.fetch()
    expect(ids.length).to.be.within(24, 32)
    expect([ascending(ids), gaps]).to.eql([range(ids.length, 320 - ids.length), []])
  })

  it('keeps the latest event per value past its age and through a restart, and frees the rest', () => {
    const archive = new Archive({ age: '3m', latestBy: ['site', 'sensor'] }, { peers: 2 })
    const text = 'x'.repeat(KiB)
    for (let round = 0; round < 10; round++) archive.publish(range(4).map((sensor) => ({ site: 'a', sensor, text })))
    archive.publish([{ site: 'b', sensor: 0 }, { site: 'b' }])
    expect(archive.fetch().ids).to.eql(range(42))
    archive.run(4 * MINUTE_MS)
    for (const peer of archive.full) peer.crash().start([])

    expect(archive.fetch().ids).to.eql(range(5, 36))
    archive.publish(range(3).map((sensor) => ({ site: 'a', sensor })))
    // For a minute after a start, it waits for a schema that keeps more.
    archive.run(MINUTE_MS + 5000)
    expect(archive.fetch('', LATEST).ids).to.eql([39, 40, 42, 43, 44])
    // Each value is in its home log and in its key cell.
    for (const peer of archive.full) expect(storedBytes(peer)).to.be.below(2 * 4 * KiB)
  })

  it('gives up superseded events before any latest value, under random updates', () => {
    const archive = new Archive({ bytes: '96KiB', latestBy: 'sensor' }, { peers: 2 })
    const random = new Random('updates')
    const newest = new Map()
    for (let round = 0; round < 150; round++) {
      // A few sensors report all the time, and the rest seldom.
      const readings = range(30).map(() => ({
        sensor: random.integer(0, random.chance(0.9) ? 5 : 60),
        text: 'x'.repeat(200),
      }))
      readings.forEach(({ sensor }, at) => newest.set(sensor, archive.published + at))
      archive.publish(readings)
      for (const peer of archive.full) expect(heldBytes(peer)).to.be.at.most(96 * KiB)
    }

    const fetch = archive.fetch('', LATEST)
    expect([fetch.ids, fetch.gaps]).to.eql([ascending([...newest.values()]), []])
  })

  it('loses no latest value to updates that come faster than a slow disk can rewrite', () => {
    const archive = new Archive({ bytes: '640KiB', age: '1d', latestBy: 'sensor' }, { peers: 1 })
    archive.full[0].disk.latencyMs = 200
    const random = new Random('updates')
    const newest = new Map()
    const unanswered = []
    for (let round = 0; round < 70; round++) {
      const readings = range(20).map(() => ({ sensor: random.integer(0, 249), text: 'x'.repeat(1000) }))
      readings.forEach(({ sensor }, at) => newest.set(sensor, archive.published + at))
      if (unanswered.push(archive.send(readings)) > 4) archive.wait(unanswered.shift())
    }
    for (const sent of unanswered) archive.wait(sent)

    const fetch = archive.fetch('', LATEST)
    expect([fetch.ids, fetch.gaps]).to.eql([ascending([...newest.values()]), []])
  })

  it('gives up the oldest latest values when they alone pass the bound', () => {
    const archive = new Archive({ bytes: '64KiB', latestBy: 'id' }, { peers: 2 })
    for (let round = 0; round < 50; round++) archive.publish(range(20).map(() => ({})))

    const { ids } = archive.fetch('', LATEST)
    expect(ids.length).to.be.within(100, 900)
    // The key cells give up a file each in turn, so the edge may be a batch wide on either side.
    expect(ids.slice(20)).to.eql(range(ids.length - 20, 1020 - ids.length))
    expect(ids[0]).to.be.at.least(980 - ids.length)
  })

  it('keeps a real disk and real memory within bytes, and a long fetch in flat memory', async () => {
    const run = promisify(execFile)(process.execPath, ['scripts/long-history.js', '60000', '8'], { cwd: ROOT })
    const { stdout, stderr } = await run.catch((failure) => failure)
    expect(stdout.match(/^ok /gm), stdout + stderr).to.have.length(9)
  }).timeout(3 * MINUTE_MS)
})
