import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import fc from 'fast-check'
import { PassThrough } from 'node:stream'
import { eventOfArguments } from '../../dist/input/argument-events.js'
import { readEvents } from '../../dist/input/read-events.js'
import { read, refusal } from './read.js'

const feature = (id) => ({ geometry: { coordinates: [id, 2] }, id, type: 'Feature' })

describe('JSON input', () => {
  it('gives the same events in every layout, however the bytes are cut', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a"\\{}[],: \né'), maxLength: 5 })
    const event = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { minKeys: 1, maxKeys: 3 })
    const layouts = [
      (events) => events.map((each) => JSON.stringify(each)).join('\r\n'),
      (events) => events.map((each) => JSON.stringify(each, null, 2)).join('\n'),
      (events) => JSON.stringify(events),
      (events) => `\ufeff${JSON.stringify(events, null, '\t')}`,
      (events) => JSON.stringify({ type: 'FeatureCollection', bbox: [1, [2]], features: events, n: { a: [] } }),
      (events) => JSON.stringify({ type: 'FeatureCollection', features: events }, null, 1),
    ]
    const agrees = async (events, chunkBytes) => {
      for (const layout of layouts) {
        const json = events.map((each) => JSON.stringify(each))
        expect(await read(layout(events), { chunkBytes }), layout(events)).to.deep.include({ json, bad: [] })
      }
    }
    const property = fc.asyncProperty(fc.array(event, { maxLength: 4 }), fc.integer({ min: 1, max: 60 }), agrees)
    await fc.assert(property, { seed: 1, numRuns: 150 })
  })

  it('finds a FeatureCollection whose keys are sorted, and leaves other "features" alone', async () => {
    const features = [feature(1), feature(2)]
    const sorted = await read(JSON.stringify({ features, type: 'FeatureCollection' }, null, 1))
    expect(sorted).to.deep.include({ data: features, lines: [3, 13] })
    const holder = { area: { type: 'FeatureCollection', features: [] } }
    expect((await read(JSON.stringify(holder, null, 1))).data).to.eql([holder])
    const product = { name: 'x', features: [{ type: 'colour' }] }
    expect((await read(JSON.stringify(product, null, 1))).data).to.eql([product])
  })

  it('names the flag for indented objects that follow a first one on a single line', async () => {
    const text = '{}\n{\n "a": 1\n}\n'
    expect((await read(text)).bad[0]).to.match(/^2: .*--format json/)
    expect((await read(text, { format: 'json' })).data).to.eql([{}, { a: 1 }])
  })

  it('keeps the text as it was written', async () => {
    const line = '{"id": 12345678901234567890, "x": 1.0}'
    expect((await read(line)).json).to.eql([line])
    expect((await read(`[{\n"id": 12345678901234567890}]`)).json).to.eql(['{"id":12345678901234567890}'])
  })

  it('reports each bad line, also the first, and reads on', async () => {
    for (const first of ['{"a":', 'no JSON', '{"a":1']) {
      const { data, bad } = await read(`${first}\n{"a":1}\n\n[1]\n{"a":"open\n{"a":2}`)
      expect(data).to.eql([{ a: 1 }, { a: 2 }])
      expect(bad.map((text) => parseInt(text))).to.eql([1, 4, 5])
    }
  })

  it('names bad elements, does not mend broken numbers, and notices a file that is cut short', async () => {
    const { data, bad } = await read('[{"a":1},7,\n{"a":\n1 234},\n{"a":2},\n{"a"')
    expect(data).to.eql([{ a: 1 }, { a: 2 }])
    expect(bad.join('|')).to.match(/^1: element 2: .*\|2: element 3: .*\|5: .*cut short/)
    expect((await read('[{"a":1},')).bad.join()).to.include('cut short')
  })

  it('drops a row over the size limit without holding it, and reads on', async () => {
    const huge = `{"a":"${'x'.repeat(9 << 20)}"}`
    for (const text of [`${huge}\n{"a":1}`, `[${huge},{"a":1}]`]) {
      const { data, bad } = await read(text, { chunkBytes: 1 << 16 })
      expect(data).to.eql([{ a: 1 }])
      expect(bad.join()).to.include('1 MiB')
    }
  })

  it('names eventBytes as soon as a row that never ends has passed it', async () => {
    for (const [start, format] of [['{"a":"'], ['[{"a":"'], ['{\n"a":"'], ['{"a":['], ['x', 'lines'], ['a,b\n1,2\n']]) {
      const stdin = new PassThrough()
      stdin.write(start + 'x'.repeat((1 << 20) + 1))
      const reading = readEvents({ stdin, format, note: String, warn: String })
      const rows = []
      while (!rows.some(({ reason }) => reason)) rows.push(...(await reading.next()).value)
      await reading.return()
      expect(rows.at(-1).reason, start).to.include('(eventBytes)')
    }
  })

  it('counts no indentation toward that limit, and loses only the feature that is over it', async () => {
    const options = { chunkBytes: 1 << 16 }
    expect((await read(`{\n${' '.repeat(2 << 20)}"a":1}`, options)).data).to.eql([{ a: 1 }])
    const feature = (id) => JSON.stringify({ type: 'Feature', geometry: null, id })
    const features = ['x'.repeat(2 << 20), 1].map(feature).join()
    const { data, bad } = await read(`{"type":"FeatureCollection","features":[${features}]}`, options)
    expect([data.map(({ id }) => id), bad.length]).to.eql([[1], 1])
  })

  it('reads one event wherever its first line break is', async () => {
    const tokens = '{ "sizes" : [ 1 , -2 , null , { "a" : true } , [ ] , "x" ] }'.split(' ')
    for (let at = 1; at < tokens.length; at++) {
      const text = tokens.toSpliced(at, 0, '\n').join('')
      for (const chunkBytes of [3, Infinity])
        expect(await read(text, { chunkBytes }), text).to.deep.include({ json: [tokens.join('')], bad: [] })
    }
    expect((await read(`{"sizes":[1,\n${'2,\n'.repeat(40_000)}3]}`)).data[0].sizes).to.have.length(40_002)
    expect((await read('{"sizes":[1,2\n3\n{"a":1}\n')).data).to.eql([{ a: 1 }])
  })

  it('takes plain lines as they are with --format lines, and says so without it', async () => {
    const lines = ['May  1 sshd: "ann" \\ left', '\tat main ', '{"a":1}']
    const text = Buffer.concat([Buffer.from(`${lines.join('\r\n')}\n\n`), Buffer.from([0xff, 0xff])])
    const { data, bad } = await read(text, { format: 'lines', encoding: 'utf-8' })
    expect(data).to.eql(lines.map((line) => ({ line })))
    expect(bad.join()).to.match(/^5: .*not UTF-8/)
    expect((await read(lines[0])).bad.join()).to.include('--format lines')
  })

  it('applies --type and --date-order, and leaves the other values alone', async () => {
    const types = { zip: 'string', 'at.day': 'timestamp', n: 'number', typo: 'string' }
    const text = '{"zip":501,"at":{"day":"01/02/2024"},"n":"1.50","id":12345678901234567890}\n{"n":"x"}'
    expect(await read(text, { types, dateOrder: 'dmy' })).to.deep.include({
      json: ['{"zip":"501","at":{"day":"2024-02-01T00:00:00.000Z"},"n":1.50,"id":12345678901234567890}'],
      bad: ['2: n: "x" is not a number'],
      warnings: ['--type names "typo", which no event has; check it'],
    })
  })

  it('applies --type and --date-order inside arrays', async () => {
    const schema = loadSchema('name: t\nattributes: { "stops[0].day": timestamp }')
    const text = '{"geo":{"at":[1.10, "2.5", "],"]},"stops":[{"day":"01/02/2024"}]}\n{"geo":{"at":[ ]}}'
    expect(await read(text, { schema, types: { 'geo.at[1]': 'number' }, dateOrder: 'dmy' })).to.deep.include({
      json: ['{"geo":{"at":[1.10,2.5,"],"]},"stops":[{"day":"2024-02-01T00:00:00.000Z"}]}', '{"geo":{"at":[]}}'],
      bad: [],
      warnings: [],
    })
  })

  it('warns once of a number that lands a timestamp in 1970', async () => {
    const schema = loadSchema('name: t\nattributes: { day: timestamp }')
    const { data, warnings } = await read('{"day":"1970-03-01"}\n{"day":20180203}\n{"day":2018}', { schema })
    expect(data).to.have.length(3)
    expect(warnings).to.eql([
      '"day": 20180203 counts milliseconds and means 1970-01-01T05:36:20.203Z; write other dates as text',
    ])
  })

  it('names the flag that would let a refused value in', async () => {
    const schema = loadSchema('name: t\nattributes: { n: number, day: timestamp }')
    const { bad } = await read('{"n":"1"}\n{"day":"01/02/2024"}', { schema })
    expect(bad.join('|')).to.match(/^1: .*--type n=number.*\|2: .*--date-order/)
    expect((await read('{"n":"n/a"}', { schema })).bad).to.eql(['1: attribute "n" must be a number, but is "n/a"'])
  })

  it('reads nothing from empty input, and refuses a file that is not there', async () => {
    for (const format of [undefined, 'ndjson', 'json', 'csv']) {
      for (const text of ['', '\n \n']) expect(await read(text, { format })).to.deep.include({ data: [], bad: [] })
    }
    expect(await refusal('', { file: 'no/such.csv' })).to.match(/^ERR_USAGE: cannot read no\/such.csv/)
    expect(await refusal('', { file: '.' })).to.match(/^ERR_USAGE.*folder/)
  })
})

