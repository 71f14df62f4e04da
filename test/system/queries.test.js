// Queries against SQLite on real data, from files and through a network, and the command that runs them.
import { expect } from 'chai'
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Random } from '../simulator/world/random.js'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { loadFlights } from '../support/flights.js'
import { collect, range, Testnet, until, useTestnet, watch } from '../support/testnet.js'

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]
const iso = (ms) => `strftime('%Y-%m-%dT%H:%M:%fZ', (${ms}) / 1000, 'unixepoch')`
const follows = (a, b, ms) => `${b}.ms BETWEEN ${a}.ms AND ${a}.ms + ${ms} AND (${b}.ms, ${b}.n) > (${a}.ms, ${a}.n)`
const near = (a, b, ms) => `${b}.ms BETWEEN ${a}.ms - ${ms} AND ${a}.ms + ${ms}`

/** Each query, and the same in SQL. There, `ms` is a row's time, and `n` its place among equal times. */
const CASES = {
  flights: {
    [`SELECT origin, window_start, COUNT(*) AS count, AVG(delay) AS mean FROM flights
      WHERE delay > 60 WINDOW 1d GROUP BY origin HAVING COUNT(*) >= 3`]: `
      SELECT origin, ${iso(`ms / ${DAY} * ${DAY}`)} AS window_start, COUNT(*) AS count, AVG(delay) AS mean FROM flights
      WHERE delay > 60 GROUP BY 1, 2 HAVING COUNT(*) >= 3`,
    'SELECT window_end, SUM(distance) AS miles, MIN(origin) AS first FROM flights WINDOW 3h EVERY 1h': `
      SELECT ${iso(`(ms / ${HOUR} + value) * ${HOUR}`)} AS window_end, SUM(distance) AS miles, MIN(origin) AS first
      FROM flights, json_each('[1,2,3]') GROUP BY 1`,
    [`SELECT a.origin, b.delay - a.delay AS rise FROM flights a
      FOLLOWED BY flights b ON a.origin = b.origin AND b.delay > a.delay + 10 WITHIN 30m`]: `
      SELECT a.origin, b.delay - a.delay AS rise FROM flights a
      JOIN flights b ON a.origin = b.origin AND b.delay > a.delay + 10 AND ${follows('a', 'b', 30 * MINUTE)}`,
    [`SELECT a.origin, c.destination FROM flights a FOLLOWED BY flights b ON b.origin = a.destination WITHIN 2h
      JOIN flights c ON c.origin = b.destination AND c.delay > a.delay WITHIN 1h WHERE a.delay > 30`]: `
      SELECT a.origin, c.destination FROM flights a
      CROSS JOIN flights b ON b.origin = a.destination AND ${follows('a', 'b', 2 * HOUR)}
      CROSS JOIN flights c ON c.origin = b.destination AND c.delay > a.delay AND ${near('b', 'c', HOUR)} WHERE a.delay > 30`,
  },
  quakes: {
    [`SELECT alert, net, COUNT(*) AS count, COUNT(felt) AS reports, SUM(felt) AS felt, AVG(felt) AS mean, MAX(mag) AS worst
      FROM quakes WINDOW 2d GROUP BY alert, net`]: `
      SELECT alert, net, COUNT(*) AS count, COUNT(felt) AS reports, SUM(felt) AS felt, AVG(felt) AS mean, MAX(mag) AS worst
      FROM quakes GROUP BY alert, net, ms / ${2 * DAY}`,
    'SELECT a.id FROM quakes a NOT FOLLOWED BY shocks b ON b.net = a.net AND b.id <> a.id AND a.mag > 2 AND b.mag > 1 WITHIN 1h': `
      SELECT a.id FROM quakes a WHERE NOT EXISTS
      (SELECT 1 FROM quakes b WHERE b.net = a.net AND b.id <> a.id AND a.mag > 2 AND b.mag > 1 AND ${follows('a', 'b', HOUR)})`,
    [`SELECT window_start, COUNT(*) AS pairs FROM quakes a
      JOIN shocks b ON a.felt = b.felt OR ABS(a.lat - b.lat) < 0.01 WITHIN 2h WINDOW 6h`]: `
      SELECT ${iso(`MAX(a.ms, b.ms) / ${6 * HOUR} * ${6 * HOUR}`)} AS window_start, COUNT(*) AS pairs FROM quakes a
      JOIN quakes b ON (a.felt = b.felt OR ABS(a.lat - b.lat) < 0.01) AND ${near('a', 'b', 2 * HOUR)} GROUP BY 1`,
  },
}

