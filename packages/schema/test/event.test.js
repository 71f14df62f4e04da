import { expect } from 'chai'
import fc from 'fast-check'
import { admitEvent, EventError, LIMITS, parseEvent, parseTimestamp, schemaOf } from '../dist/index.js'
import { check } from './support/arbitraries.js'

const schema = schemaOf({
  name: 'quakes',
  attributes: {
    id: { type: 'string', required: true },
    net: { type: 'string', enum: ['us', 'ak'] },
    mag: { type: 'number', min: -2, max: 10 },
    felt: 'integer',
    time: 'timestamp',
    'seen[1].at': 'timestamp',
  },
})
const EPOCH = '1970-01-01T00:00:00.000Z'

describe('admitting an event', () => {
  it('keeps its text, but for line breaks and timestamps', () => {
    const text = '\uFEFF{\r\n  "id": "a\\n", "big": 12345678901234567890,\n  "x": {"time": 1.0}, "time" : 0 }\n'
    expect(admitEvent(text, schema).json).to.equal(
      `{"id": "a\\n", "big": 12345678901234567890,"x": {"time": 1.0}, "time" : "${EPOCH}" }`,
    )
  })

  it('converts the timestamp that a parser would see, wherever it lies', () => {
    const names = schemaOf({ name: 'x', attributes: { time: 'timestamp', 'seen[1].at': 'timestamp' } })
    check(300, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('', '\t', '  '), (value, indent) => {
      const other = JSON.stringify(value, null, indent)
      const text = `{"time":${other},"seen":[${other} , {"x":${other},"at":0}],"t\\u0069me":"1970-01-01","z":${other}}`
      const { json, data } = admitEvent(text, names)
      const x = JSON.parse(other)
      expect(data)
        .to.eql({ time: EPOCH, seen: [x, { x, at: EPOCH }], z: x })
        .and.eql(JSON.parse(json))
    })
  })

  it('gives data that equals its text, on any peer', () => {
    const options = { withDate: true, withUnicodeString: true, withNullPrototype: true, withBoxedValues: true }
    check(500, fc.oneof(fc.object({ ...options, maxDepth: 0 }), fc.object({ ...options, maxDepth: 2 })), (input) => {
      const { json, data } = admitEvent(input, undefined)
      expect(data).to.eql(parseEvent(Buffer.from(json).toString()))
    })
    expect(admitEvent('{"a":"\ud800😀"}', undefined).json).to.equal('{"a":"\\ud800😀"}')
    expect(admitEvent({ toJSON: () => ({ a: NaN }) }, undefined).data).to.eql({ a: null })
  })

  it("neither changes nor shares the caller's object", () => {
    const [flat, nested] = [
      { id: 'a', time: 0 },
      { id: 'a', time: new Date(0), x: { y: 1 } },
    ]
    const admitted = [flat, nested].map((input) => admitEvent(input, schema).data)
    expect(flat.time).to.equal(0)
    flat.id = nested.x.y = 'changed'
    expect(admitted).to.eql([
      { id: 'a', time: EPOCH },
      { id: 'a', time: EPOCH, x: { y: 1 } },
    ])
  })

  it('takes __proto__ and constructor for ordinary names', () => {
    const odd = schemaOf(JSON.parse('{"name":"x","attributes":{"__proto__":"timestamp","constructor":"number"}}'))
    for (const input of ['{"__proto__":0}', JSON.parse('{"__proto__":0}')]) {
      const { json, data } = admitEvent(input, odd)
      expect([json, JSON.stringify(data)]).to.eql(Array(2).fill(`{"__proto__":"${EPOCH}"}`))
    }
    expect(admitEvent({}, odd).json).to.equal('{}')
  })

  it('names the attribute and the rule that it breaks', () => {
    for (const [data, message] of [
      [{ id: null }, '"id" is required'],
      [{ net: 'xx' }, '"net" is "xx", which is not in its enum'],
      [{ mag: 10.1 }, '"mag" is 10.1, above its max of 10'],
      [{ mag: -3 }, 'below its min of -2'],
      [{ mag: '4' }, '"mag" must be a number'],
      [{ felt: 1.5 }, '"felt" must be an integer'],
      [{ time: '03/04/2018' }, 'day/month'],
    ]) {
      expect(() => admitEvent({ id: 'a', ...data }, schema)).to.throw(EventError, message)
    }
  })

  it('refuses what is no JSON object', () => {
    const circular = {}
    circular.self = circular
    for (const input of [
      '',
      '[1]',
      '{"a":',
      '{"a":"\n"}',
      [],
      null,
      undefined,
      5,
      circular,
      { a: 1n },
      new Map(),
      new Date(0),
    ]) {
      expect(() => admitEvent(input, undefined)).to.throw(EventError, /^[^\n]+$/)
    }
    for (const json of ['[1]', 'null', '{', '{\n}']) expect(parseEvent(json)).to.equal(undefined)
  })

  it('holds to the size limit, in bytes and with the payload', () => {
    const event = { a: 'é'.repeat((LIMITS.eventBytes - 8 - 100) / 2) }
    expect(admitEvent(event, undefined, 100).data).to.eql(event)
    expect(() => admitEvent(event, undefined, 101)).to.throw(EventError, 'eventBytes')
    expect(() => admitEvent('{}', undefined, LIMITS.eventBytes)).to.throw(EventError, 'eventBytes')
  })

  it('holds to the depth limit', () => {
    const nest = (depth) => `{"":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`
    expect(parseEvent(admitEvent(nest(LIMITS.eventDepth), undefined).json)).to.be.an('object')
    for (const json of [nest(LIMITS.eventDepth + 1), nest(100_000)]) {
      expect(() => admitEvent(json, undefined)).to.throw(EventError, 'eventDepth')
      expect(() => admitEvent(JSON.parse(json), undefined)).to.throw(EventError, 'eventDepth')
      expect(parseEvent(json)).to.equal(undefined)
    }
  })
})

