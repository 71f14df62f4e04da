import { expect } from 'chai'
import { DOMAIN, where } from './domain.js'
import { sabotage } from './sabotage.js'
import { stage } from './scenarios/stage.js'

/** The kinds of breach that the record notes in a script, with all of the product and then without one mechanism. */
function breachesWithAndWithout(mechanism, script, setUp) {
  const play = () => {
    const staged = stage({ peers: 4, wire: 'direct', ...setUp })
    script(staged)
    staged.trial.converge()
    return [...new Set(staged.trial.record.breaches.map(({ kind }) => kind))]
  }
  const whole = play()
  const restore = sabotage(mechanism)
  try {
    return { whole, broken: play() }
  } finally {
    restore()
  }
}

describe('the simulator has teeth', () => {
  it('finds events missing without catch-up', () => {
    const breaches = breachesWithAndWithout('catch-up', ({ trial, publisher, subscriber }) => {
      trial.subscribe(subscriber)
      trial.network.partition([subscriber])
      trial.publish(publisher)
      trial.run(10_000)
      trial.network.heal()
    })

    expect(breaches).to.eql({ whole: [], broken: ['missing'] })
  })

  it('finds events missing without the covering rule', () => {
    const breaches = breachesWithAndWithout('covering', ({ trial, publisher, subscriber }) => {
      trial.subscribe(subscriber, where.kindIs('snow'))
      trial.publish(publisher, [{ kind: 'snow' }])
      trial.settle()

      subscriber.latencyMs = 1000
      subscriber.subscribe(DOMAIN, where.levelAbove(10))
      trial.subscribe(subscriber, where.levelAbove(40))
      trial.publish(publisher, [{ kind: 'heat', level: 50 }])
    })

    expect(breaches).to.eql({ whole: [], broken: ['missing'] })
  })

  it('finds events missing if a subscription is answered while its cell is still quenched', () => {
    const script = ({ trial, full, publisher, subscriber }) => {
      trial.subscribe(subscriber, where.both(where.kindIs('snow'), where.levelAbove(90)))
      trial.publish(publisher, [{ kind: 'snow', level: 95 }])
      const [homeRoot] = trial.holdersOf(publisher)
      const indexRoot = full.find((peer) => peer.status().trees.some(({ root, index }) => root && index.length === 16))
      expect(indexRoot).to.not.equal(homeRoot)

      // The new filter is on its way to the home root for as long as the subscriber has no answer, or 2 s.
      const delayed = []
      trial.intercept = (message, end) => {
        const isOnItsWay = message.type === 'join' && end.process.peer === indexRoot
        return isOnItsWay ? void delayed.push(() => end.transmit([message])) : message
      }
      trial.clock.after(2000, () => {
        trial.intercept = undefined
        for (const send of delayed) send()
      })
      trial.subscribe(subscriber, where.kindIs('snow'))
      trial.publish(publisher, [{ kind: 'snow', level: 5 }])
    }
    const setUp = { peers: 6, schema: { indices: ['kind'] }, settings: { minPeersForIndices: 0 } }

    expect(breachesWithAndWithout('quenching', script, setUp)).to.eql({ whole: [], broken: ['missing'] })
  })

  it('finds events missing if a wider filter is answered before the entries that the old one skipped', () => {
    const script = ({ trial, publisher, subscriber }) => {
      trial.subscribe(subscriber, where.kindIs('snow'))
      trial.publish(publisher)
      trial.subscribe(subscriber, where.kindIs('heat'), { replay: { type: 'since', sinceMs: 0 } })
      trial.publish(publisher)
    }

    const breaches = breachesWithAndWithout('accounting', script, { schema: { history: true } })
    expect(breaches).to.eql({ whole: [], broken: ['missing'] })
  })

  it('finds a false gap if a tapped tree does not report progress', () => {
    const script = ({ trial, full, publisher, subscriber }) => {
      trial.subscribe(subscriber, where.both(where.kindIs('snow'), where.levelAbove(99)))
      trial.stream(publisher, { durationMs: 60_000, everyMs: 1000 })
      trial.run(55_000)
      for (const peer of full) trial.network.reset(subscriber, peer)
      trial.run(6000)
    }
    const setUp = { schema: { indices: ['kind'] }, settings: { minPeersForIndices: 0, recoveryWindowMs: 20_000 } }

    expect(breachesWithAndWithout('progress', script, setUp)).to.eql({ whole: [], broken: ['gaps'] })
  })

  it('finds events out of order without the predecessor rule', () => {
    const breaches = breachesWithAndWithout('predecessor', ({ trial, publisher, subscriber }) => {
      trial.subscribe(subscriber)
      trial.publish(publisher)

      // One batch goes astray and is sent again, by when the next has reached the root.
      trial.intercept = (message) => (message.question?.type === 'publish' ? undefined : message)
      trial.send(publisher)
      trial.intercept = undefined
      trial.send(publisher)
    })

    expect(breaches).to.eql({ whole: [], broken: ['disordered'] })
  })
})
