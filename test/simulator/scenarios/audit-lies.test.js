import { expect } from 'chai'
import { withhold } from '../../support/withholding.js'
import { auditWarnings, stage } from '../audit-stage.js'
import { where } from '../domain.js'

const DEADLINE_MS = 30_000
const WINDOW_MS = 60_000

/** Has `witness` name peers of the first release that do not exist, close to the key. */
function inventNeighbours({ witness, context }) {
  const neighboursOf = witness.neighboursOf.bind(witness)
  let firstRelease
  witness.neighboursOf = (cell) => {
    firstRelease ??= Array.from({ length: 2000 }, (_, at) => `x${at}`)
      .filter((id) => context.cryptography.positionOf(id)[0] === context.keyOf(cell)[0])
      .slice(0, 3)
    return { ...neighboursOf(cell), firstRelease, digest: new Uint8Array(8) }
  }
}

/**
 * Subscribes, and has the gateway pass one event on and no more. It answers each pull after `delayMs`, with that event.
 * `overstate` has it say that the log is longer by so many entries, in the tree of one of the filters.
 */
function stageStalling({ schema, delayMs, filters = [where.anything] }) {
  const staged = stage({ peers: 5, schema })
  const { trial, gateway, publisher, subscriber } = staged
  const { requests, context, overlay } = gateway.process.core
  subscriber.process.core.context.settings.minPeersForIndices = 0
  const joined = new Map()
  trial.intercept = (message, { process }) => {
    if (message.type === 'joined' && process.peer === gateway && message.cell.tapped)
      joined.set(message.cell.id, message)
    return message
  }
  const [subscription] = filters.map((filter) => trial.subscribe(subscriber, filter))
  trial.run(11_000)
  let passed
  trial.intercept = (message, { process }) => {
    if (process.peer !== gateway || !/^(span|progress|joined)$/.test(message.type) || message.isLie) return message
    return passed === undefined && message.span?.entries.length > 0 ? (passed = message) : undefined
  }
  trial.publish(publisher)
  trial.run(1500)
  const route = requests.route.bind(requests)
  const { epoch, entries } = passed.span
  const spanAt = (position) => ({ epoch, from: position, to: position + 1, entries: [{ ...entries[0], position }] })
  requests.route = (cell, question, respond, asker) => {
    if (question.type !== 'pull') return route(cell, question, respond, asker)
    const page = { type: 'page', span: spanAt(question.from), trim: { to: 0, ageMs: 0 } }
    return context.after('pullAgain', delayMs, () => respond(page))
  }
  let { to } = passed.span
  const overstate = (more, tree = 0) => {
    const [link] = overlay.links.to(subscriber.name)
    const heads = Array(8).fill(undefined)
    heads[passed.log] = [{ epoch, length: (to += more), open: true }]
    link.send({ ...[...joined.values()][tree], heads, isLie: true })
  }
  return { ...staged, subscription, overstate }
}

/** The gateway sets the subscriber back only while a witness's answer is on its way. */
function stageStallingAtAnswers({ schema, filters, treeAt = () => 0 } = {}) {
  const staged = stageStalling({ schema, filters, delayMs: 20 })
  const { gateway, subscriber, overstate } = staged
  const { requests, context } = gateway.process.core
  const route = requests.route
  requests.route = (cell, question, respond, asker) => {
    if (question.type !== 'audit' || asker?.peer !== subscriber.name) return route(cell, question, respond, asker)
    overstate(4, treeAt(context.nowMs))
    return context.after('pullAgain', 30, () => route(cell, question, respond, asker))
  }
  return staged
}