describe('timestamps', () => {
  const read = (value, options) => new Date(parseTimestamp(value, options)).toISOString()

  it('are read in any unambiguous spelling', () => {
    for (const [expected, ...spellings] of [
      [
        '2018-02-03T00:00:00.000Z',
        '2018-02-03',
        'Feb 3 2018',
        '3rd February, 2018',
        '03-Feb-2018',
        '20180203',
        '2018.2.3',
      ],
      ['2018-02-03T00:00:00.000Z', 1517616000000, '1517616000000', '2018-02-02T24:00', 'Feb 3, 2018 12:00 AM'],
      ['2001-01-01T00:47:00.000Z', '2001/01/01 00:47', '2001-01-01T01:47+01:00', '1/1/2001 0:47', '20010101T004700Z'],
      ['2001-01-01T00:47:00.000Z', 'Sun, 31 Dec 2000 19:17:00 -0530', '2001-01-01 00:47:00 UTC', '20010101004700'],
      ['2018-12-25T15:04:05.123Z', '25.12.2018 15:04:05,1239', '12/25/2018 3:04:05.123 pm'],
      ['0099-01-01T00:00:00.000Z', '0099-01-01', '0099'],
    ]) {
      for (const spelling of spellings) expect(read(spelling), spelling).to.equal(expected)
    }
  })

  it('agree with the ISO and HTTP forms of every moment', () => {
    check(1000, fc.date({ min: new Date('0000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }), (date) => {
      const second = Math.floor(date / 1000) * 1000
      return parseTimestamp(date.toISOString()) === date.getTime() && parseTimestamp(date.toUTCString()) === second
    })
  })

  it('are refused in an event when a number looks like epoch seconds', () => {
    const schema = schemaOf({ name: 't', attributes: { at: 'timestamp' } })
    for (const event of [{ at: 1517616000 }, '{"at":1517616000.25}']) {
      expect(() => admitEvent(event, schema)).to.throw(EventError, /"at" .* epoch seconds/)
    }
    expect([0, 2678400000, 1517616000000].map((at) => admitEvent({ at }, schema).data.at)).to.eql([
      '1970-01-01T00:00:00.000Z',
      '1970-02-01T00:00:00.000Z',
      '2018-02-03T00:00:00.000Z',
    ])
  })

  it('are refused when in doubt', () => {
    for (const value of [
      '',
      'soon',
      '03/04/2018',
      '3/4/18',
      '2018-02-30',
      '2018-13-01',
      '2018-02-03 25:00',
      '1517616000',
      1e18,
      NaN,
    ]) {
      expect(() => parseTimestamp(value), String(value)).to.throw(EventError)
    }
    expect(() => parseTimestamp('2018-02-03 10:00 CST')).to.throw(EventError)
    expect(read('03/04/2018', { dateOrder: 'dmy' })).to.include('2018-04-03')
    expect(read('03/04/2018', { dateOrder: 'mdy' })).to.include('2018-03-04')
    expect(() => read('25/04/2018', { dateOrder: 'mdy' })).to.throw(EventError)
  })
})
