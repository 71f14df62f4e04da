import { expect } from 'chai'
import { withhold } from '../../support/withholding.js'
import { auditWarnings, stage, suspectsOf } from '../audit-stage.js'
import { fetchOptions, schemaOf, where } from '../domain.js'
import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'
import { homeRootsOf, reshard } from '../world/splits.js'

const DEADLINE_MS = 30_000
const READINGS = [10, 60, 70, 20, 80, 90].map((level) => ({ kind: 'heat', level }))

const kindsOf = ({ breaches }) => [...new Set(breaches.map(({ kind }) => kind))]

/** Publishes while some peers withhold, and tells what the subscriber has by the deadline. */
function play(corrupt, setUp) {
  const staged = stage(setUp)
  const { trial, publisher, subscriber } = staged
  const subscription = trial.subscribe(subscriber, where.levelAbove(50))
  for (const [peer, manner] of corrupt(staged)) withhold(peer.process.core, manner)
  for (const reading of READINGS) trial.send(publisher, [reading])
  trial.run(DEADLINE_MS)
  return { ...staged, subscription, levels: subscription.events.map(({ data }) => data.level) }
}

/** The root of `cell` acknowledges the next batch that is published, shows it to no one, and denies having it. */
function withholdNextBatch(trial, { witness }, cell) {
  let withheld
  const isWithheld = ({ source, header }) => source === withheld?.source && header.first === withheld.header.first
  trial.intercept = (message) => {
    if (message.question?.type === 'publish') withheld ??= message.question.batch
    if (!/^(copy|span)$/.test(message.type) || message.cell.id !== cell.id) return message
    const entries = message.span.entries.filter(({ batch }) => !isWithheld(batch))
    return { ...message, span: { ...message.span, entries } }
  }
  const holds = witness.holds.bind(witness)
  witness.holds = (log, named) =>
    holds(log, named) && !(log?.cell.id === cell.id && isWithheld({ source: named.source, header: named }))
}

/** Holds up the messages for which `isHeldUp` is true. Returns what ends that, and sends them on. */
function holdUp(trial, isHeldUp) {
  const heldUp = []
  trial.intercept = (message, { process, other }) => {
    if (!isHeldUp(message, process.peer)) return message
    heldUp.push(() => process.core.overlay.links.to(other.process.peer.name)[0].send(message))
    return undefined
  }
  return () => {
    trial.intercept = undefined
    for (const send of heldUp) send()
  }
}

/** Cuts `subscriber` off while `meanwhile` runs, and then keeps it from its trees. Returns what lets it in, to pull the rest. */
function keepFromTrees(trial, subscriber, meanwhile) {
  trial.network.partition([subscriber])
  trial.run(10_000)
  meanwhile()
  const release = holdUp(trial, ({ type }) => type === 'joined')
  trial.network.heal()
  return release
}

const spansFrom = (parent) => (message, sender) => sender === parent && /^(span|progress|joined)$/.test(message.type)
const levelsOf = ({ events }) => events.map(({ data }) => data.level)

/** Has `peer` tell the network, for so long, that it cannot reach another. */
function reportSplit(trial, peer, durationMs) {
  const { splits } = peer.process.core.overlay
  const tick = splits.tick.bind(splits)
  const untilMs = trial.nowMs + durationMs
  splits.tick = (unreachable) => tick(trial.nowMs < untilMs ? ['stranger'] : unreachable)
}

function without(mechanism, script) {
  const restore = sabotage(mechanism)
  try {
    return script()
  } finally {
    restore()
  }
}

