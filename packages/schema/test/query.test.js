import { expect } from 'chai'
import fc from 'fast-check'
import { AnyOrder, filterForDomain, filterToReview, filterWarnings, Operators, parseQuery } from '../dist/index.js'
import { filter, parseTimestamp, QueryClock, schemaOf } from '../dist/index.js'

/** A query whose events are objects or JSON text. An event's `t` is its time, and its `in` its domain, by default `e`. */
function start(text, { schemas = () => undefined, maxBytes = Infinity } = {}) {
  const operators = new Operators(parseQuery(text), schemas, maxBytes)
  let added = 0
  return {
    add(event, order = added++) {
      const json = typeof event === 'string' ? event : JSON.stringify(event)
      const data = JSON.parse(json)
      operators.followSchemas()
      return operators.add(data.in ?? 'e', { json, data }, data.t ?? 0, order)
    },
    advance: (timeMs) => [...operators.advance(timeMs)].flat(),
  }
}

function run(text, events, options) {
  const query = start(text, options)
  for (const event of events) query.add(event)
  return query.advance(Infinity)
}

const objectsOf = (...given) => run(...given).map((json) => JSON.parse(json))

describe('the text of a query', () => {
  const MISTAKES = [
    ['^mag > 4', 'expected SELECT'],
    ['SELECT FROM ^e', 'a column is missing'],
    ['SELECT COUNT(*) ^n FROM e', 'write AS n'],
    ['SELECT x FROM^', 'the name of a domain'],
    ['SELECT x FROM ^a@b', 'bad domain name'],
    ['SELECT x FROM e WHERE x >^', 'expected a name or a value'],
    ['SELECT x FROM e WHERE x > ^5m', 'is not a number'],
    ['SELECT x FROM e ^ORDER BY x', 'no ORDER BY'],
    ['SELECT x FROM e GROUP BY x ^WINDOW 1h', 'the clauses go in the order'],
    ['SELECT x FROM e GROUP BY ^1', 'not a value'],
    ['SELECT COUNT(^DISTINCT x) FROM e', 'no DISTINCT'],
    ['SELECT ^* FROM e WINDOW 1h', 'a group has no *'],
    ['SELECT 1 + ^y, COUNT(*) FROM e GROUP BY x', 'y may differ within a group'],
    ['SELECT ^window_start, COUNT(*) FROM e', 'needs a WINDOW'],
    ['SELECT x FROM e WHERE ^COUNT(*) > 1', 'only in SELECT and HAVING'],
    ['SELECT SUM(^MAX(x)) FROM e', 'not inside another'],
    ['SELECT x, ^y AS x FROM e', 'two columns are called "x"'],
    ['SELECT 1 FROM e WINDOW ^1 hour', 'is not a duration'],
    ['SELECT 1 FROM e WINDOW ^0s', 'between 1ms and 3650d'],
    ['SELECT 1 FROM e WINDOW 1d EVERY ^1s', 'more than 4096 windows'],
    ['SELECT a.x FROM e a JOIN e b ON a.x = b.x^', 'expected WITHIN'],
    ['SELECT 1 FROM e JOIN e ^ON TRUE WITHIN 1s', 'two events are called e'],
    ['SELECT ^x FROM e a JOIN e b ON TRUE WITHIN 1s', 'as in a.x or b.x'],
    ['SELECT ^b.x FROM e a NOT FOLLOWED BY e b ON TRUE WITHIN 1s', 'only in its own ON'],
    ['SELECT 1 FROM e a JOIN e b ON ^c.x WITHIN 1s JOIN e c ON TRUE WITHIN 1s', 'named only later'],
  ]
  it('is refused with the cause and the place of a mistake', () => {
    for (const [marked, problem] of MISTAKES) {
      const error = expect(() => parseQuery(marked.replace('^', '')), marked).to.throw(problem)
      error.with.property('message').that.includes(`bad query at character ${marked.indexOf('^') + 1}:`)
    }
    const links = Array.from({ length: 16 }, (_, at) => `JOIN e e${at} ON TRUE WITHIN 1s`).join(' ')
    expect(() => parseQuery(`SELECT 1 FROM e ${links}`)).to.throw('16 events at most')
    expect(() => parseQuery(`SELECT '${'x'.repeat(65_536)}' FROM e`)).to.throw('64 KiB')
  })

  it('reserves none of its words, and reads 7d as a duration only where one is expected', () => {
    const text = `select select, from, count, max(having) as as from window where where = 7d and window > 0
      window 7d group by select, from, count;`
    const event = { in: 'window', select: 1, from: 2, count: 3, having: 4, where: 7, window: 1 }
    expect(objectsOf(text, [event])).to.eql([{ select: 1, from: 2, count: 3, as: 4 }])
  })

  it('takes domains bare, quoted or as arguments', () => {
    const text = 'SELECT 1 FROM plant/line-2 JOIN "my ""b""" b ON TRUE WITHIN :gap JOIN :c AS c ON TRUE WITHIN 1.5s'
    const { sources } = parseQuery(text, { gap: '2m', c: 'x y' })
    expect(sources.map(({ domain }) => domain)).to.eql(['plant/line-2', 'my "b"', 'x y'])
    expect(sources.map(({ link }) => link?.withinMs)).to.eql([undefined, 120_000, 1500])
  })

  it('names a column by its attribute, or else as it was written', () => {
    const text = 'SELECT a.x, b.x, b.geo.lat, b.x  - a.x, a.none FROM e a FOLLOWED BY e b ON TRUE WITHIN 1s'
    expect(run(text, [{ x: 1 }, { x: 3, geo: { lat: 5 } }])).to.eql([
      '{"a.x":1,"b.x":3,"lat":5,"b.x  - a.x":2,"none":null}',
    ])
  })
})

