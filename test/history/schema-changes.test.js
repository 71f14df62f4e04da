import { expect } from 'chai'
import { sabotage } from '../simulator/sabotage.js'
import { range } from '../support/testnet.js'
import { ALL, Archive, ascending, DOMAIN, LATEST, MINUTE_MS, schemaWith, storedBytes } from './archive.js'

const KiB = 1024
const HOUR_MS = 60 * MINUTE_MS
const BY_SENSOR = { age: '7d', latestBy: ['sensor'] }
const text = 'x'.repeat(KiB)

/** Gives the announcer's warnings. */
function announce(archive, definition) {
  const announcer = archive.client({ schema: schemaWith(definition) })
  archive.run(1000)
  archive.wait(announcer.stop())
  return announcer.process.warnings.map(({ kind, message }) => `${kind}: ${message}`)
}

/** Three sensors that have reported twice, and a second version with no history. */
function forgetful(history = BY_SENSOR, options = { peers: 2 }) {
  const archive = new Archive(history, options)
  for (let round = 0; round < 2; round++) archive.publish(range(3).map((sensor) => ({ sensor, text })))
  return { archive, warnings: announce(archive, { version: 2 }) }
}

function restored(archive, history = BY_SENSOR) {
  announce(archive, { version: 9, history })
  const [all, latest] = [ALL, LATEST].map((replay) => archive.fetch('', replay))
  return { all: ascending(all.ids), latest: ascending(latest.ids), gaps: [...all.gaps, ...latest.gaps] }
}

function replaceHolders(archive) {
  const leavers = archive.full
  archive.full = archive.grow(2, { disk: true })
  for (const peer of leavers) archive.wait(peer.stop())
}

/** Keeps new versions from a peer, as if they were still on their way. */
function keepInTheDark(archive, peer) {
  archive.intercept = (message, end) =>
    message.type === 'schema' && end.other.process.peer === peer ? undefined : message
}

describe('history that a new version drops', () => {
  function outlastFaults() {
    const { archive } = forgetful()
    archive.run(3 * MINUTE_MS)
    for (const peer of archive.full) peer.crash().start([])
    archive.run(10_000)
    announce(archive, { version: 3, attributes: { sensor: 'integer' } })
    replaceHolders(archive)
    archive.publish([{ sensor: 0 }], archive.client())
    archive.run(3 * MINUTE_MS)
    for (const peer of archive.full) peer.crash().start([])
    archive.run(10_000)
    return restored(archive)
  }

  it('comes back with its latest values, after restarts, another such version, and new holders', () => {
    expect(outlastFaults()).to.eql({ all: range(7), latest: [4, 5, 6], gaps: [] })
  })

  it('would be gone if holders did not hide it', () => {
    const repair = sabotage('hiding')
    try {
      expect(outlastFaults()).to.deep.include({ all: [], latest: [] })
    } finally {
      repair()
    }
  })

  it('is kept by a holder that was down when it was dropped', () => {
    const archive = new Archive(BY_SENSOR, { peers: 2 })
    archive.publish([{ sensor: 0 }])
    const [up, down] = archive.full
    down.crash()
    announce(archive, { version: 2 })
    down.start([up])
    archive.run(3 * MINUTE_MS)
    up.crash()

    expect(restored(archive)).to.deep.include({ all: [0], latest: [0] })
  })

  it('reaches a new holder that had the version from a peer which hides nothing', () => {
    const { archive } = forgetful(BY_SENSOR, { peers: 1 })
    const [holder] = archive.full
    // So the first release passes a schema on.
    archive.intercept = (message) =>
      message.type === 'schema'
        ? { ...message, record: { signed: { ...message.record.signed, hidden: undefined } } }
        : message
    const newcomer = archive.join({ disk: true })
    archive.run(5000)
    archive.intercept = undefined
    holder.crash().start([newcomer])
    archive.run(5000)
    archive.wait(holder.stop())
    archive.run(3 * MINUTE_MS)

    expect(restored(archive)).to.deep.include({ all: range(6), latest: [3, 4, 5] })
  })

  it('leaves after 24 hours, which a restart does not begin anew', () => {
    const { archive } = forgetful(BY_SENSOR, { peers: 1 })
    const [holder] = archive.full
    const comeBackAfter = (awayMs) => {
      holder.crash()
      holder.skewMs += awayMs
      holder.start([])
      archive.run(3 * MINUTE_MS)
    }
    comeBackAfter(23.8 * HOUR_MS)
    expect(storedBytes(holder)).to.be.above(6 * KiB)
    comeBackAfter(0.2 * HOUR_MS)

    expect(storedBytes(holder)).to.be.below(2 * KiB)
    expect(restored(archive)).to.deep.include({ all: [], latest: [] })
  })

  it('leaves after its age if that is less, latest values included', () => {
    const history = { age: '5m', latestBy: ['sensor'] }
    const [early, late] = [4.5, 5.5].map((minutes) => {
      const { archive } = forgetful(history)
      archive.run(minutes * MINUTE_MS)
      return restored(archive, history).latest
    })

    expect({ early, late }).to.eql({ early: [3, 4, 5], late: [] })
  })

  it('is refused to a reader, even one that has not heard of the new version', () => {
    const archive = new Archive(BY_SENSOR, { peers: 2 })
    archive.publish([{ sensor: 0 }, { sensor: 1 }])
    const stale = archive.client()
    keepInTheDark(archive, stale)
    announce(archive, { version: 2 })
    expect(() => archive.fetch()).to.throw(/keeps no history since version 2; a higher version/)

    for (const [filter, replay] of [
      ['', ALL],
      ['', LATEST],
      ['sensor = 0', LATEST],
    ]) {
      const fetch = stale.subscribe(DOMAIN, filter, { fetch: true, replay })
      expect(() => archive.finish(fetch)).to.throw('keeps no history any more')
      expect(fetch.ids).to.eql([])
    }
    archive.run(3 * MINUTE_MS)
    const replay = archive.wait(stale.subscribe(DOMAIN, '', { replay: ALL }))
    archive.publish([{ sensor: 2 }])
    archive.run(5000)
    expect(replay.ids).to.eql([2])
  })

  it('is a gap to a subscriber that was away for longer than any domain repairs, and no gap within that', () => {
    const [brief, long] = [0.5, 4].map((minutes) => {
      const { archive } = forgetful({ age: '7d' })
      archive.run(3 * MINUTE_MS)
      const subscriber = archive.client()
      const subscription = archive.wait(subscriber.subscribe(DOMAIN))
      archive.network.partition([subscriber])
      archive.publish()
      archive.run(minutes * MINUTE_MS)
      archive.network.heal()
      archive.run(MINUTE_MS)
      return [subscription.ids, subscription.gaps.length]
    })

    expect({ brief, long }).to.eql({ brief: [[6], 0], long: [[], 1] })
  })

  it('ends a fetch that is under way with an error', () => {
    const archive = new Archive({ age: '7d' }, { peers: 2, settings: { maxSubscriptionBytes: 16 * KiB } })
    for (let round = 0; round < 40; round++) archive.publish([{ text: text.repeat(40) }])
    const fetch = archive.client().subscribe(DOMAIN, '', { fetch: true, replay: ALL })
    fetch.stall()
    archive.run(1000)
    announce(archive, { version: 2 })
    fetch.resume()

    expect(() => archive.finish(fetch)).to.throw('keeps no history')
    expect(fetch.failure.kind).to.equal('noHistory')
    expect(fetch.ids.length).to.be.below(40)
  })
})