describe('simulated: lies told to an audit', function () {
  this.timeout(120_000)

  for (const peers of [3, 8]) {
    it(`counts no holder of the first release that two of ${peers} peers have made up`, () => {
      const { trial, holders, publisher, subscriber } = stage({ peers })
      const subscription = trial.subscribe(subscriber)
      withhold(holders[0].process.core, { root: 'hoards' })
      withhold(holders[1].process.core, { holder: 'denies' })
      for (const { process } of holders.slice(0, 2)) inventNeighbours(process.core)
      trial.publish(publisher)
      trial.run(DEADLINE_MS)
      expect(subscription.ids).to.eql([2])
      expect(auditWarnings(publisher).join()).not.to.include('upgrade')
    })
  }

  it('fetches an early event in whose place a witness has shown another', () => {
    const { trial, holders, publisher, subscriber } = stage()
    const subscription = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.run(200)
    withhold(holders[0].process.core, { root: 'omits' })
    const { witness } = holders[1].process.core
    const sift = witness.sift.bind(witness)
    let batch
    witness.sift = (span, ...rest) => {
      batch ??= span.entries.find((entry) => entry.batch.events[0].data.id === 2)?.batch
      return sift(batch ? { ...span, entries: span.entries.map((entry) => ({ ...entry, batch })) } : span, ...rest)
    }
    for (let count = 0; count < 4; count++) trial.publish(publisher)
    trial.run(DEADLINE_MS)
    expect(subscription.ids).to.eql([2, 3, 4, 5, 6])
  })

  it('fetches early events in whose place a gateway has repeated one', () => {
    const { trial, gateway, publisher, subscriber } = stage()
    const subscription = trial.subscribe(subscriber)
    let batch
    trial.intercept = (message, { process }) => {
      if (message.type !== 'span' || process.peer !== gateway) return message
      const entries = message.span.entries.map((entry) => ({ ...entry, batch: (batch ??= entry.batch) }))
      return { ...message, span: { ...message.span, entries } }
    }
    for (let count = 0; count < 4; count++) trial.publish(publisher)
    trial.run(DEADLINE_MS)
    expect(subscription.ids).to.eql([2, 3, 4, 5])
  })

  it('fetches for a second subscription what a root has made out to be older than it, and younger than the first', () => {
    const { trial, holders, publisher, subscriber } = stage({ peers: 5 })
    trial.subscribe(subscriber)
    trial.run(30_000)
    const second = trial.subscribe(subscriber, where.kindIs('heat'))
    const claimedMs = trial.nowMs - 10_000
    trial.run(20_000)
    trial.publish(publisher)
    trial.run(1000)
    trial.intercept = (message, { process }) => {
      const { type, span, answer } = message
      if (process.peer !== holders[0]) return message
      if (type === 'span') return { ...message, span: { ...span, entries: [], from: span.to } }
      if (answer?.type !== 'page') return message
      const entries = answer.span.entries.map((entry) => ({ ...entry, ageMs: Math.floor(trial.nowMs - claimedMs) }))
      return { ...message, answer: { ...answer, span: { ...answer.span, entries } } }
    }
    trial.publish(publisher)
    trial.run(DEADLINE_MS)
    expect(second.ids).to.eql([2, 3])
  })

  describe('by a parent that keeps a subscriber catching up', () => {
    it('hold events back for one window only', () => {
      const { trial, publisher, subscription, overstate } = stageStalling({ delayMs: 2000 })
      overstate(1e6)
      trial.run(3000)
      trial.publish(publisher)
      trial.run(WINDOW_MS - 10_000)
      expect(subscription.ids).to.eql([2])
      trial.run(10_000 + DEADLINE_MS)
      expect(subscription.ids).to.eql([2, 3])
    })

    it('do so too if it lets the subscriber catch up between the answers of witnesses', () => {
      const { trial, publisher, subscription } = stageStallingAtAnswers()
      trial.publish(publisher)
      trial.run(WINDOW_MS + DEADLINE_MS)
      expect(subscription.ids).to.eql([2, 3])
    })

    it('do so too if it sets back two subscriptions in turns', () => {
      const { trial, publisher, subscription } = stageStallingAtAnswers({
        schema: { indices: ['kind'] },
        filters: [where.kindIs('heat'), where.kindIs('wind')],
        treeAt: (nowMs) => Math.floor(nowMs / 40_000) % 2,
      })
      trial.publish(publisher)
      trial.run(WINDOW_MS + DEADLINE_MS)
      expect(subscription.ids).to.eql([2, 3])
    })

    it('lead to a warning where there is history, if it does so between the answers', () => {
      const { trial, subscriber } = stageStallingAtAnswers({ schema: { history: true } })
      trial.run(WINDOW_MS - 5000)
      expect(auditWarnings(subscriber)).to.eql([])
      trial.run(DEADLINE_MS)
      expect(auditWarnings(subscriber).join()).to.include('is not audited')
    })

    it('lead to a warning where there is history', () => {
      const { trial, subscriber, overstate } = stageStalling({ schema: { history: true }, delayMs: 2000 })
      overstate(1e6)
      trial.run(WINDOW_MS - 5000)
      expect(auditWarnings(subscriber)).to.eql([])
      trial.run(15_000)
      expect(auditWarnings(subscriber).join()).to.include('is not audited')
    })
  })
})
