import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { ALL, Archive, DOMAIN, MINUTE_MS } from './archive.js'

const KiB = 1024
/** Each fills a page of its own. */
const PAGE = { text: 'x'.repeat(256 * KiB) }

/** A lone holder with two segments, and clients that fall behind with one page unread. */
function twoSegments(history, [first, second]) {
  const archive = new Archive(history, { peers: 1, settings: { maxSubscriptionBytes: 64 * KiB } })
  for (let count = 0; count < first; count++) archive.publish([PAGE])
  archive.full[0].crash()
  archive.full[0].start()
  for (let count = 0; count < second; count++) archive.publish([PAGE])
  return archive
}

function stalledFetch(archive) {
  const fetch = archive.client().subscribe(DOMAIN, '', { fetch: true, replay: ALL })
  fetch.stall()
  archive.run(2000)
  return () => {
    fetch.resume()
    return archive.finish(fetch)
  }
}

/** Consumes three events of a replay and crashes. Gives what the next run gets. */
function interruptedReplay(archive, whileAway) {
  const before = archive.client().subscribe(DOMAIN, '', { durable: {}, replay: ALL })
  before.stall()
  archive.run(2000)
  before.process.input({ type: 'consumed', subscription: before.number, items: 3 })
  const position = before.position()
  before.process.peer.crash()
  whileAway()
  const after = archive.wait(archive.client().subscribe(DOMAIN, '', { durable: { position } }))
  archive.run(2000)
  return after
}

describe('a replay that retention overtakes', () => {
  for (const first of [1, 2, 3]) {
    it(`has a gap, also at the end of a segment of ${first} pages`, () => {
      const archive = twoSegments({ bytes: '4MiB' }, [first, 6])
      const finish = stalledFetch(archive)
      for (let count = 0; count < 6; count++) archive.publish([PAGE])

      const { ids, gaps } = finish()
      expect(ids)
        .to.include(0)
        .and.not.include(first + 1)
      expect(gaps).to.not.eql([])
    })
  }

  it('still gets what was history when it began, for as long as the log has it', () => {
    const archive = twoSegments({ age: '40s' }, [4, 2])
    const finish = stalledFetch(archive)
    archive.run(45_000)

    const { ids, gaps } = finish()
    expect([ids, gaps, archive.fetch().ids]).to.eql([range(6), [], []])
  })

  it('has a gap if the rest of its first page expired while a durable subscriber was away', () => {
    const archive = new Archive({ age: '40m' }, { peers: 1 })
    for (let count = 0; count < 10; count++) archive.publish()
    archive.run(30 * MINUTE_MS)

    const after = interruptedReplay(archive, () => {
      archive.run(11 * MINUTE_MS)
      archive.publish()
    })
    expect([after.ids, after.gaps.length]).to.eql([[10], 1])
  })

  it('has none for what left before a durable subscriber began', () => {
    const archive = new Archive({ bytes: '16KiB' }, { peers: 1 })
    for (let count = 0; count < 50; count++) archive.publish()
    const kept = archive.fetch().ids

    const after = interruptedReplay(archive, () => undefined)
    expect([after.ids, after.gaps]).to.eql([kept.slice(3), []])
  })

  it('has none in the cells that a durable subscriber had yet to read, though their holder restarted', () => {
    const archive = new Archive({ bytes: '3MiB' }, { peers: 1, settings: { maxSubscriptionBytes: 64 * KiB } })
    const publishers = range(4).map((cell) => archive.publisherIn(cell))
    const restart = () => (archive.full[0].crash(), archive.full[0].start())
    for (let count = 0; count < 48; count++) {
      if (count === 4) restart()
      archive.publish([{ text: 'x'.repeat(64 * KiB) }], publishers[count % 4])
    }
    const kept = archive.fetch().ids

    const after = interruptedReplay(archive, restart)
    archive.until(() => after.ids.length === kept.length - 3)
    expect(kept).to.not.include(7)
    expect(after.gaps).to.eql([])
  })

  it('has a gap if latest values leave from below what was trimmed before', () => {
    const settings = { maxSubscriptionBytes: 64 * KiB }
    const archive = new Archive({ bytes: '8MiB', latestBy: ['sensor'] }, { peers: 1, settings })
    const publish = (sensor) => archive.publish([{ sensor, text: 'x'.repeat(128 * KiB) }])
    for (const sensor of [...range(16), ...Array(20).fill('busy'), 16, 17]) publish(sensor)
    const kept = archive.fetch()
    const finish = stalledFetch(archive)
    for (const sensor of range(14, 18)) publish(sensor)

    const { ids, gaps } = finish()
    expect([kept.ids.includes(10), kept.gaps]).to.eql([true, []])
    expect([ids.includes(10), gaps.length]).to.eql([false, 1])
  })

  it('has none for what left a later segment before it began', () => {
    const archive = new Archive({ age: '3m', latestBy: ['sensor'] }, { peers: 1 })
    archive.publish([{ sensor: 'a' }])
    archive.full[0].crash()
    archive.full[0].start()
    archive.publish([{ text: 'no sensor' }])
    archive.run(4 * MINUTE_MS)

    const { ids, gaps } = archive.fetch()
    expect([ids, gaps]).to.eql([[0], []])
  })
})
