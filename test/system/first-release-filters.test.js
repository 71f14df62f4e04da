import { forFirstRelease, parseFilter } from '@siftcast/schema'
import { expect } from 'chai'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { anyFilter, anyFirstFilter, check, someEvents } from '../../packages/schema/test/support/arbitraries.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { useFirstRelease } from './old-peers.js'

describe("the first release's own parser and evaluator", () => {
  let first
  useFirstRelease()
  before(
    async () => (first = await import(pathToFileURL(join(firstReleaseFolder(), 'packages/schema/dist/index.js')).href)),
  )

  it('read what they are sent, and lose no match by it', () => {
    check(600, anyFilter, someEvents, ({ text, on }, events) => {
      const sent = forFirstRelease(parseFilter(text))
      const theirs = first.parseFilter(sent.text)
      expect(theirs.text).to.equal(sent.text)
      return events.every((data) => theirs.matches(data) === sent.matches(data) && (!on(data) || theirs.matches(data)))
    })
  })

  it('agree with ours on their language, also with the later words as names', () => {
    const NAMES = [
      ['a', 'b'],
      ['any', 'contains'],
      ['ilike', 'ANY'],
      ['lower', 'satisfies'],
      ['Distance', 'any'],
    ]
    check(200, anyFirstFilter, someEvents, ({ text }, events) => {
      for (const [a, b] of NAMES) {
        const renamed = text.replace(/'[^']*'|\b[ab]\b/g, (token) => ({ a, b })[token] ?? token)
        const [ours, theirs] = [parseFilter(renamed), first.parseFilter(renamed)]
        const matchesOf = (filter) => events.map((data) => filter.matches({ ...data, [a]: data.a, [b]: data.b }))
        expect([ours.text, matchesOf(ours)]).to.eql([theirs.text, matchesOf(theirs)])
      }
    })
  })
})
