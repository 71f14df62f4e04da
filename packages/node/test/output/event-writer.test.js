import { expect } from 'chai'
import { parse } from 'csv-parse/sync'
import { once } from 'node:events'
import { PassThrough, Writable } from 'node:stream'
import { EventWriter, LAYOUTS } from '../../dist/output/event-writer.js'
import { ndjsonLayout } from '../../dist/output/layout.js'

/** Writes each array of JSON texts or events with one flush. */
async function write(format, batches, { meta = false, isTTY = false, columns = () => [] } = {}) {
  const [writes, warnings] = [[], []]
  const stream = new Writable({ write: (chunk, _, done) => done(void writes.push(String(chunk))) })
  const warn = (message) => warnings.push(message)
  const layout = await LAYOUTS[format]()
  const writer = new EventWriter(Object.assign(stream, { isTTY }), { layout, meta, columns, warn, live: true })
  for (const batch of batches) {
    for (const event of batch) writer.push(typeof event === 'string' ? { json: event, line: 1 } : event)
    await writer.flush()
  }
  return { text: writes.join(''), writes, warnings }
}

const open = (stream) => new EventWriter(stream, { layout: ndjsonLayout, meta: false, warn: expect.fail, live: true })

describe('the event writer', () => {
  it('writes many events at once, each on one line and as it was written', async () => {
    const { writes } = await write('ndjson', [['{"a": 12345678901234567890}', '{\r\n "b": "x y"\n}']])
    expect(writes).to.eql(['{"a": 12345678901234567890}\n{"b":"x y"}\n'])
  })

  it('adds the envelope with --meta, with every byte of the payload', async () => {
    const event = { json: '{"a":1}', id: 'i', publisher: 'p', time: 5, payload: Uint8Array.from(Array(256).keys()) }
    const { payload, ...rest } = JSON.parse((await write('ndjson', [[event]], { meta: true })).text)
    expect(rest).to.eql({ id: 'i', publisher: 'p', time: 5, data: { a: 1 } })
    expect([...Buffer.from(payload, 'base64')]).to.eql([...event.payload])
    const { text } = await write('csv', [[{ ...event, payload: undefined }]], { meta: true })
    expect(text).to.equal('id,publisher,time,data.a,payload\ni,p,5,1,\n')
  })

  it('writes CSV with paths for columns, and warns once of a column that comes too late', async () => {
    const first = '{"id":12345678901234567890,"geo":{"at":[1, 2]},"say":"a,\\"b\\"\\nc","none":null}'
    const { text, warnings } = await write('csv', [[first], ['{"felt":1,"late":1}', '{"late":2}']], {
      columns: () => ['felt'],
    })
    expect(parse(text).slice(0, 3)).to.eql([
      ['felt', 'id', 'geo.at', 'say', 'none'],
      ['', '12345678901234567890', '[1,2]', 'a,"b"\nc', ''],
      ['1', '', '', '', ''],
    ])
    expect(warnings).to.have.length(1)
    expect(warnings[0]).to.include('"late"')
  })

  it('keeps a spreadsheet from running text as a formula, and leaves numbers alone', async () => {
    const formulas = ['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', '\r=1', ' =1', '＝1']
    const { text } = await write('csv', [formulas.map((formula) => JSON.stringify({ '=head': formula, n: -1 }))])
    expect(parse(text)).to.eql([["'=head", 'n'], ...formulas.map((formula) => [`'${formula}`, '-1'])])
  })

  it('writes a blank cell that is alone in its row as "", which readers do not skip', async () => {
    const { text } = await write('csv', [['{"a":1}', '{"a":null}', '{}', '{"a":" "}']])
    expect(text).to.equal('a\n1\n""\n""\n" "\n')
  })

  for (const format of ['csv', 'table']) {
    const wide = (count) => JSON.stringify(Object.fromEntries(Array.from({ length: count }, (_, n) => [`c${n}`, n])))
    const cellsIn = (text) =>
      text
        .trim()
        .split('\n')
        .map((line) => line.split(/,| +/))

    it(`keeps 16,384 columns in ${format}, and names that limit for the rest`, async () => {
      const { text, warnings } = await write(format, [[wide(16_385)]])
      expect(cellsIn(text).map((cells) => cells.at(-1))).to.eql(['c16383', '16383'])
      expect(warnings.join()).to.match(/^"c16384" is left out: .* limit of 16,384 columns/)
    })

    it(`keeps ${format} in proportion to an event that repeats a name or a long path`, async () => {
      const repeated = `{${Array(5000).fill('"a":1').join()}}`
      const [names, values] = cellsIn((await write(format, [[repeated]])).text)
      expect([names.slice(0, 4), names.at(-1), values.length]).to.eql([['a', 'a_', 'a__', 'a_4'], 'a_5000', 5000])
      const nested = `{"${'k'.repeat(17_000)}":${wide(2000)}}`
      const { text } = await write(format, [[nested]])
      expect(text.length).to.be.below(nested.length)
      expect(text.replaceAll('""', '"'))
        .to.include(`${'k'.repeat(1024)}…\n`)
        .and.include(wide(2000))
    })
  }

  it('aligns a table, and prints the header again for a new column', async () => {
    const { text } = await write('table', [['{"city":"東京都","n":1}', '{"city":"Oslo","n":22}'], ['{"x":true}']])
    expect(text).to.equal('city    n\n東京都  1\nOslo    22\ncity    n   x\n            true\n')
  })

  it('gives full-width letters and joined emoji the width that a terminal gives them', async () => {
    const { text } = await write('table', [['{"a":"ＡＢ","n":1}', '{"a":"👩‍🚀","n":2}']])
    expect(text).to.equal('a     n\nＡＢ  1\n👩‍🚀    2\n')
  })

  it('lets no control character reach a terminal in any format', async () => {
    const json = JSON.stringify({ '\x1b[2J': '\x1b]0;x\x07\x9b1m\r\u202e' })
    for (const format of ['ndjson', 'csv', 'table']) {
      const { text } = await write(format, [[json]], { isTTY: format !== 'table' })
      expect(text)
        .to.match(/^[ -~\n]+$/)
        .and.include('\\u001b]0;x')
    }
  })

  it('writes by itself when idle', async () => {
    const stream = new PassThrough()
    open(stream).push({ json: '{}', line: 1 })
    expect(String(await once(stream, 'data'))).to.equal('{}\n')
  })

  it('pushes back while its reader is stalled, and flushes only once the lines are taken', async () => {
    const stream = new PassThrough()
    const writer = open(stream)
    let pushed = 1
    while (writer.push({ json: `{"a":"${'x'.repeat(1000)}"}`, line: 1 }) && pushed < 10_000) pushed++
    expect(pushed).to.be.below(1000)
    const flushed = writer.flush()
    expect(await Promise.race([flushed, new Promise((resolve) => setImmediate(resolve, 'waiting'))])).to.equal(
      'waiting',
    )
    stream.resume()
    expect(await flushed).to.equal(true)
  })

  it('closes quietly when its reader has gone, and loudly when the disk is full', async () => {
    const failingWith = (code) => {
      const writer = open(new Writable({ write: (_, __, done) => done(Object.assign(new Error(code), { code })) }))
      writer.push({ json: '{}', line: 1 })
      return writer
    }
    const piped = failingWith('EPIPE')
    expect([await piped.flush(), piped.closed.aborted]).to.eql([false, true])
    expect(await failingWith('ENOSPC').flush().catch(String)).to.include('cannot write the output: ENOSPC')
  })
})
