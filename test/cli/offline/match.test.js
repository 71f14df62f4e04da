import { expect } from 'chai'
import { parse } from 'csv-parse/sync'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ROOT, runCli, startCli, stopAllClis } from '../../support/cli.js'

const DATA = 'node_modules/vega-datasets/data'
const QUAKES = 'examples/earthquakes.csv'
const eventsOf = (stdout) =>
  stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))
const rowsOf = (path) => parse(readFileSync(join(ROOT, path)), { columns: true })

describe('the offline commands', () => {
  let folder
  before(() => (folder = mkdtempSync(join(tmpdir(), 'siftcast-'))))
  after(() => rmSync(folder, { recursive: true }))
  afterEach(stopAllClis)
  const save = (name, content) => {
    writeFileSync(join(folder, name), content)
    return join(folder, name)
  }

  it('finds every path of the input, and warns of what the first events show', async () => {
    const wide = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`k${n}`, n]))
    const event = {
      parts: [{ name: 'a' }, { name: 'b' }],
      a: { b: { c: { d: { e: { f: 1 } } } } },
      tags: ['bike'],
      at: '2024-05-01T10:00:00+02:00',
      'pos.lat': 37,
      ...wide,
    }
    const input = `${JSON.stringify(event)}\n`
    const right = "parts[1].name = 'b' AND a.b.c.d.e.f = 1 AND k299 = 299 AND tags[0] = 'bike'"
    const wrong = "tags = 'bike' OR pos.lat = 37 OR parts[1].nmae = 'b' OR at > '2024-05-01T09:00:00Z'"
    const [found, doubted] = await Promise.all([right, wrong].map((filter) => runCli(['match', filter], { input })))
    expect(found).to.include({ stdout: input, stderr: '' })
    const expected = [/'bike' IN tags/, /did you mean "pos.lat"/, /has no parts\[1\].nmae/, /type timestamp/]
    const warnings = doubted.stderr.trim().split('\n')
    expect(warnings).to.have.length(expected.length)
    expected.forEach((pattern, at) => expect(warnings[at]).to.match(pattern))
  })

  it("finds O'Hare with --arg and a --filter-file", async () => {
    const airport = "CHICAGO O'HARE INTL ARPT"
    const filter = save(
      'filter.sql',
      Buffer.from('\ufeff"Airport Name" = :at\r\nAND "Speed IAS in knots" < :knots\r\n', 'utf16le'),
    )
    const args = ['--filter-file', filter, '--arg', `at=${airport}`, '--arg', 'knots=150', '--output', 'csv']
    const { code, stdout, stderr } = await runCli(['match', ...args, '--file', `${DATA}/birdstrikes.csv`])
    const isSlow = (row) => row['Speed IAS in knots'] !== '' && row['Speed IAS in knots'] < 150
    const expected = rowsOf(`${DATA}/birdstrikes.csv`).filter((row) => row['Airport Name'] === airport && isSlow(row))
    expect(parse(stdout, { columns: true })).to.eql(expected).and.not.be.empty
    expect(stderr).to.match(/^guessed types: .*Speed IAS in knots=number\n$/)
    expect(code).to.equal(0)
  })

  it('gives the same flights in every time zone, under the schema that it infers', async () => {
    const file = `${DATA}/flights-20k.json`
    const schema = save('flights.yaml', (await runCli(['schema', 'infer', file], { env: { TZ: 'Asia/Tokyo' } })).stdout)
    const expected = JSON.parse(readFileSync(join(ROOT, file)))
      .filter(({ date }) => date >= '2001/02/01')
      .map((flight) => ({ ...flight, date: `${flight.date.replaceAll('/', '-').replace(' ', 'T')}:00.000Z` }))
    for (const TZ of ['America/Los_Angeles', 'Asia/Kathmandu']) {
      const run = await runCli(['match', "date >= '1 Feb 2001'", '--schema', schema, '--file', file], { env: { TZ } })
      expect(run).to.include({ code: 0, stderr: '' })
      expect(run.stdout === expected.map((flight) => `${JSON.stringify(flight)}\n`).join(''), TZ).to.equal(true)
    }
  })

  it('explains a filter, and counts the events of its cells', async () => {
    const { code, stdout } = await runCli(['explain', 'mag >= 4', '--schema', 'examples/quakes.yaml', '--file', QUAKES])
    const count = (least) => rowsOf(QUAKES).filter(({ mag }) => mag >= least).length
    expect(stdout).to.match(/^index +\[mag\]\ncells +2 of 6\n +3 <= mag < 4\.5\n +mag >= 4\.5\norder /m)
    expect(stdout).to.match(new RegExp(`1,707 read; ${count(3)} .* lie in those cells; ${count(4)} .* match`))
    expect(stdout).to.match(new RegExp(`${count(4.5)} .*# +mag >= 4.5 +\\(joined\\)`))
    expect(code).to.equal(0)
  })

  it('says what a filter costs', async () => {
    const explain = async (text) => (await runCli(['explain', text, '--schema', 'examples/quakes.yaml'])).stdout
    const [exact, partial, scanned] = await Promise.all(
      ['mag >= 4.5', "mag >= 4 AND place LIKE '%Taiwan%'", 'mag * 2 > depth'].map(explain),
    )
    expect(exact).to.match(/^trees +1, that of mag >= 4\.5, .*\ncost +a look-up per event.*\n +10 bytes on each link/m)
    expect(partial).to.match(/^trees +the 8 home trees: .*\ncost +a shared look-up .* 14 steps and a scan of the text/m)
    expect(scanned).to.match(/^trees +the 8 home trees\ncost +up to 5 steps for every event/m)
  })

  it('explains a circle by the cells of its box, and words as a look-up', async () => {
    const explain = async (text) =>
      (await runCli(['explain', text, '--schema', 'examples/quakes.yaml', '--file', QUAKES])).stdout
    const [circle, words] = await Promise.all(
      ['DISTANCE(lat, lon, 19.4, -155.3) < 50000', "place CONTAINS 'HAWAII'"].map(explain),
    )
    const count = (passes) => rowsOf(QUAKES).filter(passes).length
    expect(circle).to.match(/^index +\[lat, lon\]\ncells +1 of 49\n +lat < 20\b.* lon < -150\n/m)
    expect(circle).to.match(/^cost +a shared look-up per event, then/m)
    expect(circle).to.include(`read; ${count(({ lat, lon }) => lat < 20 && lon < -150)} (`)
    expect(words).to.match(/^cost +a look-up per event/m)
    expect(words).to.match(new RegExp(`; ${count(({ place }) => place.includes('Hawaii'))} \\S+ match`))
  })

  it('explains that an ANY which reads an array again is no mere scan', async () => {
    const { stdout } = await runCli(['explain', 'ANY x IN a SATISFIES (x IN b)', '--schema', 'examples/quakes.yaml'])
    expect(stdout).to.match(/^cost +up to \d+ steps and [\d,]{3,} for each byte of the event/m)
  })

  it("gives an argument the type of an array's elements", async () => {
    const [texts, numbers] = ['{"zips":["10001"]}\n', '{"zips":[10001]}\n']
    for (const input of [texts, numbers]) {
      for (const filter of [':zip IN zips', 'ANY z IN zips SATISFIES (z = :zip)'])
        expect(await runCli(['match', filter, '--arg', 'zip=10001'], { input })).to.include({
          stdout: input,
          stderr: '',
        })
    }
    expect((await runCli(['match', '10001 IN zips'], { input: texts })).stderr).to.include("did you mean '10001'?")
  })

  it('warns of likely mistakes by what the input holds, with no schema', async () => {
    const filter = "origin = SFO OR dealy > 1 OR delay = '5' OR note = 'x' OR zip = :zip"
    const input = '{"origin":"SFO","delay":5,"note":null,"zip":"10001"}\n'
    const { code, stdout, stderr } = await runCli(['match', filter, '--arg', 'zip=10001'], { input })
    expect(stderr).to.match(
      /^warning: .*origin = 'SFO'\?\nwarning: .*no dealy: did you mean delay\?\nwarning: .*mean 5\?\n$/,
    )
    expect({ code, stdout }).to.eql({ code: 0, stdout: input })
  })

  it('warns of epoch seconds in a filter, under a schema too', async () => {
    const args = ['match', 'time > 1517616000', '--schema', 'examples/quakes.yaml']
    const { stderr } = await runCli(args, { input: '{"id":"a","time":"2001-01-01"}' })
    expect(stderr).to.match(/^warning: .*1517616000 counts milliseconds and means 1970-01-18/)
  })

  it('warns of a file in the place of the filter', async () => {
    const { stderr } = await runCli(['match', 'package.json'], { input: '' })
    expect(stderr).to.match(/^warning: package.json is taken as the filter.*--file/)
  })

  it('prints each line as it arrives, reports a bad one, and takes a last line with no line end', async () => {
    const match = startCli(['match', 'a > 0', '--meta'])
    match.child.stdin.write('{"a":1}\n')
    await match.waitForLine('stdout', /"a":1/)
    match.child.stdin.end('{"a":\x1b[2J\n{"a":0}\n{"a":2}')
    const { code, stdout, stderr } = await match.exited
    expect(eventsOf(stdout)).to.eql([
      { line: 1, data: { a: 1 } },
      { line: 4, data: { a: 2 } },
    ])
    expect(stderr).to.match(/^error: line 2: [ -~]*not valid JSON[ -~]*\n$/)
    expect(code).to.equal(1)
  })

  it('ends quietly on empty input, and does not wait for stdin when it has a file', async () => {
    expect(await runCli(['match', ''])).to.include({ code: 0, stdout: '', stderr: '' })
    const { code, stdout } = await startCli(['match', '', '--file', save('one.json', '{\n "a": 1\n}')]).exited
    expect({ code, stdout }).to.eql({ code: 0, stdout: '{"a":1}\n' })
  })

  it('ends quietly when its reader goes, though its input stays open', async () => {
    const match = startCli(['match', ''])
    match.child.stdin.write('{"a":1}\n')
    await match.waitForLine('stdout', /a/)
    match.child.stdout.destroy()
    match.child.stdin.write('{"a":2}\n')
    expect(await match.exited).to.include({ code: 0, stderr: '' })
  })

  it('starts CSV with one byte-order mark for --bom, and refuses it for other output', async () => {
    const input = '{"city":"Zürich"}\n'.repeat(30_000)
    const { stdout } = await runCli(['match', '', '--output', 'csv', '--bom'], { input })
    expect(stdout).to.equal(`\ufeffcity\n${'Zürich\n'.repeat(30_000)}`)
    expect(await runCli(['match', '', '--bom'], { input: '' })).to.include({ code: 2, stdout: '' })
  })

  for (const format of ['csv', 'table']) {
    it(`prints 4,000 events with a name each as ${format} in a heap of 64 MiB`, async () => {
      const input = Array.from({ length: 4000 }, (_, n) => `{"c${n}":1}\n`).join('')
      const env = { NODE_OPTIONS: '--max-old-space-size=64' }
      const { code, stdout } = await runCli(['match', '', '--output', format], { input, env })
      expect([code, stdout.match(/\b1\b/g).length]).to.eql([0, 4000])
    })
  }
})
