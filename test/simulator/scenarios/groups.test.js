import { expect } from 'chai'
import { signerOf, where } from '../domain.js'
import { Trial } from '../trial.js'
import { Workshop } from '../workshop.js'
import { homeRootsOf } from '../world/splits.js'
import { restart } from './stage.js'
import { holdersIn, withAndWithout, workStage } from './work-stage.js'

const numbersOf = (jobs) => jobs.map(({ data }) => data.n)
const doneBy = (workers) => workers.flatMap(({ jobs }) => jobs).filter(({ outcome }) => outcome === 'done').length
const keep = () => undefined

function crewOf(options = {}, handle = () => ({ afterMs: 30 })) {
  const staged = workStage(options)
  const [publisher, ...others] = staged.light
  const workers = others.map((peer) => staged.trial.wait(staged.shop.consume(peer, { handle, ...options.terms })))
  return { ...staged, publisher, workers }
}

const listed = ({ trial, shop, light }) => trial.wait(shop.askGroups(light[0])).groups

describe('simulated: groups', () => {
  it("hands each of one publisher's events out once, and spreads them over all members", () => {
    const { shop, publisher, workers } = crewOf({ wire: 'encoded', terms: { filter: where.levelBetween(0, 59) } })
    shop.publish(publisher, 300)

    expect(shop.check(publisher)).to.eql([])
    expect(doneBy(workers)).to.equal(180)
    for (const { jobs } of workers) expect(jobs.length).to.be.within(30, 90)
  })

  it('gives a slow member only what it can work on, and a stuck one holds up only its own', () => {
    const { trial, shop, light } = workStage()
    const [fast, slow, stuck] = [() => ({ afterMs: 10 }), () => ({ afterMs: 2000 }), keep].map((handle, at) =>
      trial.wait(shop.consume(light[at + 1], { handle })),
    )
    shop.publish(light[0], 400)
    trial.until(() => doneBy([fast, slow]) === 399, { withinMs: 10_000, everyMs: 100 })

    expect(slow.jobs.length).to.be.below(6)
    expect(stuck.jobs.length).to.equal(1)
    expect(shop.check(light[0])).to.eql([])
  })

  it('takes back what a member had asked for ahead, once it turns slow', () => {
    const { trial, shop, light } = workStage()
    const fickle = trial.wait(
      shop.consume(light[1], { handle: ({ data }) => ({ afterMs: data.n > 200 ? 20_000 : 0 }) }),
    )
    shop.publish(light[0], 200)
    trial.until(() => doneBy([fickle]) === 200)
    shop.publish(light[0], 50)
    const steady = trial.wait(shop.consume(light[2]))
    trial.until(() => steady.jobs.length === 49, { withinMs: 4000 })

    expect(steady.jobs.map(({ attempt }) => attempt)).to.eql(Array(49).fill(1))
  })

  it('loads a job again from its late entry, though readers are by now given only the resend', () => {
    const { trial, shop, light } = workStage({ wire: 'encoded', schema: { order: 'total' } })
    const victim = trial.wait(shop.consume(light[1], { handle: keep, ackTimeoutMs: 3_600_000 }))
    shop.publish(light[0])
    trial.until(() => victim.jobs.length === 1)
    const [{ log, root }] = homeRootsOf(trial)
    const [{ epoch, tail }] = log.segments
    root.appender.finish()
    root.appender.append(log.batchOf([...tail.entriesFrom(0)][0])).segment.follows = { epoch, length: 0 }
    trial.run(3000)
    const heir = trial.wait(shop.consume(light[2]))
    light[1].crash()
    trial.run(5000)

    expect(numbersOf(heir.jobs)).to.eql([1])
  })

  it("moves a dead member's jobs on as soon as its link dies", () => {
    const outcome = withAndWithout('dismissal', () => {
      const { trial, shop, light } = workStage()
      const victim = trial.wait(shop.consume(light[1], { handle: keep, loops: 5, ackTimeoutMs: 3_600_000 }))
      shop.publish(light[0], 5)
      trial.until(() => victim.jobs.length === 5)
      const heir = trial.wait(shop.consume(light[2], { loops: 5 }))
      shop.isCalm = false
      light[1].crash()
      trial.run(500)
      return { attempts: heir.jobs.map(({ attempt }) => attempt), breaches: shop.check(light[0]) }
    })

    expect(outcome).to.eql({
      whole: { attempts: [2, 2, 2, 2, 2], breaches: [] },
      broken: { attempts: [], breaches: ['missing'] },
    })
  })

  it('keeps a job that is open behind later ones, when its member and the root die together', () => {
    const breaches = withAndWithout('open-jobs', () => {
      const { trial, shop, light } = workStage()
      const handle = ({ data }) => (data.n === 1 ? undefined : {})
      const worker = trial.wait(shop.consume(light[1], { handle, loops: 2 }))
      shop.publish(light[0], 20)
      trial.until(() => doneBy([worker]) === 19)
      trial.run(1000)
      shop.isCalm = false
      for (const peer of [light[1], holdersIn(trial, 'groups')[0]]) peer.crash()
      const heir = trial.wait(shop.consume(light[2]))
      return [shop.check(light[0]), numbersOf(heir.jobs)]
    })

    expect(breaches).to.eql({ whole: [[], [1]], broken: [['missing'], []] })
  })

  for (const [change, act] of Object.entries({ stops: (root) => root.stop(), crashes: (root) => root.crash() })) {
    it(`repeats no job when the root ${change}`, () => {
      const breaches = withAndWithout('member-reports', () => {
        const { trial, shop, publisher } = crewOf({ terms: { loops: 4 } }, () => ({ afterMs: 60 }))
        shop.stream(publisher, { durationMs: 3000, everyMs: 10 })
        trial.run(1000)
        act(holdersIn(trial, 'groups')[0])
        trial.run(3000)
        return shop.check(publisher)
      })

      expect(breaches.whole).to.eql([])
      expect(breaches.broken).to.include('repeated')
    })
  }

  it('repeats no job while peers join and take the cells over', () => {
    const { trial, shop, publisher, workers } = crewOf({ peers: 1 })
    const roots = new Set()
    shop.stream(publisher, { durationMs: 6000 })
    for (let count = 0; count < 12; count++) {
      trial.join()
      trial.run(400)
      roots.add(holdersIn(trial, 'groups')[0])
    }

    expect(shop.check(publisher)).to.eql([])
    expect([roots.size > 1, doneBy(workers)]).to.eql([true, 300])
  })

  const FAULTS = {
    'a member is frozen': ({ light }) => (light[1].pause(), () => light[1].resume()),
    'the root is frozen': (_, [root]) => (root.pause(), () => root.resume()),
    'the holder loses power': ({ trial }, [, holder]) => (holder.crash({ silent: true }), () => restart(trial, holder)),
    'the root and its holder are cut off with a member': ({ trial, light }, holders) => {
      trial.network.partition([...holders, light[1]])
      return () => trial.network.heal()
    },
  }
  for (const [fault, strike] of Object.entries(FAULTS)) {
    it(`has every job acknowledged when ${fault}`, () => {
      const staged = crewOf({ disk: true, peers: 6 })
      const { trial, shop, publisher } = staged
      shop.isCalm = false
      shop.stream(publisher, { durationMs: 20_000, everyMs: 100 })
      trial.run(1000)
      const mend = strike(staged, holdersIn(trial, 'groups'))
      trial.run(15_000)
      mend()
      trial.run(5000)

      expect(shop.check(publisher)).to.eql([])
    })
  }

  it('outlives its members and a restart of every peer, and counts its backlog', () => {
    const staged = crewOf({ disk: true, peers: 3, terms: { filter: where.levelBetween(0, 49) } }, () => ({}))
    const { trial, shop, publisher, workers, full, light } = staged
    shop.publish(publisher, 10)
    trial.until(() => doneBy(workers) === 10)
    for (const worker of workers) worker.leave()
    for (let count = 0; count < 12; count++) shop.publish(publisher, 1000)
    expect(listed(staged)).to.eql([
      {
        name: 'g',
        filter: 'level BETWEEN 0 AND 49',
        members: 0,
        backlog: 6000,
        inHand: 0,
        retries: 0,
        isCounting: false,
      },
    ])

    for (const peer of full) peer.crash()
    for (const peer of full) peer.start(full.filter((other) => other !== peer))
    trial.run(10_000)
    expect(listed(staged)[0].backlog).to.equal(6000)
    const heir = trial.wait(shop.consume(light[1], { filter: workers[0].filter, maxPending: 1024 }))

    expect(shop.check(publisher)).to.eql([])
    expect(heir.jobs.length).to.equal(6000)
  })

  it('waits out a delay, times an attempt out unless it is extended, and then passes the job on', () => {
    const { trial, shop, light } = workStage()
    const handle = (job, worker) => {
      if (job.attempt === 1) return { outcome: 'failed', delayMs: 5000 }
      trial.clock.after(800, () => worker.settle(job, 'extended'))
    }
    const worker = trial.wait(shop.consume(light[1], { handle, loops: 3, ackTimeoutMs: 1000, maxAttempts: 2 }))
    shop.publish(light[0])
    trial.until(() => worker.deadLetters.length === 1)
    const [first, second, dead] = [...worker.jobs, ...worker.deadLetters].map(({ atMs }) => atMs)

    expect(second - first).to.be.within(5000, 5500)
    expect(dead - second).to.be.within(1800, 2300)
    expect(shop.check(light[0])).to.eql([])
    expect(listed({ trial, shop, light })[0]).to.include({ members: 1, backlog: 0, inHand: 0, retries: 1 })
  })

  it('dead-letters a job that kills its members, and none that they held beside it', () => {
    const { trial, shop, light } = workStage()
    const [publisher, machine] = light
    const workers = []
    const handle = ({ data }) => (data.n === 3 ? void trial.clock.after(50, () => machine.crash()) : { afterMs: 400 })
    const hire = () => workers.push(trial.wait(shop.consume(machine, { handle, loops: 6, maxAttempts: 3 })))
    shop.isCalm = false
    hire()
    shop.publish(publisher, 6)
    while (workers.length < 6 && trial.reaches(() => !machine.alive, { withinMs: 10_000 })) {
      restart(trial, machine)
      shop.open([machine])
      hire()
    }

    expect(numbersOf(workers.flatMap(({ deadLetters }) => deadLetters))).to.eql([3])
    expect(shop.check(publisher)).to.eql([])
  })

  it('gives a gap for a job that retention overtakes, to a member that comes later', () => {
    const { trial, shop, light } = workStage({ schema: { history: { age: '3m' } } })
    const first = trial.wait(shop.consume(light[1], { handle: () => ({ outcome: 'failed', delayMs: 300_000 }) }))
    shop.expects = ({ kind }) => kind === 'gap'
    shop.publish(light[0])
    trial.until(() => first.jobs[0]?.outcome === 'failed')
    first.leave()
    trial.run(310_000)
    const heir = trial.wait(shop.consume(light[2]))
    trial.run(1000)

    expect([heir.jobs, heir.gaps]).to.eql([[], ['jobs left the history before they were acknowledged']])
  })

  it('hands out no job that has expired', () => {
    const { trial, shop, light } = workStage()
    trial.wait(shop.consume(light[1])).leave()
    shop.publish(light[0], 1, { ttlMs: 1000 })
    shop.publish(light[0])
    trial.run(2000)
    const heir = trial.wait(shop.consume(light[2]))
    trial.run(1000)

    expect([numbersOf(heir.jobs), heir.gaps]).to.eql([[2], []])
  })

  it('is reset under its members, and stays removed when a root that was cut off comes back', () => {
    const staged = crewOf({ peers: 6, disk: true })
    const { trial, shop, publisher, workers } = staged
    shop.publish(publisher, 10)
    trial.until(() => doneBy(workers) === 10)
    shop.jobs.forget('g')
    trial.wait(shop.askGroups(publisher, { action: 'reset', group: 'g', sinceMs: 0 }))
    trial.until(() => doneBy(workers) === 20)
    trial.run(1000)

    const [root] = holdersIn(trial, 'groups')
    shop.expects = ({ message }) => message === 'the group "g" of work was removed'
    root.crash()
    trial.wait(shop.askGroups(publisher, { action: 'remove', group: 'g' }))
    trial.until(() => workers.every(({ failure }) => shop.expects(failure ?? {})))
    restart(trial, root)
    trial.run(3000)

    expect(listed(staged)).to.eql([])
    expect(trial.record.breaches).to.eql([])
  })

  it('keeps the backlog when the far side of a partition founds the same group anew', () => {
    const { trial, shop, light, full } = workStage({ peers: 6, users: 6, settings: { recoveryWindowMs: 10_000 } })
    Object.assign(shop, { isCalm: false, expects: () => true })
    trial.wait(shop.consume(light[0])).leave()
    shop.publish(light[0], 5)
    trial.run(1000)
    const holders = holdersIn(trial, 'groups')
    const outsider = light[full.findIndex((peer) => !holders.includes(peer))]
    trial.network.partition(holders)
    const worker = trial.wait(shop.consume(outsider), { withinMs: 60_000 })
    trial.network.heal()
    trial.until(() => worker.jobs.length === 5, { withinMs: 60_000 })

    expect(worker.gaps[0]).to.include('earlier position of this group')
  })

  it('refuses other terms, and in an owned domain all who are not listed', () => {
    const trial = new Trial()
    trial.grow(4)
    const [owner, listedOne, stranger] = ['a', 'b', 'c'].map((name) =>
      trial.join({ name, light: true, signer: signerOf(name) }),
    )
    const shop = new Workshop(trial, { name: `w@${owner.signer}`, publishers: [listedOne.signer] })
    for (const peer of [owner, listedOne, stranger]) shop.open([peer])
    trial.wait(shop.consume(listedOne, { maxAttempts: 3 }))
    trial.wait(shop.consume(owner))

    expect(() => trial.wait(shop.consume(owner, { maxAttempts: 4 }))).to.throw('its maxAttempts is 3, not 4')
    expect(() => trial.wait(shop.consume(owner, { filter: where.kindIs('heat') }))).to.throw('its filter is none')
    for (const call of [
      shop.consume(stranger),
      shop.askGroups(stranger, { action: 'remove', group: 'g' }),
      shop.askGroups(stranger, { action: 'reset', group: 'g', sinceMs: 0 }),
    ])
      expect(() => trial.wait(call)).to.throw('is not among the publishers')
  })
})
