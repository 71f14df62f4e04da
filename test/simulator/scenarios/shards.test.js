import { isBookmark } from '@siftcast/multicast'
import { homeCellOf } from '@siftcast/schema'
import { expect } from 'chai'
import { DOMAIN, fetchOptions, schemaOf, where } from '../domain.js'
import { playFirstRelease } from '../oracle/first-release.js'
import { sabotage } from '../sabotage.js'
import { homeRootsOf, reshard } from '../world/splits.js'
import { restart, stage } from './stage.js'

const HOT = { minPeersForIndices: 4, maxCopiesPerSecond: 100 }

/** Light publishers that all have the same home cell as the stage's own. */
function stageCrowd({ crowd = 3, ...options } = {}) {
  const staged = stage({ wire: 'direct', ...options })
  const { trial, publisher, full } = staged
  const home = homeCellOf(publisher.signer)
  const names = Array.from({ length: 200 }, (_, at) => `q${at}`).filter((name) => homeCellOf(name) === home)
  const others = names.slice(0, crowd).map((name, at) => trial.join({ name, light: true, bootstrap: [full[at]] }))
  trial.open(others)
  const publishers = [publisher, ...others]
  const homeRoot = () => homeRootsOf(trial).find(({ log }) => log.cell.number === home)
  const publishAll = () => publishers.forEach((each) => trial.publish(each))
  const spread = (shards) => {
    const { generation } = homeRoot().log.sharding
    reshard(homeRoot(), shards)
    trial.until(() => homeRoot().log.sharding.generation > generation && homeRoot().root.splitting.isAtRest)
  }
  return { ...staged, publishers, homeRoot, publishAll, spread }
}

/** Splits the cell, and cuts its root off from the subscriber, along with a `writer` to the same cell. */
function partSplitCell({ trial, full, publisher, publishAll, spread }) {
  publishAll()
  spread(3)
  const [root] = trial.holdersOf(publisher)
  const near = [root, ...full.filter((peer) => peer !== root && peer !== full.at(-1)).slice(0, 3)]
  const writer = trial.join({ name: 'writer', signer: publisher.signer, light: true, bootstrap: [root] })
  trial.open([writer])
  trial.network.partition([...near, writer])
  trial.run(10_000)
  return { near, writer }
}

const shardsIn = (cells) => cells.filter(({ description }) => description.includes('shard'))
const kindsOf = (trial) => [...new Set(trial.record.breaches.map(({ kind }) => kind))]

function without(mechanism, play) {
  const restore = sabotage(mechanism)
  try {
    return play()
  } finally {
    restore()
  }
}

