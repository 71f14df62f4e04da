import { expect } from 'chai'
import { Answers } from '../../../packages/multicast/dist/replica/answers.js'
import { where } from '../domain.js'
import { drive, FLEET, fleetSchema, VEHICLES } from '../fleet.js'
import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'
import { homeRootsOf, reshard } from '../world/splits.js'

const NEAR = where.levelBetween(0, 9)
const FAR = 50

const at = (level, kinds = VEHICLES) => kinds.map((kind) => ({ kind, level }))
const keysOf = (view) =>
  view
    .values()
    .map(({ data }) => data.kind)
    .sort()

/** A fleet that is all far away, and a light viewer on a slow link. */
function stage({ peers = 3, schema, kinds, ...options } = {}) {
  const trial = new Trial({ wire: 'direct', ...options })
  const full = trial.grow(peers)
  const client = (through, more) => {
    const peer = trial.join({ light: true, bootstrap: [through], latencyMs: 1, ...more })
    trial.wait(peer.open(FLEET, fleetSchema(schema)))
    return peer
  }
  const [driver, viewer] = [client(full[0]), client(full[0], { latencyMs: 300 })]
  const move = (places, how, peer = driver) => trial.wait(drive(peer, places, how))
  move(at(FAR, kinds))
  const received = () => viewer.status().counters.copiesReceived
  return { trial, full, client, driver, viewer, move, received, view: trial.wait(viewer.view(FLEET, NEAR)) }
}

/** The kinds of breach that the oracle finds after a script, with all of the product and then without one mechanism. */
function breachesWithAndWithout(mechanism, script, setUp) {
  const play = () => {
    const staged = stage(setUp)
    script(staged)
    staged.trial.checkViews([staged.view])
    return [...new Set(staged.trial.record.breaches.map(({ kind }) => kind))].sort()
  }
  const whole = play()
  const restore = sabotage(mechanism)
  try {
    return { whole, broken: play() }
  } finally {
    restore()
  }
}

