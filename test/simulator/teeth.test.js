import { expect } from 'chai'
import { DOMAIN, where } from './domain.js'
import { sabotage } from './sabotage.js'
import { stage } from './scenarios/stage.js'

/** The kinds of breach that the record notes in a script, with all of the product and then without one mechanism. */
function breachesWithAndWithout(mechanism, script) {
  const play = () => {
    const staged = stage({ peers: 4, wire: 'direct' })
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
