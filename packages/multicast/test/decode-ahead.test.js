import { expect } from 'chai'
import fc from 'fast-check'
import { BatchEvent, readEvents, writeEvents } from '../dist/model/event.js'

const SEEDED = { seed: 8259, numRuns: 3000 }
const PIECES = ['{', '}', '[', ']', ',', ':', '"', '"a"', '"a":', '1', '{}', '\\', ' ', '\t', '\n', '\r', 'é', '\ufeff']

const flat = fc.dictionary(fc.string({ unit: 'grapheme', maxLength: 3 }), fc.integer(), { maxKeys: 3 })
const scraps = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(''))
const text = fc.oneof(
  { weight: 6, arbitrary: flat.map((data) => JSON.stringify(data)) },
  { weight: 3, arbitrary: scraps.map((rest) => `{${rest}`) },
  { weight: 1, arbitrary: fc.oneof(scraps, fc.json({ maxDepth: 2 })) },
)
const payload = fc.oneof({ weight: 20, arbitrary: fc.constant(undefined) }, fc.uint8Array({ maxLength: 2 }))

function expectSameAsOneByOne(newEvents, keeps = () => true) {
  const { leaves } = writeEvents(newEvents)
  const read = () => readEvents(leaves, newEvents.length).filter(keeps)
  const contentOf = (event) => ({ json: event.json, data: event.data, payload: event.copyPayload() })
  const ahead = read()
  BatchEvent.decodeAhead(ahead)
  expect(ahead.map(contentOf)).to.deep.equal(read().map(contentOf))
}

describe('events that are decoded together', () => {
  it('read as they do one by one, whatever their text', () => {
    const rows = fc.array(fc.record({ json: text, payload, luck: fc.nat(9) }), { minLength: 2, maxLength: 5 })
    const isSame = (events) => expectSameAsOneByOne(events, ({ place }) => events[place].luck > 0)
    fc.assert(fc.property(rows, isSame), SEEDED)
  })

  const joinable = {
    'a string': ['{"a":"', '{"}', '{},1'],
    'a string, with a value to spare': ['{},1,"', '{"'],
    'a list': ['{"a":[1', '{}]},1'],
    'a second object': ['{},{}', '{}'],
    'a second value': ['{},1', '{}'],
    'a line feed': ['{}\n', '{}'],
    'a carriage return': ['{}', '{\r}'],
    'leading space': [' {}', '{}'],
  }
  for (const [means, texts] of Object.entries(joinable)) {
    it(`are not fooled by ${means}`, () => expectSameAsOneByOne(texts.map((json) => ({ json }))))
  }

  it('take far fewer parses than events, and keep their order from group to group', () => {
    const values = Array.from({ length: 1000 }, (_, n) => ({ n, name: 'é🌋'.repeat(n % 7) }))
    const events = readEvents(writeEvents(values.map((data) => ({ json: JSON.stringify(data) }))).leaves, 1000)
    const { parse } = JSON
    let parses = 0
    JSON.parse = (json) => (parses++, parse(json))
    try {
      BatchEvent.decodeAhead(events)
      expect(events.map(({ data }) => data)).to.deep.equal(values)
    } finally {
      JSON.parse = parse
    }
    expect(parses).to.be.below(20)
  })
})
