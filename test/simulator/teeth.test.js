import { hashText } from '@siftcast/schema'
import { expect } from 'chai'
import { DOMAIN, fetchOptions, schemaOf, signerOf, where } from './domain.js'
import { playFirstRelease } from './oracle/first-release.js'
import { sabotage } from './sabotage.js'
import { stage } from './scenarios/stage.js'

const BEYOND = { beyond: true, settings: { recoveryWindowMs: 20_000 } }

/**
 * The kinds of breach that the record notes in a script, with all of the product and then without one mechanism. The
 * script is given a function that puts it back early.
 */
function breachesWithAndWithout(mechanism, script, setUp) {
  const play = (repair) => {
    const staged = stage({ peers: 4, wire: 'direct', ...setUp })
    script(staged, repair)
    staged.trial.converge()
    return [...new Set(staged.trial.record.breaches.map(({ kind }) => kind))]
  }
  const whole = play(() => undefined)
  const restore = sabotage(mechanism)
  try {
    return { whole, broken: play(restore) }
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

  it('finds events missing if a new filter does not keep the cursors', () => {
    const breaches = breachesWithAndWithout('filter-steps', ({ trial, publisher, subscriber }) => {
      const subscription = trial.subscribe(subscriber, where.levelAbove(10))
      trial.network.partition([subscriber])
      trial.publish(publisher)
      subscription.setFilter(where.levelAbove(20))
      trial.run(10_000)
      trial.network.heal()
    })

    expect(breaches).to.eql({ whole: [], broken: ['missing'] })
  })

  for (const [mechanism, breach, optionsOf] of [
    ['set-back', 'disordered', () => ({})],
    ['cursors', 'unexpected', ({ events }) => ({ before: events[1] })],
    ['counting', 'missing', () => ({ last: 3 })],
  ]) {
    it(`finds a fetch's events ${breach} without ${mechanism}`, () => {
      const script = ({ trial, publisher, subscriber }) => {
        const live = trial.subscribe(subscriber)
        trial.publish(publisher, [{}, {}])
        publisher.skewMs = -120_000
        trial.publish(publisher, [{}, {}])
        trial.run(1000)
        subscriber.subscribe(DOMAIN, where.anything, fetchOptions(optionsOf(live)))
        trial.run(1000)
      }

      expect(breachesWithAndWithout(mechanism, script, { schema: { history: true } })).to.eql({
        whole: [],
        broken: [breach],
      })
    })
  }

  for (const [mechanism, breach] of [
    ['widened-joins', 'failed'],
    ['widened-pulls', 'failed'],
    ['stand-in-counts', 'missing'],
  ]) {
    it(`finds ${breach} beside the first release without ${mechanism}`, () => {
      const breaches = breachesWithAndWithout(mechanism, ({ trial, full, publisher, subscriber }) => {
        playFirstRelease(trial, full)
        const [leaving] = ['roof', 'sea'].map((tag) => trial.subscribe(subscriber, where.tagged(tag)))
        trial.run(1000)
        leaving.close()
        trial.run(1000)
        trial.publish(publisher, [{ tags: ['sea'] }, { tags: ['roof'] }, {}])
        trial.run(10_000)
        trial.network.partition([subscriber])
        trial.publish(publisher, [{ tags: ['sea'] }])
        trial.run(10_000)
        trial.network.heal()
      })

      expect(breaches).to.eql({ whole: [], broken: [breach] })
    })
  }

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

  for (const beyond of [false, true]) {
    it(`finds a false gap if a tapped tree does not report progress${beyond ? ', where worse faults might have come' : ''}`, () => {
      const script = ({ trial, full, publisher, subscriber }) => {
        trial.subscribe(subscriber, where.both(where.kindIs('snow'), where.levelAbove(99)))
        trial.stream(publisher, { durationMs: 60_000, everyMs: 1000 })
        trial.run(55_000)
        for (const peer of full) trial.network.reset(subscriber, peer)
        trial.run(6000)
      }
      const settings = { minPeersForIndices: 0, recoveryWindowMs: 20_000 }

      const breaches = breachesWithAndWithout('progress', script, { schema: { indices: ['kind'] }, settings, beyond })
      expect(breaches).to.eql({ whole: [], broken: ['gaps'] })
    })
  }

  it('does not let a gap excuse an event that the log still has', () => {
    const script = ({ trial, publisher, subscriber }) => {
      const subscription = trial.subscribe(subscriber)
      trial.network.partition([subscriber])
      trial.stream(publisher, { durationMs: 60_000, everyMs: 10_000 })
      trial.run(60_000)
      trial.network.heal()
      trial.until(() => subscription.gaps.length > 0)
    }

    expect(breachesWithAndWithout('resumption', script, BEYOND)).to.eql({ whole: [], broken: ['missing'] })
  })

  it('does not let a gap excuse an event that was passed over in silence before it', () => {
    const script = ({ trial, publisher, subscriber }, repair) => {
      const subscription = trial.subscribe(subscriber)
      const missAnEvent = (awayMs) => {
        trial.network.partition([subscriber])
        trial.publish(publisher)
        trial.run(awayMs)
        trial.network.heal()
        trial.run(10_000)
      }
      missAnEvent(10_000)
      trial.publish(publisher)
      trial.until(() => subscription.ids.includes(2))
      repair()
      missAnEvent(60_000)
      expect(subscription.gaps).to.have.length(1)
    }

    expect(breachesWithAndWithout('catch-up', script, BEYOND)).to.eql({ whole: [], broken: ['missing'] })
  })

  for (const [when, disturb] of Object.entries({
    'in calm': () => undefined,
    'just after a partition': ({ trial, publisher }) => {
      trial.network.partition(trial.holdersOf(publisher).slice(0, 1))
      trial.network.heal()
    },
    'while another peer is paused': ({ trial }) => {
      const bystander = trial.join({ light: true })
      bystander.pause()
      trial.clock.after(20_000, () => bystander.resume())
    },
  })) {
    it(`finds events out of order without the predecessor rule, ${when}`, () => {
      const breaches = breachesWithAndWithout('predecessor', (staged) => {
        const { trial, publisher, subscriber } = staged
        trial.subscribe(subscriber)
        trial.publish(publisher)
        disturb(staged)

        // One batch goes astray and is sent again, by when the next has reached the root.
        trial.intercept = (message) => (message.question?.type === 'publish' ? undefined : message)
        trial.send(publisher)
        trial.intercept = undefined
        trial.send(publisher)
      })

      expect(breaches).to.eql({ whole: [], broken: ['disordered'] })
    })
  }

  it('finds events missing from a fetch that reads no block', () => {
    const script = ({ trial, publisher, subscriber }) => {
      trial.publish(publisher)
      trial.subscribe(subscriber, where.anything, { fetch: true })
    }

    const breaches = breachesWithAndWithout('summaries', script, { schema: { history: true } })
    expect(breaches).to.eql({ whole: [], broken: ['missing'] })
  })

  for (const fetch of [true, false]) {
    it(`finds a stale value if a ${fetch ? 'fetch' : 'subscription'} does not pick the latest`, () => {
      const script = ({ trial, publisher, subscriber }) => {
        trial.publish(publisher)
        trial.publish(publisher)
        trial.run(10_000)
        trial.subscribe(subscriber, where.anything, { fetch, replay: { type: 'latest' } })
      }

      const breaches = breachesWithAndWithout('picking', script, { schema: { history: true, latest: true } })
      expect(breaches).to.eql({ whole: [], broken: ['unexpected', 'missing'] })
    })
  }

  const LATEST = { schema: { history: true, latest: true } }
  const readLatest = ({ trial, subscriber }) =>
    trial.subscribe(subscriber, where.anything, { fetch: true, replay: { type: 'latest' } })

  it('finds a stale value if a fast clock can beat a later write', () => {
    const script = (staged) => {
      const { trial, publisher } = staged
      const fast = trial.join({ light: true, skewMs: 300_000 })
      trial.open([fast])
      for (const peer of [fast, publisher]) trial.publish(peer)
      readLatest(staged)
    }

    expect(breachesWithAndWithout('stamps', script, LATEST)).to.eql({ whole: [], broken: ['unexpected', 'missing'] })
  })

  it('finds a value missing if what came before latestBy is not back-filled', () => {
    const script = (staged) => {
      const { trial, publisher, subscriber } = staged
      trial.publish(publisher, [{ kind: 'heat' }])
      trial.open([publisher, subscriber], schemaOf({ ...LATEST.schema, version: 2 }))
      // A key cell is not taken for whole while it is empty.
      const cellOf = (kind) => hashText(`"${kind}"`) % 8
      trial.publish(publisher, [
        { kind: [...'abcdefghijklmnopqrstuvwxyz'].find((kind) => cellOf(kind) === cellOf('heat')) },
      ])
      readLatest(staged)
    }

    expect(breachesWithAndWithout('back-filling', script, { schema: { history: true } })).to.eql({
      whole: [],
      broken: ['missing'],
    })
  })

  for (const [mechanism, how] of Object.entries({ removals: { removes: true }, expiry: { ttlMs: 1000 } })) {
    it(`finds a value that should be gone, without ${mechanism}`, () => {
      const script = (staged) => {
        const { trial, publisher } = staged
        for (const each of [undefined, how]) trial.publish(publisher, undefined, undefined, each)
        trial.run(15_000)
        readLatest(staged)
      }

      expect(breachesWithAndWithout(mechanism, script, LATEST)).to.eql({ whole: [], broken: ['unexpected'] })
    })
  }

  it("finds a stranger's event in an owned domain whose root asks for no permission", () => {
    const domain = `${DOMAIN}@${signerOf('owner')}`
    const script = ({ trial, publisher }) => {
      trial.open([trial.join({ light: true, signer: signerOf('owner') })], schemaOf({ name: domain }))
      trial.send(publisher)
    }

    expect(breachesWithAndWithout('permission', script, { domain })).to.eql({
      whole: [],
      broken: ['unexpected', 'underheld'],
    })
  })

  const ON_DISK = { disk: true, schema: { history: true } }

  it('finds too few holders if they do not wait for their disks', () => {
    const script = ({ trial, full, publisher }) => {
      for (const { disk } of full) disk.latencyMs = 1000
      trial.publish(publisher)
    }

    expect(breachesWithAndWithout('sync', script, ON_DISK)).to.eql({ whole: [], broken: ['underheld'] })
  })

  it('finds a failed publish if a peer with a full disk keeps its cells', () => {
    const script = ({ trial, publisher }) => {
      trial.publish(publisher)
      trial.holdersOf(publisher)[0].disk.failing = true
      trial.send(publisher)
    }

    expect(breachesWithAndWithout('giving-way', script, ON_DISK)).to.eql({ whole: [], broken: ['failed', 'stuck'] })
  })

  for (const mechanism of ['mending', 'file-check']) {
    it(`finds a gap without ${mechanism}, when one copy is damaged and the other goes later`, () => {
      const script = ({ trial, publisher, subscriber }) => {
        trial.publish(publisher)
        const [root, holder] = trial.holdersOf(publisher)
        trial.run(130_000)
        root.disk.damage('loseFile')
        trial.run(10_000)
        holder.crash()
        trial.subscribe(subscriber, where.anything, { replay: { type: 'since', sinceMs: 0 } })
      }
      const setUp = { ...ON_DISK, settings: { checkFilesEveryMs: 5000 } }

      expect(breachesWithAndWithout(mechanism, script, setUp)).to.eql({ whole: [], broken: ['gaps'] })
    })
  }
})