describe("a query's subscriptions", () => {
  const filtersOf = (text, ...domains) => domains.map((domain) => filterForDomain(parseQuery(text), domain).text)

  it('carry each condition on one event alone, from WHERE or ON', () => {
    const text = 'SELECT 1 FROM a JOIN b ON a.k = b.k AND a.x > 1 AND b.y > 2 WITHIN 1s WHERE b.z = 3 AND (a.p OR b.p)'
    expect(filtersOf(text, 'a', 'b')).to.eql(['x > 1', 'z = 3 AND y > 2'])
    expect(filtersOf('SELECT 1 FROM e a JOIN e b ON b.x = 2 WITHIN 1s WHERE a.x = 1', 'e')).to.eql(['x = 1 OR x = 2'])
    expect(filtersOf('SELECT 1 FROM e a JOIN e b ON b.x = 2 WITHIN 1s', 'e')).to.eql([''])
  })

  it('leave in ON what NOT FOLLOWED BY says of the earlier event', () => {
    const text = 'SELECT o.n FROM o NOT FOLLOWED BY p ON o.big AND p.ok WITHIN 1s'
    expect(filtersOf(text, 'o', 'p')).to.eql(['', 'ok'])
    const events = [
      { in: 'o', n: 1, big: true },
      { in: 'o', n: 2 },
      { in: 'p', ok: true },
    ]
    expect(objectsOf(text, events)).to.eql([{ n: 2 }])
  })

  it('are reviewed with all else that the query reads', () => {
    const schema = schemaOf({ name: 'e', attributes: { origin: { type: 'string' }, delay: { type: 'number' } } })
    const query = parseQuery('SELECT a.orign FROM e a JOIN e b ON a.delay = b.dely OR b.origin = 5 WITHIN 1s')
    const warnings = filterWarnings(filterToReview(query, 'e'), schema).join('\n')
    expect(warnings).to.include('did you mean origin?').and.include('did you mean delay?').and.include("mean '5'?")
  })
})

describe('comments in a query', () => {
  const events = [{ x: 1 }, { x: 5 }]

  it('run to the end of the line, wherever a space may stand', () => {
    const text = "-- don't\r\nSELECT x, '-- kept' AS y FROM -- all\n e --\nWHERE --x > 4 -- strong\n; -- the end"
    expect(objectsOf(text, events)).to.eql([{ x: 5, y: '-- kept' }])
  })

  it("cannot be left by a template's value", () => {
    const text = filter`SELECT x FROM e WHERE -- don't
      ${{ filter: '+x > 1' }} -- or ${'less'}`
    expect(objectsOf(text, events)).to.eql([{ x: 5 }])
    expect(() => filter`SELECT x FROM e -- ${'\nWHERE x > 4 -- '}`).to.throw('stands in a comment')
  })
})

