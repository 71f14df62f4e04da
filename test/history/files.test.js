import { expect } from 'chai'
import { Random } from '../simulator/world/random.js'
import { range } from '../support/testnet.js'
import { Archive, ascending, DOMAIN, LATEST, MINUTE_MS, schemaWith, storedBytes } from './archive.js'

const KiB = 1024
const text = (bytes) => 'x'.repeat(bytes)
const DAY = { age: '24h' }
const SEEDS = Number(process.env.SIFTCAST_SEEDS ?? 6)

function soleHolder(history, options) {
  const archive = new Archive(history, { peers: 1, ...options })
  const [holder] = archive.full
  const restart = (how) => {
    holder.crash(how).start([])
    archive.until(() => holder.process.ready)
  }
  return { archive, holder, restart }
}

/** Counts the bytes that a peer reads from its disk from now on. */
function meter({ disk }) {
  const read = { bytes: 0 }
  const readNow = disk.readNow.bind(disk)
  disk.readNow = (request) => ((read.bytes += request.length), readNow(request))
  return read
}

describe('history: files', () => {
  it('reads only the last block at a start, however long the history', () => {
    const { archive, holder, restart } = soleHolder(DAY)
    for (let count = 0; count < 200; count++) archive.publish([{ text: text(64 * KiB) }])
    archive.run(100)
    const read = meter(holder)

    restart()
    archive.run(5000)

    expect(read.bytes).to.be.within(64 * KiB, 700 * KiB)
    expect(archive.fetch().ids).to.eql(range(200))
  })

  it('keeps no more than a share of maxLogBytes in memory, and serves the rest from its disk', () => {
    const { archive, holder } = soleHolder(DAY, { settings: { maxLogBytes: 1024 * KiB } })
    for (let count = 0; count < 64; count++) archive.publish([{ text: text(64 * KiB) }])
    const read = meter(holder)

    const { ids, gaps } = archive.fetch()

    expect([ids, gaps]).to.eql([range(64), []])
    expect(read.bytes).to.be.at.least(60 * 64 * KiB)
  })

  it('opens all from the files alone, when every small record is lost', () => {
    const { archive, holder } = soleHolder({ latestBy: 'sensor', age: '3m' })
    for (let round = 0; round < 8; round++) archive.publish([{ sensor: round % 4, text: text(100 * KiB) }])
    archive.run(5 * MINUTE_MS)
    archive.publish([{ sensor: 0 }])
    holder.crash().disk.values.clear()

    holder.start([])
    archive.run(30_000)

    expect(archive.fetch('', LATEST).ids).to.eql([5, 6, 7, 8])
    expect(archive.fetch().ids).to.eql([5, 6, 7, 8])
  })

  it('loses only the record in which a bit has flipped, wherever that is', () => {
    const random = new Random('bits')
    for (let round = 0; round < 4 * SEEDS; round++) {
      const { archive, holder, restart } = soleHolder(DAY, { seed: round })
      for (let count = 0; count < 12; count++) archive.publish([{ text: text(round % 2 === 0 ? 10 : 60 * KiB) }])
      archive.run(100)
      if (round % 4 < 2) restart()
      const [{ bytes }] = holder.crash().disk.files.values()
      bytes[random.integer(0, bytes.length - 1)] ^= 1 << random.integer(0, 7)
      holder.start([])

      const { ids, gaps } = archive.fetch()

      // The file's first record holds no event.
      expect(ids.length, `round ${round}`).to.equal(gaps.length === 0 ? 12 : 11)
    }
  })

  it('keeps what a lowered bound allows of files that were made under a far greater one', () => {
    const { archive, holder } = soleHolder(DAY)
    for (let count = 0; count < 100; count++) archive.publish([{ text: text(8 * KiB) }])

    archive.client({ schema: schemaWith({ version: 2, history: { bytes: '256KiB' } }) })
    archive.run(3000)

    const { ids } = archive.fetch()
    expect(ids.length).to.be.within(26, 32)
    expect(ids).to.eql(range(ids.length, 100 - ids.length))
    expect(storedBytes(holder)).to.be.at.most(256 * KiB)
  })

  it('removes nothing to fill key cells, until new events press on the bound', () => {
    const { archive, holder } = soleHolder({ bytes: '256KiB' })
    for (let round = 0; round < 20; round++) archive.publish(range(20).map(() => ({ text: text(400) })))
    const hasKeyCells = () => holder.status().logs.some(({ index, entries }) => index !== 'home' && entries > 0)

    archive.client({ schema: schemaWith({ version: 2, history: { bytes: '256KiB', age: '24h', latestBy: 'id' } }) })
    archive.run(10_000)
    expect([archive.fetch().ids, archive.fetch('', LATEST).ids, hasKeyCells()]).to.eql([range(400), range(400), false])

    for (let round = 0; round < 10; round++) archive.publish([{ id: 0, text: text(8 * KiB) }])
    archive.run(10_000)
    expect(archive.fetch().ids.length).to.be.below(400)
  })

  for (const [history, ttlMs, gaps] of [
    [undefined, MINUTE_MS, 0],
    [undefined, 60 * MINUTE_MS, 1],
    [{ age: '3m' }, MINUTE_MS, 0],
    [{ age: '3m' }, 60 * MINUTE_MS, 1],
  ]) {
    it(`gives ${gaps} gaps for an event that leaves unread with a ttl of ${ttlMs} ms, and ${history ? 'a' : 'no'} history`, () => {
      const { archive, restart } = soleHolder(history, { settings: { maxSubscriptionBytes: KiB } })
      const subscription = archive.wait(archive.client().subscribe(DOMAIN, ''))
      subscription.stall()
      for (let count = 0; count < 50; count++) {
        archive.wait(archive.publisher.publish(DOMAIN, [{ text: text(256 * KiB) }], undefined, undefined, { ttlMs }))
      }
      if (history) restart()
      archive.run(5 * MINUTE_MS)

      subscription.resume()
      archive.publish()
      archive.until(() => subscription.ids.includes(0))
      expect(subscription.gaps).to.have.length(gaps)
    })
  }

  it('joins the small files that a slow stream of new keys leaves', () => {
    const { archive, holder } = soleHolder({ latestBy: 'id' })
    for (let count = 0; count < 60; count++) {
      archive.publish()
      archive.run(MINUTE_MS)
    }

    expect(archive.fetch('', LATEST).ids).to.eql(range(60))
    expect(holder.disk.files.size).to.be.at.most(16)
  })

  it('gives up the oldest values when their index outgrows maxKeyIndexBytes', () => {
    const { archive } = soleHolder({ latestBy: 'id', bytes: '1MiB' }, { settings: { maxKeyIndexBytes: 64 * KiB } })
    for (let round = 0; round < 40; round++) archive.publish(range(50).map(() => ({ text: text(100) })))
    archive.run(1000)

    const { ids } = archive.fetch('', LATEST)
    expect(ids.length).to.be.within(250, 1000)
    expect(ids).to.include.members(range(100, 1900))
  })

  it('loses no latest value and leaves no file behind, though the power fails while files are rewritten', () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const { archive, holder, restart } = soleHolder({ bytes: '256KiB', latestBy: 'sensor' }, { seed })
      const random = new Random(`cuts ${seed}`)
      const newest = new Map()
      for (let round = 0; round < 80; round++) {
        const readings = range(20).map(() => ({ sensor: random.integer(0, 60), text: text(300) }))
        readings.forEach(({ sensor }, at) => newest.set(sensor, archive.published + at))
        const call = archive.send(readings)
        if (random.chance(0.25)) {
          archive.run(random.between(0, 2 * (holder.latencyMs + archive.publisher.latencyMs)))
          restart({ silent: random.chance(0.5) })
        }
        archive.wait(call)
      }
      archive.run(5000)

      const { ids, gaps } = archive.fetch('', LATEST)
      expect([ascending(ids), gaps], `seed ${seed}`).to.eql([ascending([...newest.values()]), []])
      expect(holder.process.warnings).to.eql([])
      const named = [...holder.disk.values.keys()].flatMap((key) => /^core\/file\/(.*)/.exec(key)?.[1] ?? [])
      expect(named).to.have.members([...holder.disk.files.keys()])
      expect(storedBytes(holder)).to.be.at.most(256 * KiB)
    }
  })
})
