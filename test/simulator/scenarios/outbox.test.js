import { expect } from 'chai'
import { Archive, DOMAIN, LATEST, MINUTE_MS } from '../../history/archive.js'

const [RUN, LATER_RUN] = ['ffffffffffffffff', '0000000000000000']

/** Sends the events with these numbers as one batch of an outbox's run. */
function send(peer, numbers, { run = RUN, idOf = (number) => number } = {}) {
  const readings = numbers.map((number) => ({ id: idOf(number), sensor: 'a' }))
  return peer.publish(DOMAIN, readings, undefined, { run, first: numbers[0] })
}

function restart(archive, peer) {
  peer.crash().start()
  archive.until(() => peer.process.ready)
  archive.wait(peer.open(DOMAIN))
}

describe('simulated: events that come with their ids', () => {
  const storedEntries = (archive) =>
    archive
      .holdersOf()[0]
      .status()
      .logs.filter(({ index }) => index === 'home')
      .reduce((sum, log) => sum + log.entries, 0)

  it('are given once if they are sent again much later, to another root, in other batches', () => {
    const archive = new Archive({ age: '7d' }, { peers: 3 })
    const { publisher } = archive
    const live = archive.wait(archive.client().subscribe(DOMAIN))
    const durable = (position) => archive.wait(archive.client().subscribe(DOMAIN, '', { durable: { position } }))
    const before = durable(undefined)
    archive.wait(send(publisher, [0, 1, 2]))
    archive.run(5000)
    const position = before.position()

    restart(archive, archive.holdersOf()[0])
    archive.run(30 * MINUTE_MS)
    restart(archive, publisher)
    archive.wait(send(publisher, [0, 1]))
    archive.wait(send(publisher, [2, 3, 4]))
    const resumed = durable(position)
    archive.run(5000)

    const readers = [live, archive.fetch(''), resumed]
    expect(readers.map(({ ids }) => ids)).to.eql([
      [0, 1, 2, 3, 4],
      [0, 1, 2, 3, 4],
      [3, 4],
    ])
    expect(readers.flatMap(({ gaps }) => gaps)).to.eql([])
  })

  it('are not stored again in the same batch, and so do not replace a newer latest value', () => {
    const archive = new Archive({ age: '7d', latestBy: 'sensor' }, { peers: 3 })
    const { publisher } = archive
    archive.wait(send(publisher, [0, 1]))
    archive.run(1000)
    archive.wait(publisher.publish(DOMAIN, [{ id: 9, sensor: 'a' }]))
    for (const peer of [...archive.holdersOf(), publisher]) restart(archive, peer)
    archive.run(10 * MINUTE_MS)

    archive.wait(send(publisher, [0, 1]))
    expect([storedEntries(archive), archive.fetch('', LATEST).ids]).to.eql([2, [9]])
  })

  it("do not wait for another run's batches", () => {
    const archive = new Archive({ age: '7d' }, { peers: 3 })
    const { publisher } = archive
    const calls = [
      send(publisher, [500]),
      publisher.publish(DOMAIN, [{ id: 1 }]),
      send(publisher, [0], { run: LATER_RUN, idOf: () => 2 }),
    ]
    for (const call of calls) archive.wait(call)
    expect(archive.fetch('').ids).to.have.members([500, 1, 2])
    expect(publisher.status().counters.resends).to.equal(0)
  })

  it('leave the later run as the latest value, though both are sent in one millisecond', () => {
    const archive = new Archive({ age: '7d', latestBy: 'sensor' }, { peers: 1 })
    const calls = [send(archive.publisher, [0]), send(archive.publisher, [0], { run: LATER_RUN, idOf: () => 1 })]
    for (const call of calls) archive.wait(call)
    expect(archive.fetch('', LATEST).ids).to.eql([1])
  })
})