describe('aggregates', () => {
  const ALL = 'COUNT(*) AS rows, COUNT(x) AS n, SUM(x) AS sum, AVG(x) AS mean, MIN(x) AS low, MAX(x) AS high'

  it("follow SQL's rules for NULL", () => {
    const events = [{ k: 1, x: 2 }, { k: 1, x: null }, { k: 1, x: 4 }, { k: null }, {}, { k: '1', x: 'a' }]
    expect(objectsOf(`SELECT k, ${ALL} FROM e GROUP BY k`, events)).to.eql([
      { k: 1, rows: 3, n: 2, sum: 6, mean: 3, low: 2, high: 4 },
      { k: null, rows: 2, n: 0, sum: null, mean: null, low: null, high: null },
      { k: '1', rows: 1, n: 1, sum: null, mean: null, low: 'a', high: 'a' },
    ])
    expect(objectsOf(`SELECT ${ALL} FROM e`, [])).to.eql([
      { rows: 0, n: 0, sum: null, mean: null, low: null, high: null },
    ])
    expect(objectsOf(`SELECT ${ALL} FROM e WINDOW 1s`, [])).to.eql([])
  })

  it('lose no small term beside a large one', () => {
    expect(run('SELECT SUM(x) FROM e', [{ x: 1e20 }, { x: 1 }, { x: -1e20 }])).to.eql(['{"SUM(x)":1}'])
  })

  it('are grouped and tested by expressions, and by the names of columns', () => {
    const text = 'SELECT FLOOR(x) AS x, COUNT(*) AS n, FLOOR(x) + MAX(x) AS y FROM e GROUP BY x HAVING n > 1'
    expect(objectsOf(text, [{ x: 1.5 }, { x: 2 }, { x: 1.25 }])).to.eql([{ x: 1, n: 2, y: 2.5 }])
  })

  it('are grouped and tested by the expression of a column that is named after its attribute', () => {
    const text = 'SELECT x * 2 AS x, COUNT(*) AS n FROM e GROUP BY x * 2 HAVING x * 2 > 3'
    expect(objectsOf(text, [{ x: 1 }, { x: 2 }, { x: 2 }])).to.eql([{ x: 4, n: 2 }])
  })

  it('fall into windows that start at multiples of their step, before 1970 too', () => {
    const text = 'SELECT window_start, window_end, COUNT(*) AS n FROM e WINDOW 2s EVERY 1s'
    const at = (second) => new Date(1000 * second).toISOString()
    expect(objectsOf(text, [{ t: 1000 }, { t: -1 }, { t: 999 }]).map(Object.values)).to.eql([
      [at(-2), at(0), 1],
      [at(-1), at(1), 2],
      [at(0), at(2), 2],
      [at(1), at(3), 1],
    ])
  })
})

describe('values in results', () => {
  const [ODD, EVEN] = ['9007199254740993', '9007199254740992']

  it('keep the digits of large numbers, which also tell keys apart', () => {
    const events = [`{"id":${EVEN}}`, `{"id":${ODD},"o":{"n":${ODD}}}`, `{"id":${ODD}}`]
    expect(run('SELECT id, o FROM e WHERE o IS NOT NULL', events)).to.eql([events[1]])
    expect(run('SELECT id, COUNT(*) AS n FROM e GROUP BY id', events)).to.eql([
      `{"id":${EVEN},"n":1}`,
      `{"id":${ODD},"n":2}`,
    ])
    expect(run('SELECT MAX(id) AS id FROM e', events)).to.eql([`{"id":${ODD}}`])
    expect(run('SELECT * FROM e a FOLLOWED BY e b ON a.id = b.id WITHIN 1s', events)).to.eql([
      `{"a":${events[1]},"b":${events[2]}}`,
    ])
  })

  it('take __proto__ for a name like any other', () => {
    const events = ['{"__proto__":"x"}', '{"__proto__":"x"}', '{}']
    expect(run('SELECT __proto__, constructor FROM e GROUP BY __proto__, constructor', events)).to.eql([
      '{"__proto__":"x","constructor":null}',
      '{"__proto__":null,"constructor":null}',
    ])
    const text = 'SELECT * FROM e __proto__ FOLLOWED BY e b ON __proto__.__proto__ >= b.__proto__ WITHIN 1s'
    expect(run(text, events)).to.eql([`{"__proto__":${events[0]},"b":${events[1]}}`])
  })
})

describe("a query's schemas", () => {
  const attributes = { at: { type: 'timestamp' }, kind: { type: 'string', synonyms: [['car', 'auto']] } }
  const schema = schemaOf({ name: 'e', attributes })
  const events = [1, 2].map((day) => ({ at: `2024-05-0${day}T00:00:00.000Z`, kind: 'auto', t: day }))

  it('bind dates and synonyms in every clause', () => {
    for (const text of [
      "SELECT 1 FROM e WHERE at = '2 May 2024' AND kind = 'car'",
      "SELECT 1 FROM e a FOLLOWED BY e b ON a.x OR b.at = '2 May 2024' AND a.kind = 'car' WITHIN 1s",
      "SELECT 1 FROM e GROUP BY kind HAVING MAX(at) = '2 May 2024' AND kind = 'car'",
    ]) {
      expect(run(text, events, { schemas: () => schema }), text).to.have.length(1)
      expect(run(text, events), text).to.be.empty
    }
    expect(run("SELECT 1 FROM e WINDOW 1d HAVING window_end = '2 Jan 1970'", events)).to.have.length(1)
  })

  it('are followed while it runs', () => {
    const standing = []
    const query = start("SELECT COUNT(*) AS n FROM e WHERE kind = 'car'", { schemas: () => standing[0] })
    query.add({ kind: 'car' })
    standing.push(schema)
    query.add({ kind: 'auto' })
    expect(query.advance(Infinity)).to.eql(['{"n":2}'])
  })
})

