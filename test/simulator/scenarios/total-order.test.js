import { readCursor } from '@siftcast/multicast'
import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import { where } from '../domain.js'
import { homeRootsOf, reshard } from '../world/splits.js'
import { restart } from './stage.js'
import { holdersIn, withAndWithout, workStage } from './work-stage.js'

const SINCE_ALL = { replay: { type: 'since', sinceMs: 0 } }
const numbersOf = ({ events }) => events.map(({ data }) => data.n)

/** Each user subscribes and publishes, by a clock of its own. */
function chatter({ durationMs = 2000, schema, ...options } = {}) {
  const staged = workStage({ users: 6, peers: 6, schema: { order: 'total', ...schema }, ...options })
  const { trial, shop, light } = staged
  light.forEach((peer, at) => (peer.skewMs = (at - 3) * 50_000))
  const readers = light.map((peer) => trial.wait(shop.subscribe(peer)))
  for (const peer of light) shop.stream(peer, { durationMs, everyMs: 50 })
  return { ...staged, readers }
}

function fetched({ trial, shop, light }, window) {
  const fetch = shop.subscribe(light[0], where.anything, { fetch: true, window })
  trial.until(() => !fetch.open)
  return fetch
}

describe('simulated: a total order', () => {
  for (const mechanism of ['one-log', 'turns']) {
    it(`is the same for all subscribers, a replay and a fetch, and is not without ${mechanism}`, () => {
      const breaches = withAndWithout(mechanism, () => {
        const { trial, shop, light } = chatter({ wire: 'encoded' })
        trial.run(3000)
        trial.wait(shop.subscribe(light[1], where.anything, SINCE_ALL))
        return shop.check(light[0])
      })

      expect(breaches).to.eql({ whole: [], broken: ['disordered'] })
    })
  }

  it('pages by the cursors of live events', () => {
    const staged = chatter()
    staged.trial.run(3000)
    const [{ events }] = staged.readers
    const live = numbersOf({ events })
    const place = readCursor(staged.shop.domain, events[100].cursor)

    expect(numbersOf(fetched(staged, { after: place }))).to.eql(live.slice(101))
    expect(numbersOf(fetched(staged, { before: place, last: 30 }))).to.eql(live.slice(70, 100))
  })

  for (const history of [{ age: '24h' }, false]) {
    it(`goes on with no gap while roots join, stop and crash, ${history ? 'with' : 'without'} history`, () => {
      const { trial, shop, light, readers } = chatter({ durationMs: 8000, schema: { history } })
      for (const change of [() => trial.grow(6), (root) => root.stop(), (root) => root.crash()]) {
        trial.run(2000)
        change(holdersIn(trial, 'home')[0])
      }
      trial.run(4000)

      expect(shop.check(light[0])).to.eql([])
      expect(readers.map(({ gaps }) => gaps)).to.eql(readers.map(() => []))
    })
  }

  it('shows only the resend of what a dead root brings back from its disk', () => {
    const outcome = withAndWithout('late-entries', () => {
      const staged = chatter({ disk: true, durationMs: 3000 })
      const { trial, shop, light } = staged
      trial.run(1000)
      const [root] = holdersIn(trial, 'home')
      trial.intercept = (message) => (message.type === 'copy' ? undefined : message)
      trial.run(300)
      root.crash()
      trial.intercept = undefined
      trial.run(4000)
      restart(trial, root)
      const replay = trial.wait(shop.subscribe(light[1], where.anything, SINCE_ALL))
      shop.isCalm = false
      return [...shop.check(light[0]), ...replay.gaps]
    })

    expect(outcome).to.eql({ whole: [], broken: ['disordered'] })
  })

  it('gives both sides of a partition a gap, and loses nothing', () => {
    const outcome = withAndWithout('late-entries', () => {
      const { trial, shop, light, full, readers } = chatter({ durationMs: 15_000 })
      shop.isCalm = false
      trial.run(500)
      const holders = holdersIn(trial, 'home')
      const side = [holders[0], full.find((peer) => !holders.includes(peer))]
      trial.network.partition([...side, ...side.map((peer) => light[full.indexOf(peer)])])
      trial.run(15_000)
      trial.network.heal()
      return [shop.check(light[0]), readers.filter(({ gaps }) => gaps.length > 0).length]
    })

    expect(outcome).to.eql({ whole: [[], 6], broken: [['disordered'], 0] })
  })

  /** Cuts the root and one other peer off, with their users. Gives a user of each side. */
  function partRoot({ trial, full, light }) {
    const holders = holdersIn(trial, 'home')
    const side = [holders[0], full.find((peer) => !holders.includes(peer))]
    const users = side.map((peer) => light[full.indexOf(peer)])
    trial.network.partition([...side, ...users])
    trial.run(10_000)
    return { near: users[0], far: light.find((user) => !users.includes(user)) }
  }

  it('loses nothing that a root has appended again for a new holder, when the first entry turns out late', () => {
    const staged = chatter({ durationMs: 12_000, settings: { minBacklogBytes: 2000 } })
    const { trial, shop, light } = staged
    shop.isCalm = false
    trial.run(3000)
    const [{ log }] = homeRootsOf(trial)
    partRoot(staged)
    const names = log.segments.flatMap(({ tail }) => [...tail.entriesFrom(0)].map(({ bytes }) => String(bytes)))
    expect(new Set(names).size).to.be.below(names.length)
    trial.network.heal()

    expect(shop.check(light[0])).to.eql([])
  })

  it('is the same for subscribers that begin between an entry and its repeat for a new holder', () => {
    const { trial, shop, full, light } = chatter({ durationMs: 5000, settings: { minBacklogBytes: 2000 } })
    shop.isCalm = false
    trial.run(3000)
    const holders = holdersIn(trial, 'home')
    const [{ log }] = homeRootsOf(trial)
    const user = light.find((_, at) => !holders.includes(full[at]))
    for (let step = 0; step < 30; step++) {
      if (step === 10) holders[1].crash()
      shop.subscribe(user)
      trial.run(10)
    }
    trial.run(3000)
    const names = log.segments.flatMap(({ tail }) => [...tail.entriesFrom(0)].map(({ bytes }) => String(bytes)))

    expect(new Set(names).size).to.be.below(names.length)
    expect(shop.check(user)).to.eql([])
  })

  it('fetches a log with many late segments, though it learns of their resends one at a time', () => {
    const staged = chatter({ durationMs: 100 })
    const { trial, shop } = staged
    trial.run(1000)
    const [{ root }] = homeRootsOf(trial)
    const { near, far } = partRoot(staged)
    for (let segments = 0; segments < 30; segments++) {
      shop.publish(near)
      trial.run(1500)
      root.appender.finish()
    }
    shop.publish(far)
    trial.network.heal()
    trial.run(15_000)

    expect(numbersOf(fetched(staged))).to.have.members([...shop.published.keys()])
  })

  it('has no gap for a second root that wrote only a marker', () => {
    const staged = chatter({ durationMs: 100 })
    const { trial, shop, light, readers } = staged
    trial.run(1000)
    reshard(homeRootsOf(trial)[0], 0)
    trial.run(1000)
    shop.publish(light[0])
    const { near } = partRoot(staged)
    shop.publish(near)
    expect(new Set(homeRootsOf(trial).map(({ log }) => log.sharding.generation)).size).to.equal(2)
    trial.network.heal()
    trial.run(15_000)
    shop.publish(near)

    expect([shop.check(light[0]), readers.flatMap(({ gaps }) => gaps)]).to.eql([[], []])
  })

  it('goes on without a break if minReplicas stops the smaller side', () => {
    const { trial, shop, light, full, readers } = chatter({ durationMs: 15_000, schema: { minReplicas: 4 } })
    shop.isCalm = false
    trial.run(500)
    const side = holdersIn(trial, 'home').slice(0, 2)
    trial.network.partition([...side, ...side.map((peer) => light[full.indexOf(peer)])])
    trial.run(15_000)
    trial.network.heal()

    expect([shop.check(light[0]), readers.flatMap(({ gaps }) => gaps)]).to.eql([[], []])
  })

  it('begins with the schema that asks for it, after the history from before', () => {
    const staged = workStage()
    const { trial, shop, light } = staged
    const reader = trial.wait(shop.subscribe(light[3]))
    for (const peer of light) shop.publish(peer)
    shop.schema = loadSchema(JSON.stringify({ ...JSON.parse(shop.schema.text), version: 2, order: 'total' }))
    shop.open([light[0]])
    trial.run(1000)
    for (const peer of light) shop.stream(peer, { durationMs: 500 })
    trial.run(8000)
    const fetch = fetched(staged)

    expect([reader.events.length, reader.gaps, fetch.gaps]).to.eql([104, [], []])
    expect(numbersOf(fetch)).to.eql(numbersOf(reader))
  })
})
