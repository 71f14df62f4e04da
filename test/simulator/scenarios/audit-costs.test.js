import { expect } from 'chai'
import { withhold } from '../../support/withholding.js'
import { auditWarnings, stage } from '../audit-stage.js'
import { schemaOf } from '../domain.js'
import { Trial } from '../trial.js'

const asFirstRelease = (hello) => ({ ...hello, revision: 0, capacity: undefined })

/** Four full peers, and a light publisher that audits. */
function stagePublisher(schema, settings) {
  const trial = new Trial({ settings })
  const full = trial.grow(4, { latencyMs: 1 })
  const publisher = trial.join({ name: 'publisher', light: true, latencyMs: 1, settings: { audit: true } })
  trial.open([publisher], schemaOf(schema))
  trial.publish(publisher)
  trial.run(3000)
  const isItsLog = (log) => log.root && log.entries > 0
  const root = full.find((peer) => peer.status().logs.some(isItsLog))
  const { holders } = root.status().logs.find(isItsLog)
  return { trial, publisher, root, holder: trial.peers.get(holders[0]) }
}

/** The questions of one type that `peer` sends from now on. */
function watch(trial, peer, type) {
  const requests = []
  trial.intercept = (message, { process }) => {
    if (process.peer === peer && message.question?.type === type) requests.push(message)
    return message
  }
  return requests
}