describe('chains of joins', () => {
  const CONDITIONS = {
    'A.k = B.k': (a, b) => a.k !== null && a.k === b.k,
    'B.k = A.x AND B.x > A.x': (a, b) => b.k === a.x && b.x > a.x,
    'B.x = 1 AND A.x > 0': (a, b) => b.x === 1 && a.x > 0,
    'A.k = B.k OR B.x = 0': (a, b) => (a.k !== null && a.k === b.k) || b.x === 0,
  }
  const small = (max) => fc.integer({ min: 0, max })
  const domain = fc.constantFrom('e', 'f')
  const anyEvent = fc.record({ in: domain, t: small(30), k: fc.option(small(2)), x: small(2) })
  const anyLink = fc.record({
    kind: fc.constantFrom('JOIN', 'FOLLOWED BY', 'NOT FOLLOWED BY'),
    on: fc.constantFrom(...Object.keys(CONDITIONS)),
    domain,
    within: small(9),
    readsFirst: fc.boolean(),
  })

  /** The query's FROM, and its rows by nested loops. */
  function bruteForce(links, events) {
    let from = 'FROM e s0'
    let rows = events.filter((event) => event.in === 'e').map((event) => [event])
    const aliases = ['s0']
    for (const [at, { kind, on, domain, within, readsFirst }] of links.entries()) {
      const alias = `s${at + 1}`
      const condition = on.replaceAll('A.', `${aliases.at(readsFirst ? 0 : -1)}.`).replaceAll('B.', `${alias}.`)
      from += ` ${kind} ${domain} ${alias} ON ${condition} WITHIN ${within}ms`
      rows = rows.flatMap((row) => {
        const last = row.at(-1)
        const partners = events
          .filter((b) => b.in === domain && Math.abs(b.t - last.t) <= within)
          .filter(
            (b) =>
              (kind === 'JOIN' || (b.t - last.t || b.n - last.n) > 0) && CONDITIONS[on](readsFirst ? row[0] : last, b),
          )
        if (kind === 'NOT FOLLOWED BY') return partners.length === 0 ? [row] : []
        return partners.map((b) => [...row, b])
      })
      if (kind !== 'NOT FOLLOWED BY') aliases.push(alias)
    }
    return { from, aliases, rows }
  }

  /** The events come out of order by up to 4 ms. */
  function streamed(text, events) {
    const query = start(text)
    const arrival = ({ t, n }) => t + ((n * 7) % 5)
    const results = events
      .toSorted((a, b) => arrival(a) - arrival(b))
      .flatMap((event) => {
        expect(query.add(event, event.n)).to.not.equal('late')
        return query.advance(arrival(event) - 4)
      })
    return [...results, ...query.advance(Infinity)].map((json) => Object.values(JSON.parse(json)))
  }

  it('give what nested loops give, alone and in windows', () => {
    const links = fc.array(anyLink, { minLength: 1, maxLength: 3 })
    const property = fc.property(links, fc.array(anyEvent, { maxLength: 30, size: 'max' }), (links, drawn) => {
      const events = drawn.map((event, n) => ({ ...event, n }))
      const { from, aliases, rows } = bruteForce(links, events)
      const found = streamed(`SELECT ${aliases.map((alias) => `${alias}.n`).join()} ${from}`, events)
      expect(found.map(String).sort()).to.eql(rows.map((row) => String(row.map(({ n }) => n))).sort())
      const starts = rows.map((row) => 5 * Math.floor(Math.max(...row.map(({ t }) => t)) / 5)).sort((a, b) => a - b)
      expect(streamed(`SELECT window_start, COUNT(*) ${from} WINDOW 5ms`, events)).to.eql(
        [...new Set(starts)].map((ms) => [new Date(ms).toISOString(), starts.filter((each) => each === ms).length]),
      )
    })
    fc.assert(property, { numRuns: 300, seed: 1 })
  })
})