describe('simulated: views', () => {
  it('misses a leave without a want for the keys in view', () => {
    const script = ({ trial, move }) => {
      move(at(1, ['v0']))
      trial.run(3000)
      move(at(FAR, ['v0']))
    }
    expect(breachesWithAndWithout('followed-keys', script)).to.eql({ whole: [], broken: ['unexpected'] })
  })

  it('misses one that follows the entry at once, without a pull of what passed meanwhile', () => {
    const script = ({ move }) => [1, FAR].forEach((level) => move(at(level, ['v0'])))
    expect(breachesWithAndWithout('view-pulls', script)).to.eql({ whole: [], broken: ['unexpected'] })
  })

  it('misses what the other side of a partition wrote, without a new read', () => {
    const script = ({ trial, full, client, move }) => {
      const other = client(full[3])
      move(at(1, VEHICLES.slice(0, 8)))
      trial.network.partition([full[2], full[3], other])
      trial.run(70_000)
      move([...at(FAR, VEHICLES.slice(0, 8)), ...at(2, VEHICLES.slice(8, 16))], undefined, other)
      trial.network.heal()
      trial.run(30_000)
    }
    const breaches = breachesWithAndWithout('rereading', script, { peers: 4, beyond: true })
    expect(breaches).to.eql({ whole: [], broken: ['missing', 'unexpected'] })
  })

  it('misses a write that a shard cannot feed to its key cell, without asking after the shards', () => {
    const script = ({ trial, full, move }) => {
      for (const root of homeRootsOf(trial)) reshard(root, 2)
      trial.run(2000)
      move(at(FAR + 1))
      const blocked = { type: 'retry', cause: 'firstRelease', reason: 'on the way' }
      for (const { requests } of full.map(({ process }) => process.core)) {
        const ask = requests.ask.bind(requests)
        requests.ask = (cell, question, respond) =>
          question.type === 'feedKeys' ? respond(blocked) : ask(cell, question, respond)
      }
      move(at(1, ['v0']))
    }
    expect(breachesWithAndWithout('view-watch', script)).to.eql({ whole: [], broken: ['missing'] })
  })

  it('keeps values that a bound has taken, without asking after the key cells', () => {
    const script = ({ trial, move, view }) => {
      move(at(1, ['v0']))
      for (let round = 0; round < 40; round++) move([{ kind: `w${round}`, level: FAR, text: 'x'.repeat(4000) }])
      trial.run(1000)
      expect(view.gaps).to.eql([])
    }
    const breaches = breachesWithAndWithout('view-watch', script, {
      peers: 1,
      schema: { bytes: '64KiB' },
      beyond: true,
    })
    expect(breaches).to.eql({ whole: [], broken: ['unexpected'] })
  })

  it('is sent what is in view, soon nothing of keys that have left, and for a pan only what enters', () => {
    const { trial, move, received, view } = stage()
    const costOf = (work) => {
      const before = received()
      work()
      trial.run(3000)
      return received() - before
    }
    expect(costOf(() => move([...at(1, ['v0', 'v1']), ...at(9, ['v2']), ...at(12, ['v3'])]))).to.equal(3)
    expect(costOf(() => move(at(FAR + 1, VEHICLES.slice(4))))).to.equal(0)
    expect(costOf(() => trial.wait(view.setFilter(where.levelBetween(5, 14))))).to.equal(1)
    expect(keysOf(view)).to.eql(['v2', 'v3'])
    const stray = () => move(at(FAR, ['v0', 'v1']))
    expect([costOf(stray), costOf(stray)]).to.eql([2, 0])
  })

  it('is sent only what enters in a pan, though most key cells have never had a key', () => {
    const { trial, move, received, view } = stage({ kinds: ['v0', 'v1', 'v2'] })
    move(at(12, ['v0']))
    trial.run(3000)
    const before = received()
    trial.wait(view.setFilter(where.levelBetween(5, 14)))
    trial.run(3000)
    expect([keysOf(view), received() - before]).to.eql([['v0'], 1])
  })

  it('fails a setFilter that gets no answer, and still takes its filter once the network is back', () => {
    const { trial, viewer, move, view } = stage({ beyond: true })
    move(at(12, ['v0']))
    const subscription = trial.subscribe(viewer, NEAR)
    trial.network.partition([viewer])
    const calls = [view, subscription].map((each) => each.setFilter(where.levelBetween(5, 14)))
    trial.run(85_000)
    expect(calls.map(({ done }) => done)).to.eql([false, false])
    trial.run(10_000)
    expect(calls.map(({ failure }) => failure.kind)).to.eql(['unanswered', 'unanswered'])
    trial.network.heal()
    trial.run(60_000)
    expect(calls.map(({ inForceAtMs }) => inForceAtMs > 0)).to.eql([true, true])
    expect(keysOf(view)).to.eql(['v0'])
  })

  it('fails to open while one key cell never answers, however often the others make it begin again', () => {
    const { trial, driver } = stage({ peers: 1, beyond: true })
    const { answer } = Answers.prototype
    Answers.prototype.answer = function (cell, question, respond, ...rest) {
      if (question.type === 'survey' && cell.number === 2) return respond({ type: 'retry', cause: 'route' })
      answer.call(this, cell, question, respond, ...rest)
    }
    try {
      const view = driver.view(FLEET, NEAR)
      for (let upset = 0; upset < 10; upset++) {
        trial.run(10_000)
        view.process.core.subscriptions.get(view.number)?.onUpset()
      }
      expect(view.failure?.kind).to.equal('unanswered')
    } finally {
      Answers.prototype.answer = answer
    }
  })

  it('asks for all of a cell that has too many keys in view to name, and narrows again', () => {
    const { trial, move, received, view } = stage({ peers: 1, settings: { maxNamedKeys: 2 } })
    move(at(1, VEHICLES.slice(1)))
    trial.run(3000)
    const costOfStray = () => {
      const before = received()
      move(at(FAR, ['v0']))
      trial.run(3000)
      return received() - before
    }
    const wide = costOfStray()
    for (const level of [FAR, FAR + 1]) move(at(level))
    trial.run(3000)
    expect([wide, keysOf(view), costOfStray()]).to.eql([1, [], 0])
  })

  it('narrows again after a new filter, though the keys that have left are silent', () => {
    const { trial, move, received, view } = stage({ peers: 1, settings: { maxNamedKeys: 2 } })
    move(at(1, VEHICLES.slice(1)))
    trial.run(3000)
    trial.wait(view.setFilter(where.levelBetween(5, 9)))
    const costs = [0, 1].map(() => {
      const before = received()
      move([{ kind: 'v0', level: FAR, text: 'x'.repeat(1000) }])
      trial.run(3000)
      return received() - before
    })
    expect(costs).to.eql([1, 0])
  })

  it('takes a narrower filter without waiting for the network', () => {
    const { trial, move, view } = stage()
    move([...at(1, ['v0']), ...at(7, ['v1'])])
    trial.run(3000)
    const narrowing = view.setFilter(where.levelBetween(5, 9))
    trial.run(1)
    expect([narrowing.done, keysOf(view)]).to.eql([true, ['v1']])
    move(at(6, ['v0']))
    trial.run(3000)
    expect(keysOf(view)).to.eql(['v0', 'v1'])
  })

  it('fails on a filter that is far too wide before it has read all that matches', () => {
    const { trial, move, received, view } = stage({ peers: 1, settings: { maxViewBytes: 200_000 } })
    for (let round = 0; round < 300; round++) move([{ kind: `w${round}`, level: FAR, text: 'x'.repeat(30_000) }])
    const before = received()
    view.setFilter(where.anything)
    trial.run(30_000)
    expect(view.failure.kind).to.equal('viewFull')
    expect(received() - before).to.be.below(150)
  })

  it('rests between reads that are refused, though a setFilter waits', () => {
    const { trial, driver, move } = stage({ peers: 1 })
    move(at(12, ['v0']))
    const view = trial.wait(driver.view(FLEET, NEAR))
    const { answer } = Answers.prototype
    let refusals = 0
    Answers.prototype.answer = (_cell, _question, respond) => {
      refusals++
      respond({ type: 'refused', reason: 'at a limit' })
    }
    try {
      view.setFilter(where.levelBetween(5, 14))
      trial.run(1000)
    } finally {
      Answers.prototype.answer = answer
    }
    // Ten reads, each of 16 cells.
    expect(refusals).to.be.within(16, 200)
    trial.run(3000)
    expect([view.filters[1].done, keysOf(view)]).to.eql([true, ['v0']])
  })

  it('lets go of values whose key cells and home logs have lost all their holders', () => {
    const { trial, full, move, view } = stage({ peers: 2, beyond: true })
    move(at(1))
    trial.run(3000)
    for (const peer of full) peer.crash()
    full[0].start([])
    trial.run(30_000)
    expect(keysOf(view)).to.eql([])
    move(at(1, ['v0']))
    trial.run(3000)
    expect(keysOf(view)).to.eql(['v0'])
  })

  it('follows a change of latestBy, with the leaves first, and ends when there is none', () => {
    const { trial, driver, move, view } = stage({ peers: 2 })
    move([...at(1, ['v0', 'v1']), ...at(2, ['v2'])])
    trial.run(3000)
    view.told = []
    trial.wait(driver.open(FLEET, fleetSchema({ version: 2, latestBy: ['level'] })))
    trial.run(20_000)
    expect(view.told.map(({ type }) => type)).to.eql(['leave', 'leave', 'leave', 'enter', 'enter'])
    expect(keysOf(view)).to.eql(['v1', 'v2'])
    trial.wait(driver.open(FLEET, fleetSchema({ version: 3, latestBy: [] })))
    trial.run(3000)
    expect(view.failure.kind).to.equal('noHistory')
  })
})
