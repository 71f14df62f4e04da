import { compileFilter, filter } from '@siftcast/schema'
import { expect } from 'chai'
import fc from 'fast-check'
import { distance } from '../../packages/schema/dist/filter/distance.js'
import { anyEvent, anyFilter } from '../../packages/schema/test/support/arbitraries.js'
import { EXAMPLES } from '../../packages/schema/test/support/operator-examples.js'
import { bundleLibrary } from './bundles.js'
import { describeInChromium } from './chromium.js'

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { numRuns, seed: 1 })

describeInChromium('filters in a page', (openPage) => {
  it('match as they do in Node.js, to the last bit of a distance', async () => {
    const degrees = (most) => fc.integer({ min: -most * 1e5, max: most * 1e5 }).map((n) => n / 1e5)
    const places = sample(fc.tuple(degrees(90), degrees(180), degrees(90), degrees(180)), 500)
    const events = JSON.parse(JSON.stringify(sample(anyEvent, 20)))
    const cases = [
      ...EXAMPLES.map(([text, value, data = {}]) => [
        `(${text}) ${value === null ? 'IS NULL' : filter`= ${value}`}`,
        data,
        true,
      ]),
      ...places.map((place) => [filter`DISTANCE(${place}) = ${distance(...place)}`, {}, true]),
      ...sample(anyFilter, 200).flatMap(({ text }) =>
        events.map((data) => [text, data, compileFilter(text).matches(data)]),
      ),
    ]

    const page = await openPage('about:blank')
    const source = (await bundleLibrary()).get('/siftcast.js')
    const wrong = await page.evaluate(
      async ([source, json]) => {
        const { compileFilter } = await import(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })))
        return JSON.parse(json).filter(([text, data, matches]) => compileFilter(text).matches(data) !== matches)
      },
      [source, JSON.stringify(cases)],
    )

    expect(wrong).to.eql([])
  })
})