function loadQuakes() {
  const file = new URL('../data/earthquakes.json', import.meta.resolve('vega-datasets'))
  return JSON.parse(readFileSync(file, 'utf8')).features.map(({ id, properties, geometry }) => {
    const { time, mag, net, felt, alert } = properties
    return { id, time, mag, net, felt, alert, lat: geometry.coordinates[1] }
  })
}

const DATA = {
  flights: { load: loadFlights, time: 'date', ms: "1000 * unixepoch(replace(value ->> 'date', '/', '-'))" },
  quakes: { load: loadQuakes, time: 'time', ms: "value ->> 'time'" },
}

/** Sums differ in their last digits with the order of their terms. */
const comparable = (results) =>
  results
    .map((result) => JSON.stringify(result, (_, value) => (typeof value === 'number' ? +value.toPrecision(12) : value)))
    .sort()
const objectsOf = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

describe('queries against SQLite', () => {
  before(function () {
    if (spawnSync('sqlite3', ['--version']).error === undefined) return
    if (process.env.CI) throw new Error('sqlite3 is not installed')
    this.skip()
  })

  for (const [name, { load, time, ms }] of Object.entries(DATA)) {
    describe(`on the ${name}, shuffled and published by four peers`, () => {
      const net = new Testnet()
      let asker, file, database
      after(() => net.stop())

      before(async () => {
        const random = new Random(1)
        const rows = load()
          .map((row) => [random.integer(0, 1e9), row])
          .sort(([a], [b]) => a - b)
          .map(([, row]) => row)
        const peers = [...(await net.grow(3)), await net.light()]
        for (const domain of name === 'quakes' ? ['quakes', 'shocks'] : [name]) {
          const opened = await Promise.all(peers.map((peer) => peer.domain({ name: domain, history: { age: '1h' } })))
          await Promise.all(rows.map((row, at) => opened[at % opened.length].publish(row)))
        }
        asker = await net.light()
        // Equal times go by row in a file and as in a fetch on a network, so the file has the order of a fetch.
        const fetched = collect((await asker.domain(name)).fetch())
        await fetched.ended
        expect(fetched.events).to.have.length(rows.length)
        const folder = await net.folder()
        ;[file, database] = [join(folder, 'rows.json'), join(folder, 'rows.db')]
        writeFileSync(file, JSON.stringify(fetched.events.map(({ data }) => data)))
        const columns = Object.keys(rows[0]).map((column) => `value ->> '${column}' AS ${column}`)
        const table = `SELECT key AS n, ${ms} AS ms, ${columns} FROM json_each(CAST(readfile('${file}') AS TEXT))`
        execFileSync('sqlite3', [database, `CREATE TABLE ${name} AS ${table}; CREATE INDEX by_time ON ${name} (ms)`])
      })

      for (const [text, sql] of Object.entries(CASES[name])) {
        it(text.replace(/\s+/g, ' '), async () => {
          const answer = execFileSync('sqlite3', ['-json', database, 'PRAGMA automatic_index = off', sql])
          const expected = comparable(JSON.parse(answer))
          expect(expected.length).to.be.above(10)
          const { stdout, stderr, code } = await runCli(['query', text, '--file', file, '--time', time])
          expect({ code, stderr }).to.eql({ code: 0, stderr: '' })
          expect(comparable(objectsOf(stdout))).to.eql(expected)

          const stored = collect(asker.query(text, { time, since: 'all', until: new Date(), latenessMs: 0 }))
          expect(await stored.ended).to.equal(undefined)
          expect(comparable(stored.events)).to.eql(expected)
        })
      }
    })
  }
})

describe('a replay that goes live', () => {
  const net = useTestnet()

  it('merges the logs of two domains by event.time and calls nothing late', async () => {
    const peers = [...(await net.grow(2)), await net.light(), await net.light()]
    const open = (name) => Promise.all(peers.map((peer) => peer.domain({ name, history: { age: '1h' } })))
    const [orders, payments] = [await open('orders'), await open('payments')]
    for (const round of range(40)) {
      await Promise.all(range(100, 100 * round).map((id) => orders[id % 4].publish({ id })))
      await Promise.all(range(100, 100 * round).map((id) => payments[id % 3].publish({ order: id })))
    }
    const asker = await net.light()
    const { warnings } = watch(asker)
    const text = 'SELECT o.id FROM orders o JOIN payments p ON p.order = o.id WITHIN 1m'
    const { events } = collect(asker.query(text, { since: '1h', latenessMs: 0 }))
    await until(() => events.length >= 4000)
    await payments[0].publish({ order: 7 })
    await until(() => events.length > 4000)
    expect(events.map(({ id }) => id).sort((a, b) => a - b)).to.eql([...range(8), ...range(3993, 7)])
    expect(warnings).to.be.empty
  })
})

