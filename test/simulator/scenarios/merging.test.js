import { expect } from 'chai'
import { stage } from './stage.js'

const WANTED = 12

describe('simulated: more filters than a link carries', () => {
  for (const [kind, textOf, readingOf] of [
    ['tags', (at) => `'t${at}' IN tags`, (at) => ({ tags: ['all', `t${at}`] })],
    ['words', (at) => `title CONTAINS 'near w${at}'`, (at) => ({ title: `W${at}, or near it` })],
    ['circles', (at) => `DISTANCE(lat, lon, ${at}, 180) < 5000`, (at) => ({ lat: at, lon: -179.99 })],
  ]) {
    it(`merges ${kind}, and still sends only what is wanted`, () => {
      const { trial, full, publisher, subscriber } = stage({ peers: 1, settings: { maxLinkFilters: 3 } })
      const subscriptions = Array.from({ length: WANTED }, (_, at) =>
        trial.subscribe(subscriber, { text: textOf(2 * at), matches: ({ level }) => level === 2 * at }),
      )
      for (let level = 0; level < 2 * WANTED; level++) trial.publish(publisher, [{ level, ...readingOf(level) }])
      trial.settle()

      expect(subscriptions.map(({ ids }) => ids.length)).to.eql(subscriptions.map(() => 1))
      expect(full[0].status().counters.copiesDown).to.equal(WANTED)
    })
  }
})