describe('simulated: hot cells', () => {
  it('splits a cell under load, merges it afterwards, and spares later subscribers its shards', () => {
    const { trial, publishers, subscriber, homeRoot } = stageCrowd({ settings: { ...HOT, recoveryWindowMs: 10_000 } })
    trial.subscribe(subscriber)
    for (const each of publishers) trial.stream(each, { durationMs: 12_000 })
    trial.run(11_000)
    const { log } = homeRoot()
    const atHome = () => log.segments.reduce((sum, { length }) => sum + length, 0)
    const before = atHome()
    trial.run(1000)
    expect(log.sharding.shards).to.equal(2)
    expect(atHome()).to.equal(before)
    expect(shardsIn(subscriber.status().trees)).to.have.length(16)

    trial.until(() => log.sharding.shards === 0, { everyMs: 1000 })
    trial.publish(publishers[0])
    expect(atHome()).to.equal(before + 2)
    trial.until(() => log.sharding.dormant, { everyMs: 1000, withinMs: 60_000 })
    trial.run(1000)
    trial.subscribe(publishers[1])
    expect(shardsIn(publishers[1].status().trees)).to.eql([])
    trial.settle()
  })

  const KEPT_WHOLE = {
    'in a small network': { settings: { maxCopiesPerSecond: 100 } },
    'for a lone publisher': { settings: HOT, crowd: 0, everyMs: 20 },
    'beside a peer of the first release': { settings: HOT, hasOldPeer: true },
  }
  for (const [when, { everyMs = 60, hasOldPeer, ...setUp }] of Object.entries(KEPT_WHOLE)) {
    it(`does not split ${when}`, () => {
      const { trial, publishers, subscriber, homeRoot } = stageCrowd(setUp)
      if (hasOldPeer) playFirstRelease(trial, [subscriber])
      trial.subscribe(subscriber)
      for (const each of publishers) trial.stream(each, { durationMs: 7000, everyMs })
      trial.run(7000)
      expect(homeRoot().peer.process.core.context.load.share).to.be.above(1)
      expect(homeRoot().log.sharding.generation).to.equal(0)
    })
  }

  it('merges when a peer of the first release appears', () => {
    const { trial, subscriber, homeRoot, publishAll, spread } = stageCrowd()
    publishAll()
    spread(3)
    playFirstRelease(trial, [subscriber])
    trial.run(5000)
    expect(homeRoot().log.sharding).to.include({ shards: 0, widest: 3 })
  })

  it('splits an index tree whose root is hot while no home root is', () => {
    const { trial, full } = stage({ peers: 16, wire: 'direct', settings: HOT, schema: { indices: ['kind'] } })
    const crowd = trial.grow(24, { light: true, bootstrap: full.slice(0, 1), capacity: 1e6 })
    trial.open([...full, ...crowd])
    const subscriptions = full.slice(8).map((peer) => trial.subscribe(peer, where.kindIs('heat')))
    const indexRoot = full.find((peer) =>
      peer.status().trees.some(({ root, index }) => root && index !== 'home' && index !== 'schema'),
    )
    for (const peer of full) if (peer !== indexRoot) peer.process.core.context.settings.maxCopiesPerSecond = 1e6
    for (let second = 0; second < 8; second++) {
      for (const peer of crowd) trial.send(peer)
      trial.run(1000)
    }
    const roots = full.filter((peer) =>
      shardsIn(peer.status().trees).some(({ root, index }) => root && index !== 'home'),
    )
    expect(roots).to.have.length(2)
    trial.settle()
    expect(subscriptions.map(({ ids }) => ids.length)).to.eql(subscriptions.map(() => 8 * 24))
  })

  /** The subscriber is away while the publishers move to and fro, and then reads all logs at once. */
  function moveBehindItsBack() {
    const { trial, subscriber, publishAll, spread } = stageCrowd()
    trial.subscribe(subscriber)
    publishAll()
    subscriber.pause()
    for (const shards of [3, 0, 2, 0]) {
      spread(shards)
      publishAll()
    }
    trial.run(6000)
    subscriber.resume()
    trial.converge()
    return kindsOf(trial)
  }

  it("keeps each publisher's order through splits and merges, by their generations", () => {
    expect(moveBehindItsBack()).to.eql([])
    expect(without('generations', moveBehindItsBack)).to.eql(['disordered'])
    expect(without('shard-readers', moveBehindItsBack)).to.eql(['missing'])
  })

  function moveOnBothSides() {
    const staged = stageCrowd({ peers: 8, crowd: 0 })
    const { trial, subscriber, publisher } = staged
    const subscription = trial.subscribe(subscriber)
    const { near, writer } = partSplitCell(staged)
    let level = 0
    const rootsAmong = (isNear) => homeRootsOf(trial).find(({ peer }) => near.includes(peer) === isNear)
    for (const shards of [0, 2, 0, 3, 0]) {
      trial.publish(writer, [{ kind: 'snow', level: level++ }])
      trial.publish(publisher)
      reshard(rootsAmong(true), shards)
      for (const each of [shards, 1, shards]) {
        reshard(rootsAmong(false), each)
        trial.run(1000)
      }
    }
    trial.network.heal()
    trial.converge()
    return subscription.events.flatMap(({ data }) => (data.kind === 'snow' ? data.level : []))
  }

  it('keeps that order among the events that a partition gives back, when both sides have split and merged', () => {
    const inOrder = [0, 1, 2, 3, 4]
    expect(moveOnBothSides()).to.eql(inOrder)
    expect(without('late-generations', moveOnBothSides)).to.have.members(inOrder).but.not.eql(inOrder)
  })

  it('fetches, replays and counts a history that lies in shards, after all peers have restarted', () => {
    const { trial, full, subscriber, publishAll, spread } = stageCrowd({ disk: true, schema: { history: true } })
    for (const shards of [3, 0, 2, 0]) {
      publishAll()
      spread(shards)
    }
    trial.run(1000)
    for (const peer of full) peer.crash()
    for (const peer of full) peer.start(full.filter((other) => other !== peer))
    trial.run(15_000)

    const fetch = subscriber.subscribe(DOMAIN, where.anything, fetchOptions({}))
    const replay = trial.subscribe(subscriber, where.anything, { replay: { type: 'since', sinceMs: 0 } })
    trial.settle()
    expect(fetch.ids).to.have.length(16)
    expect(replay.ids).to.have.members(fetch.ids)
    expect(trial.wait(subscriber.info(DOMAIN)).info).to.deep.include({ events: 16, lacking: [], unknown: [] })
  })

  /** A fetch of the newest events that are too many to keep, so that it goes backwards and then forwards. */
  function fetchToAndFro(meanwhile) {
    const staged = stageCrowd({ crowd: 0, schema: { history: true }, settings: { maxSubscriptionBytes: 2000 } })
    const { trial, publisher, subscriber, spread } = staged
    for (let count = 0; count < 20; count++) trial.publish(publisher)
    subscriber.latencyMs = 2000
    const fetch = subscriber.subscribe(DOMAIN, where.anything, fetchOptions({ last: 20 }))
    spread(2)
    meanwhile?.({ ...staged, fetch })
    trial.until(() => !fetch.open, { withinMs: 120_000 })
    return { events: fetch.ids.length, gaps: fetch.gaps, failure: fetch.failure }
  }

  const WHOLE_FETCH = { events: 20, gaps: [], failure: undefined }

  it('gives a fetch no gap for a split that comes as it begins', () => {
    expect(fetchToAndFro()).to.eql(WHOLE_FETCH)
  })

  it('ends a fetch though the markers that it began with are gone', () => {
    const outlastMarkers = ({ trial, fetch, spread }) => {
      trial.run(2500)
      for (let change = 0; change < 20; change++) spread(change % 2 === 0 ? 0 : 2)
      expect(fetch.ids).to.eql([])
    }
    expect(fetchToAndFro(outlastMarkers)).to.eql(WHOLE_FETCH)
  })

  it('keeps the stub of trimmed events however often the cell splits and merges afterwards', () => {
    const { trial, publisher, homeRoot, spread } = stageCrowd({ crowd: 0, settings: { recoveryWindowMs: 5000 } })
    trial.publish(publisher)
    const [{ epoch }] = homeRoot().log.segments
    spread(2)
    trial.until(() => homeRoot().log.segment(epoch).isEmpty, { everyMs: 1000 })
    for (let change = 0; change < 20; change++) spread(change % 2 === 0 ? 0 : 2)
    trial.run(2000)
    expect(homeRoot().log.segment(epoch)?.trimmedTo).to.equal(1)
    expect(homeRoot().log.segments.length).to.be.below(20)
  })

  /** Subscribes from the last bookmark, reads during `act`, and takes a new one. Gives the levels that came. */
  function readerOf({ trial, subscriber }) {
    let position
    return (act) => {
      const subscription = trial.subscribe(subscriber, where.anything, { durable: { position } })
      act?.()
      trial.run(6000)
      position = subscriber.process.core.bookmarkOf(subscription.number)
      expect(isBookmark(position)).to.equal(true)
      subscription.close()
      return subscription.events.map(({ data }) => data.level)
    }
  }

  it("resumes from a bookmark with no repeat, through a split, a change of a shard's root and a merge", () => {
    const staged = stageCrowd({ crowd: 0, schema: { history: true } })
    const { trial, full, publisher, spread } = staged
    const read = readerOf(staged)
    const publish = (level) => trial.publish(publisher, [{ kind: 'heat', level }])
    expect(read(() => publish(0))).to.eql([0])
    spread(3)
    publish(1)
    const isRoot = (peer) => shardsIn(peer.status().logs).some(({ root, entries }) => root && entries > 0)
    restart(trial, full.find(isRoot))
    expect(read(() => publish(2))).to.eql([1, 2])
    expect(read()).to.eql([])
    spread(0)
    expect(read(() => publish(3))).to.eql([3])
    expect(read()).to.eql([])
  })

  it('gives a bookmark from one side of a partition what the shards of the other side took', () => {
    const staged = stageCrowd({ peers: 8, crowd: 0, schema: { history: true } })
    const { trial, publisher } = staged
    const read = readerOf(staged)
    const levels = read(() => {
      const { writer } = partSplitCell(staged)
      trial.publish(writer, [{ kind: 'heat', level: 1 }])
      trial.publish(publisher, [{ kind: 'heat', level: 2 }])
    })
    trial.network.heal()
    trial.run(15_000)
    expect([levels.at(-1), read()]).to.eql([2, [1]])
  })

  it('takes a publisher back to its home cell when its gateway turns out to know no shards', () => {
    const { trial, full, publisher, publishAll, spread } = stageCrowd({ crowd: 0 })
    publishAll()
    spread(3)
    publishAll()
    playFirstRelease(trial, [full[0]])
    trial.run(5000)
    expect(trial.publish(publisher).failure).to.equal(undefined)
  })

  it('seals again a shard whose root refuses for a moment, so that readers need not wait for its marker', () => {
    const { trial, full, subscriber, publishAll, spread } = stageCrowd({ crowd: 0 })
    const subscription = trial.subscribe(subscriber)
    publishAll()
    spread(3)
    const { root } = full
      .flatMap((peer) => peer.process.core.logs.all())
      .find((each) => each.root && each.log.cell.number >= 8)
    root.proclaim = (_seal, respond) => {
      delete root.proclaim
      respond({ type: 'refused', reason: 'no room' })
    }
    spread(0)
    publishAll()
    trial.run(1000)
    expect(subscription.ids).to.have.length(2)
  })

  /** The events that shards keep, and that a fetch finds, after the home log has lost all its holders. */
  function loseHomeLog({ peers = 16, recoveryWindowMs = 60_000, restarts = true, afterMs = 0, meddle }) {
    const setUp = { peers, beyond: true, schema: { history: true }, settings: { recoveryWindowMs } }
    const { trial, publisher, subscriber, publishAll, spread } = stageCrowd(setUp)
    trial.publish(publisher)
    spread(3)
    publishAll()
    // By then the shards report only once in a recovery window.
    trial.run(2 * recoveryWindowMs + 5000)
    const lost = trial.holdersOf(publisher)
    const survivors = trial.livePeers.filter((peer) => !lost.includes(peer))
    const logs = survivors.flatMap((peer) => shardsIn(peer.status().logs)).filter(({ entries }) => entries > 0)
    const kept = new Map(logs.map(({ cell, entries }) => [cell, entries]))
    for (const peer of lost) peer.crash()
    if (restarts) for (const peer of lost) restart(trial, peer)
    trial.run(afterMs)
    meddle?.(trial)
    const fetch = subscriber.subscribe(DOMAIN, where.anything, fetchOptions({}))
    trial.until(() => !fetch.open)
    return { kept: [...kept.values()].reduce((a, b) => a + b), found: fetch.ids.length }
  }

  it('finds the shards again when their home log is lost, since they report to its new root', () => {
    const play = () => loseHomeLog({ recoveryWindowMs: 10_000, afterMs: 20_000 })
    const { kept, found } = play()
    expect(found).to.equal(kept).and.be.above(0)
    expect(without('shard-reports', play)).to.eql({ kept, found: 0 })
  })

  const LOSSES = {
    'whose holders have restarted empty': { peers: 8 },
    'whose holders stay down': { peers: 8, restarts: false },
    'in a network too large for links to all': { peers: 40 },
  }
  for (const [which, loss] of Object.entries(LOSSES)) {
    it(`asks for the shards of a lost home log ${which}, if a fetch comes before their reports`, () => {
      const { kept, found } = loseHomeLog(loss)
      expect(found).to.equal(kept).and.be.above(0)
      expect(without('roll-call', () => loseHomeLog(loss))).to.eql({ kept, found: 0 })
    })
  }

  it("asks a shard's holders too, since its root may have yet to get the log", () => {
    const hideLogsOfRoots = (trial) => {
      for (const { process } of trial.livePeers) {
        const { logs } = process.core
        const logsOf = logs.logsOf.bind(logs)
        logs.logsOf = (domain) => logsOf(domain).filter(({ cell }) => logs.find(cell).root === undefined)
      }
    }
    const { kept, found } = loseHomeLog({ peers: 40, meddle: hideLogsOfRoots })
    expect(found).to.equal(kept).and.be.above(0)
  })

  it('asks only a peer that is busy again, and gives a fetch a gap once the recovery window is over', () => {
    const { trial, full, publisher, subscriber } = stage({ wire: 'direct', schema: { history: true } })
    trial.publish(publisher)
    const busy = full.find((peer) => !trial.holdersOf(publisher).includes(peer))
    const askedOf = new Map()
    for (const peer of full) {
      const { requests } = peer.process.core
      const onRequest = requests.onRequest.bind(requests)
      requests.onRequest = (asker, id, cell, question) => {
        if (question.type === 'rollCall') askedOf.set(peer, 1 + (askedOf.get(peer) ?? 0))
        if (question.type !== 'rollCall' || peer !== busy) onRequest(asker, id, cell, question)
        else asker.send({ type: 'reply', id, answer: { type: 'retry', cause: 'busy' } })
      }
    }
    const fetch = subscriber.subscribe(DOMAIN, where.anything, fetchOptions({}))
    trial.until(() => !fetch.open, { withinMs: 70_000 })

    expect(fetch.gaps).to.have.length(1)
    const others = full.filter((peer) => peer !== busy)
    expect(askedOf.get(busy)).to.be.above(10 * Math.max(...others.map((peer) => askedOf.get(peer))))
  })

  it('asks for no shards once its neighbourhood has been at rest for a recovery window', () => {
    const { trial, subscriber } = stage({ wire: 'direct', schema: { history: true } })
    trial.run(70_000)
    const asked = []
    for (const { process } of trial.livePeers) {
      const { requests } = process.core
      const askVia = requests.askVia.bind(requests)
      requests.askVia = (hop, cell, question, done) => asked.push(question.type) && askVia(hop, cell, question, done)
    }
    const fetch = subscriber.subscribe(DOMAIN, where.anything, fetchOptions({}))
    trial.until(() => !fetch.open)
    expect([...new Set(asked)]).to.eql(['scan'])
  })

  it('waits only once for the marker of a shard that was lost along with its home log', () => {
    const { trial, publisher, subscriber, spread } = stageCrowd({ peers: 16, crowd: 0, beyond: true })
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    spread(3)
    for (const { process } of trial.livePeers) {
      const { logs } = process.core
      for (const keeper of logs.all()) logs.drop(keeper)
    }
    const delaysMs = [2, 0, 2, 0].map((shards) => {
      trial.publish(publisher)
      spread(shards)
      const { nowMs } = trial
      const [{ data }] = trial.publish(publisher).events
      trial.until(() => subscription.ids.includes(data.id), { withinMs: 200_000, everyMs: 500 })
      return trial.nowMs - nowMs
    })
    expect(delaysMs.filter((ms) => ms > 60_000)).to.have.length(1)
  })

  it('merges for a total order', () => {
    const { trial, publisher, homeRoot, publishAll, spread } = stageCrowd()
    publishAll()
    spread(3)
    trial.wait(publisher.open(DOMAIN, schemaOf({ order: 'total' })))
    publishAll()
    trial.run(3000)
    expect(homeRoot().log.sharding.shards).to.equal(0)
  })
})