describe('siftcast query', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('prints a sequence as it happens, with a schema that is announced after its start', async () => {
    const full = await net.full()
    const text = `SELECT a.sensor AS sensor, b.celsius - a.celsius AS rise FROM readings a
      FOLLOWED BY readings b ON a.sensor = b.sensor AND b.celsius > a.celsius + :rise WITHIN 5m WHERE a.at > '1 May 2024'`
    const flags = ['--arg', 'rise=10', '--lateness', '100ms', '--count', '1', '--output', 'csv']
    const query = startCli(['query', text, ...flags, '--bootstrap', full.addresses()[0]])
    await query.waitForLine('stderr', /^subscribed to all of readings$/)
    const readings = await full.domain({ name: 'readings', attributes: { at: { type: 'timestamp' } } })
    const events = [
      ['2024-04-30', 'early'],
      ['2024-05-02', 'oven'],
    ].flatMap(([at, sensor]) => [20, 35].map((celsius) => ({ at, sensor, celsius })))
    await Promise.all(events.map((event) => readings.publish(event)))
    expect(await query.exited).to.include({ code: 0, stdout: 'sensor,rise\noven,15\n' })
  })

  it('publishes --into a domain, from a network or a file, with every digit', async () => {
    const full = await net.full()
    const network = ['--bootstrap', full.addresses()[0]]
    const unpaid = collect(await (await full.domain('unpaid')).subscribe())
    const text = 'SELECT o.id AS id FROM orders o NOT FOLLOWED BY payments p ON p.order = o.id WITHIN 200ms'
    const query = startCli(['query', text, '--lateness', '0', '--into', 'unpaid', ...network])
    await query.waitForLine('stderr', /^subscribed to all of orders, and to all of payments$/)
    await (await full.domain('orders')).publish('{"id":12345678901234567891}')
    await unpaid.numbers(1)
    expect(await query.stop('SIGINT')).to.include({ code: 0, stdout: '' })
    const flags = ['--file', '-', '--into', 'unpaid', ...network]
    expect(
      await runCli(['query', 'SELECT MAX(id) AS id FROM x', ...flags], { input: '{"id":1}\n{"id":2}\n' }),
    ).to.include({ code: 0 })
    await unpaid.numbers(2)
    expect(unpaid.events.map(({ json }) => json)).to.eql(['{"id":12345678901234567891}', '{"id":2}'])
  })

  it('reports a gap, carries on, and exits 5', async () => {
    const { peer, cut, heal } = await net.behindProxy({ limits: { maxLogBytes: 4096 } })
    const query = startCli([
      'query',
      'SELECT n FROM e WHERE n = 19',
      '--count',
      '1',
      '--bootstrap',
      peer.addresses()[0],
    ])
    await query.waitForLine('stderr', /^subscribed to e where n = 19$/)
    cut()
    const domain = await peer.domain('e')
    for (const n of range(20)) await domain.publish({ n, text: 'x'.repeat(1000) })
    heal()
    expect(await query.exited).to.include({ code: 5, stdout: '{"n":19}\n' })
    expect(query.stderr).to.match(/^gap: /m)
  })

  it("bounds a file's rows by --since and --until, and warns of those with no time", async () => {
    const input = 'at;n\n03.05.2024 10:00;1\n;2\n01.05.2024 10:00;4\n02.05.2024 10:00;8\n13.05.2024 10:00;16\n'
    const span = ['--time', 'at', '--since', '2024-05-02T10:00Z', '--until', '2024-05-13T10:00Z']
    const { code, stdout, stderr } = await runCli(['query', 'SELECT SUM(n) FROM e', '--file', '-', ...span], { input })
    expect({ code, stdout }).to.eql({ code: 0, stdout: '{"SUM(n)":9}\n' })
    expect(stderr).to.include('warning: 1 event had no usable time, and did not count (line 3: at is missing)')
  })

  it('says what is wrong before it looks for a network', async () => {
    const quakes = ['--file', 'examples/earthquakes.csv']
    for (const [args, code, message] of [
      [['SELECT mag FROM q WHERE'], 2, /bad query at character 24.*\n.*\n +\^/],
      [['SELECT COUNT(*) FROM q'], 2, /add a WINDOW/],
      [['SELECT * FROM q', '--into', 'q'], 2, /its own results/],
      [['SELECT COUNT(*) FROM q WINDOW 1h', ...quakes], 2, /--time date/],
      [
        ['SELECT id FROM q GROUP BY id', ...quakes, '--peer-limit', 'maxQueryBytes=10kB'],
        1,
        /more than its limit of 10kB/,
      ],
    ]) {
      const ended = await runCli(['query', ...args])
      expect(ended, args[0]).to.include({ code, stdout: '' })
      expect(ended.stderr).to.match(message)
    }
  })
})