describe('live input', () => {
  const streams = { NDJSON: ['{"a":1,"b":2}\n', '{"a":3,"b":4}\r'], CSV: ['a,b\n1,2\n', '3,4\r'] }
  for (const [name, [first, second]] of Object.entries(streams)) {
    it(`gives each line of ${name} before the next arrives, and ends when aborted`, async () => {
      const [stdin, stop] = [new PassThrough(), new AbortController()]
      const rows = readEvents({ stdin, signal: stop.signal, note: () => {}, warn: expect.fail })
      stdin.write(first)
      expect((await rows.next()).value[0].data).to.eql({ a: 1, b: 2 })
      stdin.write(second)
      expect((await rows.next()).value[0].data).to.eql({ a: 3, b: 4 })
      const last = rows.next()
      stop.abort()
      expect((await last).done).to.equal(true)
    })
  }
})

describe('events in arguments', () => {
  it('takes JSON numbers and booleans for such, and all else for text', () => {
    const { json } = eventOfArguments(['a=1.0', 'b=true', 'c=007', 'd=x=y', 'e=', 'f=null', '__proto__="q"'], {})
    expect(json).to.equal('{"a":1.0,"b":true,"c":"007","d":"x=y","e":"","f":"null","__proto__":"\\"q\\""}')
  })

  it("follows the schema's types and paths", () => {
    const schema = loadSchema('name: t\nattributes: { zip: { type: string }, geo.lat: { type: number } }')
    expect(eventOfArguments(['zip=10001', 'geo.lat=2'], { schema }).data).to.eql({ zip: '10001', geo: { lat: 2 } })
  })

  it('refuses what is neither pairs nor a JSON object', () => {
    expect(() => eventOfArguments(['data.csv'], {})).to.throw(/--file/)
    expect(() => eventOfArguments(['a=1', 'a=2'], {})).to.throw(/more than one value/)
    expect(() => eventOfArguments(['{a:1}'], {})).to.throw(/JSON/)
  })
})