describe('an announcement', () => {
  it('warns that all history goes, with what the holders have', () => {
    const { warnings } = forgetful()

    expect(warnings).to.have.length(2)
    expect(warnings[0]).to.equal(
      'schemaChange: version 2 of readings: it changes version: 1 -> 2; history: {"age":"7d","latestBy":["sensor"]} -> none',
    )
    expect(warnings[1]).to.match(/all history goes, latest values included: 6 events in [\d,]+ bytes.+hidden for 1d/)
  })

  it('says beforehand that a hidden history comes back, until that has gone', () => {
    const history = { age: '5m' }
    const { archive } = forgetful(history)
    const differencesOf = (rest) =>
      archive.wait(archive.publisher.info(DOMAIN, schemaWith({ version: 3, ...rest }))).info.change.differences

    expect(differencesOf({ history }).at(-1)).to.equal('the hidden history comes back: 6 events')
    expect(differencesOf({})).to.eql(['version: 2 -> 3'])
    archive.run(6 * MINUTE_MS)
    expect(differencesOf({ history }).join()).to.not.include('hidden')
  })

  it('warns of the events that a lower age takes, and of no others', () => {
    const archive = new Archive({ age: '7d' }, { peers: 2 })
    archive.publish(
      range(30).map(() => ({})),
      archive.publisherIn(0),
    )
    archive.run(4 * MINUTE_MS)
    archive.publish(
      range(12).map(() => ({})),
      archive.publisherIn(1),
    )

    expect(announce(archive, { version: 2, history: { age: '1d' } })).to.eql([])
    expect(announce(archive, { version: 3, history: { age: '3m' } })[1]).to.include('up to 30 of 42 events go for good')
    expect(archive.fetch().ids).to.eql(range(12, 30))
  })

  it('warns of the events that fewer bytes take', () => {
    const archive = new Archive({ bytes: '1MiB' }, { peers: 2 })
    for (let round = 0; round < 60; round++) archive.publish([{ text: text.repeat(10) }])

    const [, warning] = announce(archive, { version: 2, history: { bytes: '256KiB' } })
    const { length } = archive.fetch().ids
    expect(length).to.be.within(15, 25)
    expect(warning).to.include(`up to ${60 - length} of 60 events go for good`)
  })

  it('warns when latest values are given up, or begin to replace all other events', () => {
    const archive = new Archive({ bytes: '1MiB' }, { peers: 2 })
    archive.publish([{ sensor: 0 }, { sensor: 0 }])
    archive.run(3 * MINUTE_MS)

    const keyed = announce(archive, { version: 2, history: { bytes: '1MiB', latestBy: ['sensor'] } })
    expect(keyed[1]).to.include('up to 2 of 2 events go for good, except for latest values')
    const unkeyed = announce(archive, { version: 3, history: { bytes: '1MiB' } })
    expect(unkeyed[1]).to.include('the latest values by sensor are no longer kept')
  })

  it('warns of what breaks for typed readers, in live events and in stored ones', () => {
    const history = { age: '1h' }
    const archive = new Archive(history, { peers: 2, attributes: { level: 'integer' } })
    const attributes = { level: 'number', site: { type: 'string', required: true } }

    expect(announce(archive, { version: 2, history, attributes })[1]).to.equal(
      'schemaChange: version 2 of readings: ' +
        'for readers typed by version 1, "level" may be of type number, not integer; ' +
        'for readers typed by version 2, in stored events "site" may be missing, or of any type',
    )
    expect(announce(archive, { version: 3, history, attributes: { ...attributes, note: 'string' } })).to.eql([])
  })
})
