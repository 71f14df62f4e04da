import { expect } from 'chai'
import { ALL, Archive, DOMAIN, LATEST, MINUTE_MS } from '../../history/archive.js'

const EVENTS = 50
const range = (length, from = 0) => Array.from({ length }, (_, at) => from + at)
const textOf = (id) => `{"id":${id}}`

function stageHistory(peers, options) {
  const archive = new Archive({ age: '7d' }, { peers, ...options })
  for (let count = 0; count < EVENTS; count++) archive.publish()
  archive.run(1000)
  return archive
}

/** The file that has an event, and where in it. */
function locate({ disk }, id) {
  const file = [...disk.files.values()].find((each) => each.hasSynced(textOf(id)))
  return { file, at: Buffer.from(file.bytes).indexOf(textOf(id)) }
}

function flipBitIn(peer, id) {
  const { file, at } = locate(peer, id)
  file.bytes[at + 2] ^= 0x20
}

function restart(archive, peer, meanwhile) {
  peer.crash()
  meanwhile()
  peer.start()
  archive.until(() => peer.process.ready)
}

/** What a fetch and a replay get, which must be the same. */
function readAll(archive) {
  const reader = archive.client()
  const replay = archive.wait(reader.subscribe(DOMAIN, '', { replay: ALL }))
  const { ids, gaps } = archive.fetch()
  archive.run(5000)
  expect([replay.ids, replay.gaps.length]).to.eql([ids, gaps.length])
  archive.wait(reader.stop())
  return { ids, gaps: gaps.length }
}

const WHOLE = { ids: range(EVENTS), gaps: 0 }
const TAIL_FAULTS = {
  'cut off': ({ file, at }) => file.cutTo(at),
  zeroed: ({ file, at }) => file.bytes.fill(0, at),
}

