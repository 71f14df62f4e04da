import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import { DOMAIN, schemaOf } from '../domain.js'
import { Trial } from '../trial.js'

const strictSchema = (minReplicas, version = 1) =>
  loadSchema(JSON.stringify({ ...JSON.parse(schemaOf({ version, replicas: 3 }).text), minReplicas }))

function stageWith({ peers, minReplicas, intercept, ...options }) {
  const trial = new Trial(options)
  trial.intercept = intercept
  const full = trial.grow(peers)
  const publisher = trial.join({ name: 'publisher', light: true })
  trial.open([publisher], strictSchema(minReplicas))
  return { trial, full, publisher }
}

function failureOf(trial, call) {
  trial.until(() => call.done, { withinMs: 100_000 })
  return call.failure
}

describe('simulated: minReplicas', () => {
  it('waits for enough holders, and then acknowledges in order', () => {
    const { trial, publisher } = stageWith({ peers: 1, minReplicas: 2 })
    const subscription = trial.subscribe(publisher)

    const calls = [trial.send(publisher), trial.send(publisher)]
    trial.run(30_000)
    expect(calls.filter(({ done }) => done)).to.be.empty
    trial.grow(1)
    for (const call of calls) trial.wait(call)
    trial.settle()

    expect(subscription.ids).to.eql([1, 2])
  })

  it('fails with the cause, and stores nothing, while there are too few', () => {
    const { trial, full, publisher } = stageWith({ peers: 2, minReplicas: 3 })

    const failure = failureOf(trial, trial.send(publisher))

    expect(failure.kind).to.equal('unanswered')
    expect(failure.message).to.include(`${DOMAIN} needs 3 holders (minReplicas), and has only 2`)
    expect(publisher.status().counters.resends).to.be.below(30)
    expect(full.flatMap(({ process }) => process.core.segments())).to.be.empty
  })

  for (const silent of [false, true]) {
    it(`does not make do when the other holder ${silent ? 'loses power' : 'crashes'} under a batch`, () => {
      const { trial, full } = stageWith({ peers: 2, minReplicas: 2 })
      trial.open(full)
      trial.publish(full[0])
      const [root, holder] = trial.holdersOf(full[0])
      trial.intercept = (message) => (message.type === 'copy' ? undefined : message)

      const call = trial.send(root)
      trial.run(500)
      holder.crash({ silent })

      expect(failureOf(trial, call)?.message).to.include('needs 2 holders (minReplicas), and has only 1')
    })
  }

  it('lets a waiting batch through once a new version asks for less', () => {
    const { trial, full, publisher } = stageWith({ peers: 1, minReplicas: 2 })
    const call = trial.send(publisher)
    trial.run(5000)
    expect(call.done).to.equal(false)

    trial.open(full, strictSchema(1, 2))

    expect(failureOf(trial, call)).to.equal(undefined)
  })

  it('refuses at once if the root allows fewer holders', () => {
    const { trial, publisher } = stageWith({ peers: 3, minReplicas: 3, settings: { maxReplicas: 2 } })

    expect(() => trial.wait(trial.send(publisher), { withinMs: 1000 })).to.throw('allows 2 (maxReplicas)')
  })

  it('holds a publisher to it that does not ask for it, as one of the first release', () => {
    const intercept = (message) =>
      message.type === 'request' ? { ...message, question: { ...message.question, minReplicas: undefined } } : message
    const { trial, publisher } = stageWith({ peers: 1, minReplicas: 2, intercept })

    expect(failureOf(trial, trial.send(publisher))?.message).to.include('needs 2 holders')
  })

  it('holds a root to it that has missed the schema', () => {
    const { trial, full, publisher } = stageWith({ peers: 1, minReplicas: 1 })
    trial.intercept = (message, end) => (message.type === 'schema' && end.process.peer.light ? undefined : message)
    trial.open([publisher], strictSchema(2, 2))
    full[0].crash().start()
    trial.until(() => full[0].process.ready)

    expect(failureOf(trial, trial.send(publisher))?.message).to.include('needs 2 holders')
  })

  it('sends no batch to a peer of the first release, and names that peer', () => {
    const intercept = (message) => (message.type === 'hello' ? { ...message, revision: 0 } : message)
    const { trial, full, publisher } = stageWith({ peers: 2, minReplicas: 2, intercept })

    const failure = failureOf(trial, trial.send(publisher))

    expect(failure?.message).to.match(/leads to p[01], whose release does not know minReplicas/)
    expect(full.flatMap(({ process }) => process.core.segments())).to.be.empty
  })
})