describe('finality', () => {
  it('comes to a window at its end, and only then is an event late for it', () => {
    const query = start('SELECT COUNT(*) AS n FROM e WHERE x IS NULL WINDOW 1s')
    query.add({ t: 500 })
    expect(query.advance(999)).to.be.empty
    expect(query.add({ t: 1 })).to.equal('done')
    expect(query.advance(1000)).to.eql(['{"n":2}'])
    expect([query.add({ t: 999 }), query.add({ t: 999, x: 1 }), query.add({ t: 1000 })]).to.eql([
      'late',
      'unwanted',
      'done',
    ])
    expect(query.advance(Infinity)).to.eql(['{"n":1}'])
  })

  it('comes to an absence once WITHIN has passed, and a late event still forestalls one', () => {
    const query = start('SELECT * FROM e NOT FOLLOWED BY f ON e.k = f.k WITHIN 1s')
    query.add({ k: 1 })
    query.add({ k: 2 })
    expect(query.advance(1000)).to.be.empty
    expect(query.add({ in: 'f', k: 2, t: 5 })).to.equal('late')
    expect(query.advance(1001)).to.eql(['{"k":1}'])
  })

  it('follows the newest time seen, plus the time since it came, less the lateness', () => {
    const clock = new QueryClock(10)
    const after = (seenMs, elapsedMs) => (clock.see(seenMs), clock.run(elapsedMs), clock.finalMs)
    expect([after(100, 5), after(90, 5), after(100, 0), after(200, 5), after(0, 7)]).to.eql([90, 95, 95, 190, 197])
  })
})

describe("a query's state", () => {
  for (const text of [
    'SELECT k, MAX(t) FROM e WINDOW 20ms EVERY 10ms GROUP BY k',
    'SELECT a.k FROM e a JOIN e b ON a.k = b.k WITHIN 20ms NOT FOLLOWED BY e c ON c.k = a.k WITHIN 20ms',
  ]) {
    it(`is given back as time passes, and is bounded if it does not: ${text}`, () => {
      const feed = (query, afterEach) => {
        for (let t = 0; t < 5000; t++) afterEach(query, t, query.add({ t, k: `key ${t}` }))
      }
      feed(start(text, { maxBytes: 100_000 }), (query, t) => query.advance(t))
      expect(() => feed(start(text, { maxBytes: 100_000 }), () => undefined))
        .to.throw('more than its limit of 100kB')
        .with.property('code', 'ERR_QUERY_FULL')
    })
  }
})

describe('rows in any order', () => {
  const TEXT = 'SELECT a.t FROM e a FOLLOWED BY f b ON a.k = b.k WITHIN 7ms'
  const times = Array.from({ length: 2000 }, (_, t) => t)

  function timesFound(given, maxBytes, text = TEXT) {
    const rows = new AnyOrder(parseQuery(text), () => undefined, maxBytes)
    const results = given.flatMap((t, at) => {
      const data = { t, k: t % 7 }
      rows.add({ data, json: JSON.stringify(data) }, t)
      return at % 10 === 9 ? [...rows.advance()] : []
    })
    return [...results, ...rows.advance({ isEnd: true })].flat().map((json) => JSON.parse(json).t)
  }

  it('give the same results, even if the order breaks only at the end', () => {
    for (const given of [times, times.toReversed(), [...times.slice(1), 0]])
      expect(timesFound(given, Infinity)).to.eql(times.slice(0, -7))
  })

  it('may pass the bound if they are in order, and otherwise meet an error', () => {
    expect(timesFound(times, 50_000)).to.eql(times.slice(0, -7))
    expect(() => timesFound([...times.slice(1), 0], 50_000)).to.throw('not in order of time')
    expect(() => timesFound(times.toReversed(), 50_000)).to.throw('not in order of time')
  })

  it('may have more windows than fit, if they are in order', () => {
    const text = 'SELECT MIN(t) AS t FROM e WINDOW 1ms'
    expect(timesFound(times, 200_000, text)).to.eql(times)
    expect(() => timesFound([...times.slice(1), 0], 200_000, text)).to.throw('not in order of time')
  })
})

describe('ISO times', () => {
  it('are read as Date reads them, but only if the day exists', () => {
    const dates = fc.date({
      min: new Date('0000-01-01T00:00Z'),
      max: new Date('9999-12-31T23:59Z'),
      noInvalidDate: true,
    })
    fc.assert(fc.property(dates, (date) => parseTimestamp(date.toISOString()) === date.getTime()))
    expect(parseTimestamp('2024-02-29T01:02:03Z')).to.equal(Date.UTC(2024, 1, 29, 1, 2, 3))
    for (const day of ['2023-02-29', '2024-04-31', '2024-05-00'])
      expect(() => parseTimestamp(`${day}T00:00:00.000Z`)).to.throw('not a timestamp')
  })
})