describe('simulated: damage on a disk', () => {
  it('costs a sole holder only the damaged record, with a gap and a warning', () => {
    const archive = stageHistory(1)
    const [root] = archive.full

    restart(archive, root, () => flipBitIn(root, 20))
    archive.publish()

    expect(readAll(archive)).to.eql({ ids: [...range(20), ...range(30, 21)], gaps: 1 })
    expect(root.process.warnings.map(({ kind }) => kind)).to.eql(['store'])
  })

  it('is a gap even in the first record, but not for a replay of what is much newer', () => {
    const archive = stageHistory(1)
    const [root] = archive.full
    restart(archive, root, () => flipBitIn(root, 0))
    expect(readAll(archive)).to.eql({ ids: range(EVENTS - 1, 1), gaps: 1 })

    archive.run(30 * MINUTE_MS)
    const replay = { type: 'since', sinceMs: root.process.wallMs }
    archive.publish()

    const subscription = archive.wait(archive.client().subscribe(DOMAIN, '', { replay }))
    archive.run(5000)
    expect([subscription.ids, subscription.gaps]).to.eql([[EVENTS], []])
  })

  for (const [name, spoil] of Object.entries(TAIL_FAULTS)) {
    it(`is a gap when a sole holder's last records are ${name}, also after another restart`, () => {
      const archive = stageHistory(1)
      const [root] = archive.full

      restart(archive, root, () => spoil(locate(root, 40)))
      expect(readAll(archive)).to.eql({ ids: range(40), gaps: 1 })

      restart(archive, root, () => undefined)
      expect(readAll(archive)).to.eql({ ids: range(40), gaps: 1 })
    })

    it(`costs nothing when one of two holders has its last records ${name}`, () => {
      const archive = stageHistory(2)
      const [root, holder] = archive.holdersOf()

      restart(archive, root, () => spoil(locate(root, 40)))
      expect(readAll(archive)).to.eql(WHOLE)

      holder.crash()
      restart(archive, root, () => (root.bootstrap = []))
      expect(readAll(archive)).to.eql(WHOLE)
    })
  }

  it('is a gap for a durable subscriber whose position is all that shows that there was more', () => {
    const archive = new Archive({ age: '7d' }, { peers: 1 })
    const [root] = archive.full
    const reader = archive.client()
    archive.publish()
    archive.run(1000)
    const [records, { file }] = [new Map(root.disk.values), locate(root, 0)]
    const { size } = file
    for (let count = 0; count < 10; count++) archive.publish()
    const first = reader.subscribe(DOMAIN, '', { replay: ALL, durable: { position: undefined } })
    first.stall()
    archive.wait(first)
    const position = first.position()
    first.close()

    restart(archive, root, () => {
      root.disk.values = records
      file.cutTo(size)
    })
    const second = archive.wait(reader.subscribe(DOMAIN, '', { durable: { position } }))
    archive.run(2 * MINUTE_MS)

    expect(second.gaps).to.have.length(1)
  })

  it('is no gap and no error when only a later page of an unsynced write has landed', () => {
    const archive = stageHistory(1)
    const [root] = archive.full
    const { file } = locate(root, 0)
    const { size } = file
    const writes = []
    root.disk.write = (write) => writes.push(write)
    for (let count = 0; count < 5; count++) archive.send()
    archive.run(1000)
    archive.publisher.crash()

    restart(archive, root, () => {
      delete root.disk.write
      for (const { bytes } of writes.flatMap(({ files }) => files)) file.append(bytes)
      file.bytes.fill(0, size, size + 128)
      file.sync()
    })

    expect(file.hasSynced(textOf(EVENTS + 4))).to.equal(true)
    expect(readAll(archive)).to.eql(WHOLE)
    expect(root.process.warnings).to.eql([])
  })

  it('does not have a resend stored twice by a root that had lost the first', () => {
    const archive = stageHistory(2)
    const [root] = archive.holdersOf()
    archive.intercept = (message) => (message.answer?.type === 'held' ? undefined : message)
    const calls = [archive.send(), archive.send(), archive.send()]
    archive.run(1000)
    const holder = archive.full.find((peer) => peer !== root)
    holder.disk.readLatencyMs = root.disk.latencyMs = 200
    archive.publisher.pause()

    restart(archive, root, () => TAIL_FAULTS['cut off'](locate(root, EVENTS + 1)))
    archive.intercept = undefined
    archive.publisher.resume()

    for (const call of calls) archive.wait(call)
    archive.run(5000)
    expect(root.status().logs.map(({ entries }) => entries)).to.eql([EVENTS + 3])
  })

  it('does not let an older value pass for the latest of its key', () => {
    const archive = new Archive({ latestBy: 'sensor' }, { peers: 1 })
    const [root] = archive.full
    for (const sensor of ['a', 'a', 'b']) archive.publish([{ sensor }])
    archive.run(1000)

    restart(archive, root, () => {
      for (const { bytes } of root.disk.files.values()) {
        const at = Buffer.from(bytes).indexOf('{"id":1,')
        if (at >= 0) bytes[at] ^= 1
      }
    })
    archive.run(70_000)

    expect(archive.fetch("sensor = 'a'", LATEST).gaps).to.not.eql([])
  })

  it('does not let one pass while the newer is being fetched from another holder', () => {
    const archive = new Archive({ latestBy: 'sensor' }, { peers: 2 })
    for (const level of [1, 2, 3]) archive.publish([{ sensor: level < 3 ? 'a' : 'b', level }])
    archive.run(20_000)
    const isKeyRoot = ({ index, root, entries }) => root && index !== 'home' && entries >= 2
    const root = archive.full.find((peer) => peer.status().logs.some(isKeyRoot))
    archive.full.find((peer) => peer !== root).disk.readLatencyMs = 2000

    restart(archive, root, () => {
      for (const { bytes } of root.disk.files.values()) {
        const at = Buffer.from(bytes).indexOf('{"id":1,')
        if (at >= 0) bytes[at] ^= 1
      }
    })
    archive.run(500)

    const { ids, gaps } = archive.fetch('level = 1', LATEST)
    expect([ids, gaps]).to.eql([[], []])
  })

  it('is mended in the background, each holder from the other, before one of them goes', () => {
    const archive = stageHistory(2, { settings: { checkFilesEveryMs: 5 * MINUTE_MS } })
    const holders = archive.holdersOf()
    flipBitIn(holders[0], 10)
    flipBitIn(holders[1], 30)

    archive.run(6 * MINUTE_MS)

    for (const { disk } of holders) expect(range(EVENTS).filter((id) => !disk.hasSynced(textOf(id)))).to.eql([])
    holders[0].crash()
    expect(readAll(archive)).to.eql(WHOLE)
  })

  it('is mended from memory on a sole holder, if it is found that soon', () => {
    const archive = stageHistory(1, { settings: { checkFilesEveryMs: 5000 } })
    const [root] = archive.full
    flipBitIn(root, 10)

    archive.run(10_000)

    restart(archive, root, () => undefined)
    expect(readAll(archive)).to.eql(WHOLE)
  })

  it('is over once a sole holder can read the records again', () => {
    const archive = stageHistory(1, { settings: { checkFilesEveryMs: 5 * MINUTE_MS } })
    const [root] = archive.full
    const { file, at } = locate(root, 10)
    archive.run(3 * MINUTE_MS)
    file.bytes[at] ^= 1
    expect(readAll(archive).gaps).to.equal(1)

    file.bytes[at] ^= 1
    archive.run(3 * MINUTE_MS)

    expect(readAll(archive)).to.eql(WHOLE)
    restart(archive, root, () => undefined)
    expect(readAll(archive)).to.eql(WHOLE)
  })

  it('has a reader wait for a holder that is away, and gives a gap if that stays away', () => {
    for (const returns of [true, false]) {
      const archive = stageHistory(3)
      const [root, holder] = archive.holdersOf()
      archive.run(3 * MINUTE_MS)
      flipBitIn(root, 10)
      holder.crash()

      if (returns) archive.clock.after(30_000, () => holder.start([root]))

      const { ids, gaps } = archive.fetch()
      expect([ids.length, gaps.length]).to.eql(returns ? [EVENTS, 0] : [EVENTS - 1, 1])
    }
  })

  it('does not cost the only good copy when the cell moves to other peers', () => {
    for (let seed = 1; seed <= 6; seed++) {
      const archive = stageHistory(2, { seed })
      archive.run(3 * MINUTE_MS)
      for (const [at, peer] of archive.full.entries()) flipBitIn(peer, 10 + 20 * at)

      archive.grow(6, { disk: true })
      archive.run(10_000)

      expect(readAll(archive), `seed ${seed}`).to.eql(WHOLE)
    }
  })
})