describe('simulated: audits', function () {
  this.timeout(120_000)

  describe('receipts', () => {
    const cases = {
      'a root that neither copies nor passes on': ({ holders: [root] }) => [[root, { root: 'hoards' }]],
      'a root that also denies having the events': ({ holders: [root] }) => [[root, { root: 'forgets' }]],
      'a forwarder that acknowledges by itself': ({ gateway }) => [[gateway, { forwarder: 'lies' }]],
    }
    for (const [name, corrupt] of Object.entries(cases)) {
      it(`get events past ${name}, and name it`, () => {
        const staged = play(corrupt)
        const [[culprit]] = corrupt(staged)
        expect(staged.levels).to.eql([60, 70, 80, 90])
        expect(suspectsOf(staged.publisher)).to.have.length(1)
        expect(suspectsOf(staged.publisher)[0].match(/\bp\d\b/g)).to.eql([culprit.name])
        expect(without('receipts', () => play(corrupt)).levels).to.eql([])
      })
    }

    it('get events past a forwarder that swallows requests', () => {
      const corrupt = ({ gateway }) => [[gateway, { forwarder: 'swallows' }]]
      expect(play(corrupt).levels).to.eql([60, 70, 80, 90])
      expect(without('receipts', () => play(corrupt)).levels).to.eql([])
    })

    it('send events the way by which the root has answered, where it is the one way that does not swallow them', () => {
      const isInTime = () => {
        const { trial, full, holders } = stage({ peers: 10 })
        const publisher = trial.join({ signer: 'publisher', bootstrap: full, settings: { audit: true } })
        trial.open([publisher])
        const open = full.find((peer) => !holders.includes(peer))
        const isSwallowed = ({ type }, { process, other }) =>
          type === 'request' && process.peer === publisher && other.process.peer !== open
        trial.intercept = (message, end) => (isSwallowed(message, end) ? undefined : message)
        const call = trial.send(publisher, [READINGS[0]])
        trial.run(DEADLINE_MS)
        return call.done
      }
      expect(isInTime()).to.equal(true)
      expect(without('proven-ways', isInTime)).to.equal(false)
    })

    it('leave a forwarder that acknowledges by itself within seconds, though a holder signs for anything', () => {
      const { trial, holders, gateway, publisher } = stage()
      withhold(gateway.process.core, { forwarder: 'lies' })
      withhold(holders[1].process.core, { holder: 'signs' })
      const call = trial.send(publisher, [READINGS[0]])
      trial.run(10_000)
      expect(call).to.include({ done: true, failure: undefined })
    })

    it('are not satisfied by a root and one holder that sign for each other', () => {
      const { levels } = play(({ holders: [root, holder] }) => [
        [root, { root: 'hoards' }],
        [holder, { holder: 'signs' }],
      ])
      expect(levels).to.eql([60, 70, 80, 90])
    })

    it('get events past a root that denies having them while a holder signs for anything, and name no one', () => {
      const { levels, publisher } = play(({ holders: [root, holder] }) => [
        [root, { root: 'forgets' }],
        [holder, { holder: 'signs' }],
      ])
      expect(levels).to.eql([60, 70, 80, 90])
      expect(auditWarnings(publisher)).to.eql([])
    })

    describe('get one event past a root that takes all the others', () => {
      const expectHeld = (corrupt) => {
        const { trial, holders, publisher } = stage()
        corrupt(holders)
        const [home] = homeRootsOf(trial).filter(({ log }) => log.tailed.size > 0)
        withholdNextBatch(trial, holders[0].process.core, home.log.cell)
        const call = trial.send(publisher)
        for (let second = 0; second < DEADLINE_MS / 1000; second++) {
          trial.run(1000)
          trial.send(publisher)
        }
        expect(call).to.include({ done: true, failure: undefined })
        return { holders, publisher }
      }

      it('when it is alone, and name only the root', () => {
        const { holders, publisher } = expectHeld(() => undefined)
        expect(suspectsOf(publisher)).to.eql([`the root ${holders[0].name}`])
      })

      it('when a holder signs for anything', () => {
        expectHeld(([, holder]) => withhold(holder.process.core, { holder: 'signs' }))
      })
    })

    it('get many events past a root that takes each only at its last try', () => {
      const { trial, holders, publisher } = stage()
      const { witness } = holders[0].process.core
      const [{ log }] = homeRootsOf(trial).filter(({ log }) => log.tailed.size > 0)
      const tries = new Map()
      trial.intercept = (message, { process }) => {
        const first = process.peer === publisher ? message.question?.batch?.header.first : undefined
        if (first !== undefined) tries.set(first, 1 + (tries.get(first) ?? 0))
        return message
      }
      const holds = witness.holds.bind(witness)
      witness.holds = (kept, named) =>
        holds(kept, named) && (kept.cell.id !== log.cell.id || tries.get(named.first) > 2 * (named.first + 1))
      const calls = Array.from({ length: 20 }, () => trial.send(publisher))
      trial.run(DEADLINE_MS)
      expect(calls.filter(({ done, failure }) => done && failure === undefined)).to.have.length(20)
    })

    it('name the forwarder that acknowledged, though a read has changed the way since', () => {
      const { trial, gateway, publisher } = stage()
      const { parts } = publisher.process.core.auditor
      const [{ log }] = homeRootsOf(trial).filter(({ log }) => log.tailed.size > 0)
      withhold(gateway.process.core, { forwarder: 'lies' })
      let tries = 0
      trial.intercept = (message, { process }) => {
        if (process.peer === publisher && message.question?.type === 'publish') tries++
        return message
      }
      const call = trial.send(publisher)
      trial.until(() => tries === 2)
      parts.detours.change(log.cell)
      trial.wait(call)
      expect(suspectsOf(publisher)).to.eql([`${gateway.name}, or a peer between it and the root`])
    })

    for (const name of ['a root that neither copies nor passes on', 'a forwarder that acknowledges by itself']) {
      it(`do not name what seems ${name} while two full peers cannot reach each other`, () => {
        const { levels, publisher } = play((staged) => {
          reportSplit(staged.trial, staged.gateway, DEADLINE_MS)
          return cases[name](staged)
        })
        expect(levels).to.eql([60, 70, 80, 90])
        expect(auditWarnings(publisher)).to.eql([])
      })
    }

    it('are signed for events that a full log has only on its disk, which are not stored again', () => {
      const { trial, full, publisher } = stage({ schema: { history: true } })
      for (const { process } of full) process.core.context.settings.maxLogBytes = 1000
      const [{ log }] = homeRootsOf(trial).filter(({ log }) => log.tailed.size > 0)
      const calls = READINGS.map((reading) => trial.send(publisher, [reading]))
      for (const call of calls) trial.wait(call)
      expect(log.segments.map(({ length }) => length)).to.eql([1 + READINGS.length])
    })

    it('are signed for events that look old because they were copied from a disk', () => {
      const { trial, publisher } = stage({ schema: { history: true } })
      const untilMs = trial.nowMs + 2500
      trial.intercept = (message) => {
        if (message.question?.type === 'audit' && trial.nowMs < untilMs) return undefined
        if (message.type !== 'copy') return message
        const entries = message.span.entries.map((entry) => ({ ...entry, ageMs: 300_000 }))
        return { ...message, span: { ...message.span, entries }, trim: { ...message.trim, restoredAgeMs: 0 } }
      }
      // The first event would keep the later ones in memory.
      for (const { process } of trial.holdersOf(publisher).slice(1))
        for (const log of process.core.logs.logsOf(trial.domain)) for (const each of log.tailed) log.forget(each, 1)
      const calls = READINGS.map((reading) => trial.send(publisher, [reading]))
      for (const call of calls) trial.wait(call)
      expect(publisher.status().counters.recovered).to.equal(0)
    })

    it('get events past a root that keeps changing its word', () => {
      const { trial, holders, publisher } = stage()
      const { core } = holders[0].process
      const testify = core.witness.testify.bind(core.witness)
      withhold(core, { root: 'hoards' })
      let answers = 0
      core.witness.testify = (...asked) => {
        const holds = ++answers % 4 !== 0
        core.witness.holds = () => holds
        testify(...asked)
      }
      const call = trial.send(publisher)
      trial.run(2 * DEADLINE_MS)
      expect(call).to.include({ done: true, failure: undefined })
    })

    it('leave moved events in the history, once each, for a peer that does not audit', () => {
      const { trial, holders, gateway, publisher } = play(({ holders: [root] }) => [[root, { root: 'hoards' }]], {
        schema: { history: true },
      })
      expect(publisher.status().counters.recovered).to.equal(READINGS.length)
      holders[0].crash()
      trial.open([gateway])
      const fetch = trial.subscribe(gateway, where.anything, fetchOptions({}))
      trial.until(() => !fetch.open)
      expect(fetch.ids).to.eql([1, 2, 3, 4, 5, 6, 7])
    })

    for (const holder of ['denies', 'mute']) {
      it(`let a publish through in a network of three, of which one ${holder === 'mute' ? 'is mute' : holder}`, () => {
        const { trial, holders, publisher, subscriber } = stage({ peers: 3 })
        const subscription = trial.subscribe(subscriber)
        withhold(holders[2].process.core, { holder })
        const call = trial.publish(publisher)
        expect(subscription.ids).to.eql([call.events[0].data.id])
      })
    }

    it('fail a publish to a total order whose root withholds, and name the root', () => {
      const trial = new Trial({ wire: 'direct', settings: { acknowledgeTimeoutMs: 20_000 } })
      const full = trial.grow(4)
      const publisher = trial.join({ name: 'publisher', light: true, settings: { audit: true } })
      trial.open([publisher], schemaOf({ order: 'total' }))
      trial.publish(publisher)
      const root = full.find((peer) => peer.status().logs.some((log) => log.root && log.entries > 0))
      withhold(root.process.core, { root: 'hoards' })
      const call = trial.send(publisher)
      trial.until(() => call.done)
      expect(call.failure.message).to.include('the suspect is').and.include(root.name)
    })
  })

  describe('checks', () => {
    const cases = {
      'a root leaves out of its spans': ({ holders: [root] }) => [[root, { root: 'omits' }]],
      'a root leaves out, though a holder covers for it': ({ holders: [root, holder] }) => [
        [root, { root: 'omits' }],
        [holder, { holder: 'signs' }],
      ],
      'a forwarder drops': ({ gateway }) => [[gateway, { forwarder: 'drops' }]],
    }
    for (const [name, corrupt] of Object.entries(cases)) {
      it(`fetch what ${name}, and name it`, () => {
        const staged = play(corrupt, { wire: 'encoded' })
        const [[culprit]] = corrupt(staged)
        expect(staged.levels).to.eql([60, 70, 80, 90])
        expect(staged.subscriber.status().counters).to.include({ recovered: 4, suspicions: 1 })
        expect(suspectsOf(staged.subscriber)[0].match(/\bp\d\b/g)).to.include(culprit.name)
        expect(kindsOf(staged.trial.record)).to.eql([])
        expect(without('checks', () => play(corrupt)).levels).to.eql([])
      })
    }

    it('deliver a withheld event once, and after later ones', () => {
      const { levels, trial } = play(({ holders: [root] }) => [[root, { root: 'omits', every: 2 }]])
      expect(levels).to.have.members([60, 70, 80, 90]).and.have.length(4)
      expect(kindsOf(trial.record)).to.eql(['disordered'])
    })

    it('fetch in order from under a parent that passes nothing on, and blame it only after the window', () => {
      const { trial, gateway, publisher, subscriber } = stage()
      const subscription = trial.subscribe(subscriber)
      const isMuted = ({ type }, { process }) => process.peer === gateway && /^(span|progress|joined)$/.test(type)
      trial.intercept = (message, end) => (isMuted(message, end) ? undefined : message)
      trial.stream(publisher, { durationMs: 90_000, everyMs: 3000 })
      trial.run(DEADLINE_MS)
      expect(subscription.events).to.have.length.above(3)
      expect(auditWarnings(subscriber)).to.eql([])
      trial.run(90_000)
      expect(subscription.events).to.have.length(30)
      expect(suspectsOf(subscriber).join()).to.include(gateway.name)
      expect(kindsOf(trial.record)).to.eql([])
    })

    it('fetch for each subscription only what it is owed', () => {
      const { trial, holders, publisher, subscriber } = stage({ schema: { indices: ['kind'] } })
      const early = trial.subscribe(subscriber, where.levelAbove(50))
      withhold(holders[0].process.core, { root: 'omits' })
      const publish = (level) => trial.publish(publisher, [{ kind: 'heat', level }])
      ;[10, 60, 90].forEach(publish)
      const late = trial.subscribe(subscriber)
      trial.wait(early.setFilter(where.levelBetween(0, 70)))
      ;[20, 80].forEach(publish)
      trial.run(DEADLINE_MS)
      expect([early, late].map(levelsOf)).to.eql([
        [60, 20],
        [20, 80],
      ])
    })

    describe('that have run ahead of a tree', () => {
      it('let no earlier event follow that only a new filter matches', () => {
        const { trial, gateway, publisher, subscriber } = stage()
        const subscription = trial.subscribe(subscriber, where.levelAbove(50))
        // For its sake, the tree brings what the first filter does not match.
        trial.subscribe(subscriber)
        const release = holdUp(trial, spansFrom(gateway))
        trial.publish(publisher, READINGS.slice(0, 2))
        trial.publish(publisher, READINGS.slice(3, 5))
        trial.until(() => subscription.events.length === 2)
        subscription.setFilter(where.anything)
        release()
        trial.publish(publisher, [{ kind: 'heat', level: 30 }])
        trial.settle()
        expect(levelsOf(subscription)).to.eql([60, 80, 30])
      })

      it('leave the gap for what a partition has cost to come when the tree is back', () => {
        const { trial, full, publisher, subscriber } = stage()
        const subscription = trial.subscribe(subscriber)
        for (const { process } of full) process.core.context.settings.maxLogBytes = 3000
        const release = keepFromTrees(trial, subscriber, () => {
          for (let count = 0; count < 20; count++) trial.publish(publisher)
        })
        trial.until(() => subscription.events.length > 0)
        expect(subscription.gaps).to.eql([])
        release()
        trial.converge()
        expect(subscription.gaps).to.have.length(1)
        expect(kindsOf(trial.record)).not.to.include('missing')
      })

      /** Heals a partition after the first of two events has left all memories, and keeps the subscriber from its trees. */
      function outlastMemory() {
        const { trial, publisher, subscriber } = stage({ schema: { history: true } })
        const subscription = trial.subscribe(subscriber)
        const release = keepFromTrees(trial, subscriber, () => {
          trial.publish(publisher, [READINGS[0]])
          trial.run(130_000)
          trial.publish(publisher, [READINGS[1]])
        })
        return { trial, subscription, release }
      }

      it('wait for the history that no witness has in memory any more', () => {
        const { trial, subscription, release } = outlastMemory()
        trial.run(DEADLINE_MS)
        release()
        trial.settle()
        expect(levelsOf(subscription)).to.eql([10, 60])
      })

      it('wait for that history no longer than the window', () => {
        const { trial, subscription } = outlastMemory()
        trial.run(60_000 + DEADLINE_MS)
        expect(levelsOf(subscription)).to.eql([60])
      })

      it('wait no longer for witnesses whose memory keeps overflowing', () => {
        const { trial, full, publisher, subscriber } = stage({ schema: { history: true } })
        const subscription = trial.subscribe(subscriber)
        for (const { witness } of full.map(({ process }) => process.core)) {
          witness.startIn = ({ tail, length }) => tail.since(witness.context.nowMs - 9000)[0]?.position ?? length
        }
        keepFromTrees(trial, subscriber, () => {
          trial.stream(publisher, { durationMs: 120_000, everyMs: 1000 })
          trial.run(15_000)
        })
        trial.run(60_000 + DEADLINE_MS)
        expect(subscription.events).not.to.be.empty
      })

      it('take no event from before the subscription that a slow copy makes look younger', () => {
        const { trial, holders, subscriber } = stage()
        const publisher = trial.peers.get('scout')
        holdUp(trial, ({ type }) => type === 'copied')
        trial.send(publisher, [READINGS[0]])
        trial.run(2000)
        const subscription = trial.subscribe(subscriber)
        trial.send(publisher, [READINGS[1]])
        const { witness } = holders[0].process.core
        const sift = witness.sift.bind(witness)
        witness.sift = (span, ...more) => {
          const entries = span.entries.map((entry) => ({ ...entry, ageMs: Math.max(0, entry.ageMs - 3000) }))
          return sift({ ...span, entries }, ...more)
        }
        const testify = witness.testify.bind(witness)
        witness.testify = (...asked) => subscription.events.length > 0 && testify(...asked)
        trial.run(2 * DEADLINE_MS)
        expect(levelsOf(subscription)).to.eql([60])
      })

      /** The subscription begins between two events that the root cannot confirm, until a witness has supplied the second. */
      function beginBetween({ replays = false, corrupt = () => undefined } = {}) {
        const { trial, full, subscriber } = stage({ schema: { history: true } })
        const publisher = trial.peers.get('scout')
        for (const { process } of full) corrupt(process.core)
        const release = holdUp(trial, ({ type }) => type === 'copied')
        trial.send(publisher, [READINGS[0]])
        trial.run(2000)
        const replay = replays ? { type: 'since', sinceMs: subscriber.process.wallMs } : undefined
        const subscription = trial.subscribe(subscriber, where.anything, { replay })
        trial.send(publisher, [READINGS[1]])
        trial.until(() => levelsOf(subscription).includes(60))
        release()
        trial.publish(publisher, [READINGS[2]])
        trial.run(DEADLINE_MS)
        return levelsOf(subscription)
      }

      it('let no event from before the subscription follow', () => {
        expect(beginBetween()).to.eql([60, 70])
      })

      it('bring such an event in order to a subscription that starts in the past', () => {
        expect(beginBetween({ replays: true })).to.eql([10, 60, 70])
      })

      it('bring it late to that subscription if the witnesses leave it out', () => {
        const corrupt = ({ witness }) => {
          const sift = witness.sift.bind(witness)
          witness.sift = (span, ...more) =>
            sift({ ...span, entries: span.entries.filter(({ position }) => position !== 1) }, ...more)
        }
        expect(beginBetween({ replays: true, corrupt })).to.eql([60, 10, 70])
      })

      it('bring the stored events of a replay first, while the root lacks their segment', () => {
        const { trial, publisher, subscriber } = stage({ schema: { history: true } })
        trial.intercept = (message) => {
          if (message.type === 'joined') return { ...message, heads: message.heads.map((heads) => heads && []) }
          return /^(span|progress)$/.test(message.type) ? undefined : message
        }
        const subscription = trial.subscribe(subscriber, where.anything, { replay: { type: 'since', sinceMs: 0 } })
        trial.publish(publisher, [READINGS[0]])
        trial.until(() => levelsOf(subscription).includes(10))
        expect(levelsOf(subscription)).to.eql([50, 10])
      })

      it('let no earlier event follow that only a new filter matches, though its age is in doubt', () => {
        const { trial, publisher, subscriber } = stage()
        const subscription = trial.subscribe(subscriber, where.levelAbove(50))
        const release = keepFromTrees(trial, subscriber, () => trial.publish(publisher, READINGS.slice(0, 2)))
        trial.until(() => subscription.events.length === 1)
        release()
        trial.intercept = (message) => {
          const { answer } = message
          if (answer?.type !== 'page') return message
          return { ...message, answer: { ...answer, trim: { ...answer.trim, restoredAgeMs: 1 } } }
        }
        trial.wait(subscription.setFilter(where.anything))
        trial.publish(publisher, [READINGS[3]])
        trial.settle()
        expect(levelsOf(subscription)).to.eql([60, 20])
      })

      for (const [name, trim] of Object.entries({
        'a witness': undefined,
        'a restarted root too': { restoredAgeMs: 1 },
      })) {
        it(`lose no event that ${name} makes out to be older than the subscription`, () => {
          const { trial, full, publisher, subscriber } = stage()
          const subscription = trial.subscribe(subscriber)
          const backdate = (span) => ({
            ...span,
            entries: span.entries.map((entry) => (entry.position === 1 ? { ...entry, ageMs: 100_000 } : entry)),
          })
          for (const { witness } of full.map(({ process }) => process.core)) {
            const sift = witness.sift.bind(witness)
            witness.sift = (span, ...more) => sift(backdate(span), ...more)
          }
          const release = keepFromTrees(trial, subscriber, () => {
            for (const reading of READINGS.slice(0, 2)) trial.publish(publisher, [reading])
          })
          trial.until(() => subscription.events.length > 0)
          release()
          trial.intercept = (message) => {
            const { answer } = message
            if (answer?.type !== 'page' || trim === undefined) return message
            return { ...message, answer: { ...answer, span: backdate(answer.span), trim: { ...answer.trim, ...trim } } }
          }
          trial.publish(publisher, [READINGS[2]])
          trial.run(DEADLINE_MS)
          expect(levelsOf(subscription)).to.eql([60, 10, 70])
        })
      }
    })

    it('blame no one for a silent tree while two full peers cannot reach each other', () => {
      const { trial, gateway, publisher, subscriber } = stage()
      const subscription = trial.subscribe(subscriber)
      holdUp(trial, spansFrom(gateway))
      reportSplit(trial, gateway, 120_000)
      trial.stream(publisher, { durationMs: 90_000, everyMs: 3000 })
      trial.run(120_000)
      expect(subscription.events).to.have.length(30)
      expect(auditWarnings(subscriber)).to.eql([])
    })

    it('blame no one for an old event that looks young at a witness which is back from its disk', () => {
      const { trial, holders, subscriber } = stage({ schema: { history: true } })
      const [home] = homeRootsOf(trial).filter(({ log }) => log.tailed.size > 0)
      const [{ epoch }] = home.log.segments
      holders[0].crash()
      trial.run(2 * DEADLINE_MS + 5000)
      // The subscription learns of the old segment only once it is in force.
      const hide = (heads) => heads?.filter((head) => head.epoch !== epoch)
      trial.intercept = (message) =>
        message.type === 'joined' ? { ...message, heads: message.heads.map(hide) } : message
      const subscription = trial.subscribe(subscriber)
      trial.intercept = undefined
      const { witness, context } = holders[2].process.core
      trial.publish(trial.peers.get('scout'))
      trial.run(1000)
      expect(subscription.ids).to.eql([2])

      const segment = witness.logs.find(home.log.cell).log.segment(epoch)
      segment.restoredAtMs = segment.tail.oldest.appendedMs = context.nowMs
      trial.run(DEADLINE_MS)

      expect(subscription.ids).to.eql([2, 1])
      expect(auditWarnings(subscriber)).to.eql([])
    })

    it('blame no one for an old event that looks young at a witness which was frozen', () => {
      const { trial, holders, subscriber } = stage()
      const publisher = trial.peers.get('scout')
      publisher.skewMs += 60_000
      holders[2].pause()
      trial.publish(publisher)
      const subscription = trial.subscribe(subscriber)
      trial.run(15_000)
      holders[2].resume()
      trial.run(DEADLINE_MS)
      expect(subscription.ids).to.eql([2])
      expect(auditWarnings(subscriber)).to.eql([])
    })

    it('go on for one subscription while another does not read', () => {
      const { trial, holders, publisher, subscriber } = stage()
      subscriber.process.core.context.settings.maxSubscriptionBytes = 700
      const [stalled, reading] = [0, 1].map(() => trial.subscribe(subscriber))
      stalled.stall()
      withhold(holders[0].process.core, { root: 'omits' })
      for (const reading of READINGS) trial.publish(publisher, [reading])
      trial.run(2 * DEADLINE_MS)
      expect(reading.events).to.have.length(READINGS.length)
      stalled.resume()
      trial.settle()
    })

    it('take nothing from a witness that says that there is nothing, and shun no one on its word', () => {
      const { levels, trial, holders, subscriber, publisher } = play(({ holders: [, ...others] }) =>
        others.map((holder) => [holder, { holder: 'signs' }]),
      )
      expect(levels).to.eql([60, 70, 80, 90])
      expect([subscriber, publisher].flatMap(auditWarnings)).to.eql([])
      expect(trial.holdersOf(publisher)).to.eql(holders)
      expect(kindsOf(trial.record)).to.eql([])
    })
  })

  it('takes a damaged question, and nonsense that a witness has signed, for no answer', () => {
    const { trial, holders, publisher, subscriber } = stage({ wire: 'encoded' })
    const subscription = trial.subscribe(subscriber)
    withhold(holders[0].process.core, { root: 'omits' })
    const { witness } = holders[1].process.core
    const sift = witness.sift.bind(witness)
    const nonsense = [{ epoch: 'none' }, { from: 1e9 }, { to: 0 }]
    witness.sift = (...given) => ({ ...sift(...given), ...trial.random.pick(nonsense) })
    let damaged = 0
    trial.intercept = (message) => {
      if (message.question?.type !== 'audit' || !trial.random.chance(0.2)) return message
      const inquiry = message.question.inquiry.slice()
      inquiry[trial.random.integer(0, inquiry.length - 1)] ^= 1 << trial.random.integer(0, 7)
      damaged++
      return { ...message, question: { ...message.question, inquiry } }
    }

    trial.stream(publisher, { durationMs: 30_000, everyMs: 1000 })
    trial.run(3 * DEADLINE_MS)

    expect(damaged).to.be.above(100)
    expect(subscription.events).to.have.length(30)
    expect(kindsOf(trial.record)).to.eql([])
  })

  it('keeps its own events in a cell that has split, and fetches those that a shard withholds', () => {
    const { trial, holders, gateway, publisher, subscriber } = stage()
    const subscription = trial.subscribe(subscriber)
    const [home] = homeRootsOf(trial)
    reshard(home, 2)
    trial.until(() => home.log.sharding.shards === 2 && home.root.splitting.isAtRest)
    const entriesAtHome = () => holders[0].status().logs.find(({ cell }) => cell === home.log.cell.number).entries
    const before = entriesAtHome()
    withhold(gateway.process.core, { forwarder: 'drops' })

    trial.publish(publisher)
    trial.publish(trial.peers.get('scout'))
    trial.run(DEADLINE_MS)

    expect(entriesAtHome()).to.equal(before + 1)
    expect(subscription.ids).to.have.members([2, 3])
    expect(subscriber.status().counters.recovered).to.equal(2)
  })

  it('blames no one for a denial that only looks long because the publisher was frozen', () => {
    const { trial, holders, publisher } = stage()
    trial.publish(publisher)
    const { witness } = holders[2].process.core
    let denials = 0
    witness.holds = () => {
      if (++denials === 2) {
        delete witness.holds
        publisher.pause()
        trial.clock.after(4000, () => publisher.resume())
      }
      return false
    }
    publisher.process.core.context.settings.linkTimeoutMs = 2000

    trial.publish(publisher)

    expect(denials).to.equal(2)
    expect(auditWarnings(publisher)).to.eql([])
  })

  it('does not take the fourth closest peer for a holder, while a holder that the publisher has lost is silent', () => {
    const { trial, full, holders } = stage({ peers: 4 })
    const [root, second, third] = holders
    const spare = full.find((peer) => !holders.includes(peer))
    const writer = trial.join({ name: 'writer', signer: 'publisher', light: true, settings: { audit: true } })
    trial.open([writer])
    trial.publish(writer)
    const { auditor, overlay } = writer.process.core
    const [panel] = auditor.panels.values()
    Object.assign(panel.find(third.name), { isProven: false, informants: [root.name] })
    const isKnown = () => [second, spare].map(({ name }) => panel.isRankKnown(name))
    expect(isKnown()).to.eql([true, true])
    overlay.book.lose({ peer: third.name, addresses: [] }, false)
    expect(isKnown()).to.eql([true, false])
  })

  it('blames no one for a crash of the root, or for a partition', () => {
    const { trial, full, holders, publisher, subscriber } = stage()
    trial.subscribe(subscriber)
    trial.stream(publisher, { durationMs: 50_000, everyMs: 500 })
    trial.run(5000)
    holders[0].crash({ silent: true })
    trial.run(10_000)
    trial.network.partition([subscriber, holders[1], full.find((peer) => !holders.includes(peer))])
    trial.run(30_000)
    trial.network.heal()
    trial.run(DEADLINE_MS)
    trial.settle()
    expect([subscriber, publisher].flatMap(auditWarnings)).to.eql([])
  })
})