describe('simulated: what an audit costs', function () {
  this.timeout(120_000)

  describe('a publisher', () => {
    it('gets a large event over a slow link', () => {
      const { trial, publisher } = stagePublisher()
      Object.assign(publisher, { bytesPerMs: 20, latencyMs: 20 })
      trial.wait(trial.send(publisher, undefined, new Uint8Array(250_000)), { withinMs: 40_000 })
      expect(publisher.status().counters.resends).to.equal(0)
      expect(auditWarnings(publisher)).to.eql([])
    })

    it('sends only one batch again while its root waits for a holder that has crashed', () => {
      const { trial, publisher, holder } = stagePublisher()
      const requests = watch(trial, publisher, 'publish')
      holder.crash({ silent: true })
      for (const call of Array.from({ length: 50 }, () => trial.send(publisher))) trial.wait(call)
      expect(requests).to.have.length(51)
    })

    it('waits twice as long after each silence, and no longer once answers are prompt', () => {
      const { trial, publisher } = stagePublisher()
      const resendsIn = (silenceMs) => {
        let swallowed = 0
        trial.intercept = (message) => (message.question?.type === 'publish' ? void swallowed++ : message)
        const call = trial.send(publisher)
        trial.run(silenceMs)
        trial.intercept = (message) => message
        trial.wait(call)
        return swallowed - 1
      }
      expect([resendsIn(15_000), resendsIn(4000)]).to.eql([2, 1])
    })

    it('keeps to the other way, though the root refuses later batches there for want of a swallowed one', () => {
      const { trial, full, holders } = stage({ peers: 2, schema: { replicas: 2 } })
      const hop = full.find((peer) => peer !== holders[0])
      const publisher = trial.join({
        name: 'streamer',
        signer: 'publisher',
        light: true,
        bootstrap: [hop],
        settings: { audit: true },
      })
      trial.open([publisher])
      trial.run(3000)
      trial.publish(publisher)
      const { auditor, overlay } = publisher.process.core
      const [{ cell }] = auditor.receipts.values()
      const [link] = overlay.links.to(hop.name)
      auditor.parts.detours.byCell.set(cell.id, { hop: link, untilMs: Infinity })
      withhold(hop.process.core, { forwarder: 'swallows' })
      const first = trial.send(publisher)
      for (let count = 0; count < 100 && !first.done; count++) {
        trial.run(100)
        trial.send(publisher)
      }
      trial.wait(first, { withinMs: 0 })
    })

    it('looks for witnesses again if at first none has answered', () => {
      const { trial, publisher } = stage({ peers: 4 })
      trial.intercept = (message) => (message.question?.type === 'audit' ? undefined : message)
      const call = trial.send(publisher)
      trial.run(30_000)
      trial.intercept = (message) => message
      trial.wait(call, { withinMs: 15_000 })
    })

    it('keeps the order of the batches that it takes to another cell', () => {
      const { trial, holders, publisher } = stage()
      withhold(holders[0].process.core, { root: 'hoards' })
      const requests = watch(trial, publisher, 'publish')
      for (const call of [trial.send(publisher), trial.send(publisher)]) trial.wait(call)
      const [first, second] = requests.filter(({ cell }) => cell.id !== requests[0].cell.id)
      expect([first.question.after, second.question.after]).to.eql([undefined, first.question.batch.header.first])
    })

    it('asks no less of a total order, which it cannot leave, after a holder has denied', () => {
      const { trial, publisher, holder } = stagePublisher(
        { order: 'total', replicas: 3 },
        { acknowledgeTimeoutMs: 30_000 },
      )
      withhold(holder.process.core, { holder: 'denies' })
      const requests = watch(trial, publisher, 'publish')
      const call = trial.send(publisher)
      trial.until(() => call.done, { withinMs: 40_000 })
      expect(call.failure?.message).to.include(`the suspect is ${holder.name}`)
      expect(requests.map(({ question }) => question.after)).not.to.include(undefined)
    })

    it('names no one while it cannot hear the root, and takes the spare for a holder', () => {
      const { trial, holders, publisher } = stage()
      holders[0].process.core.witness.testify = () => undefined
      trial.publish(publisher)
      expect(publisher.status().counters.recovered).to.be.above(0)
      expect(auditWarnings(publisher)).to.eql([])
    })

    it('makes do without the receipts of real holders of the first release, however far its witnesses are', () => {
      const trial = new Trial({ wire: 'direct' })
      trial.intercept = (message, { process: { peer } }) =>
        message.type === 'hello' && /^p\d*[1-9]$/.test(peer.name) ? asFirstRelease(message) : message
      const [gateway] = trial.grow(21)
      const publisher = trial.join({ name: 'publisher', light: true, bootstrap: [gateway], settings: { audit: true } })
      for (const name of ['a', 'b', 'c', 'd', 'e', 'f']) {
        trial.wait(publisher.open(name, schemaOf({ name, replicas: 3 })))
        trial.wait(publisher.publish(name, [{ id: trial.record.nextId() }]), { withinMs: 10_000 })
      }
      expect(auditWarnings(publisher).join()).to.include('upgrade it').and.not.include('suspect')
    })

    it('does not keep dialling peers of the first release', () => {
      const trial = new Trial({ wire: 'direct' })
      let greetings = 0
      trial.intercept = (message, { process: { peer } }) => {
        if (message.type !== 'hello' || peer.name === 'p1') return message
        if (peer.name !== 'publisher') return asFirstRelease(message)
        greetings++
        return message
      }
      trial.grow(6)
      trial.join({ name: 'publisher', light: true, settings: { audit: true } })
      trial.run(30_000)
      greetings = 0
      trial.run(90_000)
      expect(greetings).to.equal(0)
    })
  })

  it('keeps the order of a long catch-up on history that follows a short one', () => {
    const trial = new Trial({ settings: { maxLogBytes: 4 * 2 ** 20 } })
    trial.grow(4, { latencyMs: 1 })
    const publisher = trial.join({ name: 'publisher', light: true, latencyMs: 1 })
    const subscriber = trial.join({
      name: 'sub',
      light: true,
      latencyMs: 10,
      bytesPerMs: 100,
      settings: { audit: true },
    })
    trial.open([publisher], schemaOf({ replicas: 3, history: true }))
    trial.open([subscriber])
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.run(8000)
    for (const missed of [14, 170]) {
      const total = subscription.ids.length + missed
      const cut = trial.network.partition([subscriber])
      trial.run(6000)
      for (let count = 0; count < missed; count++) trial.publish(publisher, undefined, new Uint8Array(50_000))
      trial.network.heal(cut)
      trial.until(() => subscription.ids.length === total, { withinMs: 200_000 })
    }
    expect(subscription.ids).to.eql(subscription.ids.toSorted((a, b) => a - b))
  })

  describe('a witness', () => {
    it('answers a check that costs more than its link may spend at once', () => {
      const { trial, holders, publisher, subscriber } = stage()
      const subscription = trial.subscribe(subscriber)
      for (const { process } of trial.livePeers) process.core.context.settings.maxPullBytesPerSecond = 16 * 1024
      withhold(holders[0].process.core, { root: 'omits' })
      trial.publish(publisher)
      trial.run(60_000)
      expect(subscription.ids).to.eql([2])
    })

    it('signs no more for one link than its budget pays for', () => {
      const { trial, publisher } = stagePublisher()
      const requests = watch(trial, publisher, 'audit')
      trial.publish(publisher)
      const [{ cell, question }] = requests
      for (const { process } of trial.livePeers) process.core.context.settings.maxPullBytesPerSecond = 160 * 1024
      const answers = []
      for (let count = 0; count < 100; count++)
        publisher.process.core.requests.askVia(undefined, cell, question, ({ type }) => answers.push(type))
      trial.until(() => answers.length === 100)
      expect(answers.filter((type) => type === 'testimony')).to.have.length.within(5, 15)
    })

    it('signs receipts over a link whose budget a catch-up has spent', () => {
      const { trial, publisher } = stagePublisher()
      for (const { process } of trial.livePeers)
        for (const link of process.core.overlay.links.all()) link.pullsPaidUntilMs = Infinity
      trial.wait(trial.send(publisher), { withinMs: 1000 })
    })

    it('has one budget of steps for all the filters of a check, and shows what is left unmatched', () => {
      const { trial, holders, publisher, subscriber } = stage()
      const subscription = trial.subscribe(subscriber)
      withhold(holders[0].process.core, { root: 'omits' })
      let mostMatches = 0
      for (const { witness } of holders.slice(1).map(({ process }) => process.core)) {
        const sift = witness.sift.bind(witness)
        witness.sift = (span, _, wantsEntries) => {
          let matches = 0
          const costly = { text: 'costly', cost: 8000, scanCost: 0, matches: () => ++matches < 0 }
          const stretch = sift(span, Array(64).fill(costly), wantsEntries)
          mostMatches = Math.max(mostMatches, matches / span.entries.length)
          return stretch
        }
      }
      trial.publish(publisher)
      trial.run(15_000)
      expect(mostMatches).to.equal(2)
      expect(subscription.ids).to.eql([2])
    })
  })
})
