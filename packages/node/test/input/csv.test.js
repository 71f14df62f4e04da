import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import { parse } from 'csv-parse/sync'
import { stringify } from 'csv-stringify/sync'
import fc from 'fast-check'
import { gzipSync } from 'node:zlib'
import { CsvRecords } from '../../dist/input/csv/records.js'
import { read, refusal } from './read.js'

const CLEAN = 'city,temp,people\nZürich,-1.5,421878\n"Lima, €",19.25,\nOslo,3,709037\nBern,0.5,134794\n'
const EVENTS = [
  { city: 'Zürich', temp: -1.5, people: 421878 },
  { city: 'Lima, €', temp: 19.25 },
  { city: 'Oslo', temp: 3, people: 709037 },
  { city: 'Bern', temp: 0.5, people: 134794 },
]
const withDelimiter = (delimiter, options) => stringify(parse(CLEAN), { delimiter, ...options })
const schemaOf = (attributes) => loadSchema(JSON.stringify({ name: 'test', attributes }))

describe('CSV as people save it', () => {
  const sameEvents = {
    clean: CLEAN,
    'a byte-order mark': `\ufeff${CLEAN}`,
    'UTF-16': Buffer.from(`\ufeff${withDelimiter('\t')}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
    'UTF-16 with no mark': Buffer.from(CLEAN, 'utf16le'),
    'Windows-1252': Buffer.from(CLEAN.replace('€', '\x80'), 'latin1'),
    gzip: gzipSync(CLEAN),
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'CR alone': CLEAN.replaceAll('\n', '\r'),
    'no last line end': CLEAN.trimEnd(),
    semicolons: withDelimiter(';'),
    tabs: withDelimiter('\t'),
    bars: withDelimiter('|'),
    'a sep= line': `sep=;\n${withDelimiter(';')}`,
    'every cell quoted': withDelimiter(',', { quoted: true, quoted_empty: true }),
    'blanks around cells': withDelimiter(' , ', { quoted_match: /,/ }),
    'decimal commas': withDelimiter(';').replaceAll('.', ','),
    'decimal commas and thousands points': withDelimiter(';').replaceAll('.', ',').replace('421878', '421.878'),
    'thousands commas': CLEAN.replace('421878', '"421,878"'),
    'thousands spaces and a typographic minus': CLEAN.replace('421878', '421\u202f878').replace('-', '−'),
    'a title': `Cities, by size\n\n${CLEAN}`,
    'a padded title and export details': `Cities,,\nExported,2024-01-31\n,,\n${CLEAN}`,
    'empty rows': `\n${CLEAN.replace('\nOslo', '\n\n  \n,,\nOslo')},,\n\n`,
    'an empty last column': CLEAN.replaceAll('\n', ',\n'),
    'a repeated header': CLEAN.replace('Oslo', 'city,temp,people\nOslo'),
  }
  for (const [name, input] of Object.entries(sameEvents)) {
    it(`reads the same events with ${name}, however the bytes are cut`, async () => {
      for (const chunkBytes of [Infinity, 1, 7]) {
        expect(await read(input, { chunkBytes })).to.deep.include({ data: EVENTS, bad: [], warnings: [] })
      }
    })
  }

  const doubts = [
    ['a;b\nx;1.234\n', '--decimal', { decimal: 'comma' }, [{ a: 'x', b: 1234 }]],
    ['a,b\nx,"1,234"\n', '--decimal', { decimal: 'point' }, [{ a: 'x', b: 1234 }]],
    ['a;b\n1.5;2,5\n', '--decimal', { decimal: 'comma' }, [{ a: '1.5', b: 2.5 }]],
    ['a,b;c\nd,e;f\n', '--delimiter', { delimiter: ';' }, [{ 'a,b': 'd,e', c: 'f' }]],
    ['name,1\nx,2\n', '--header-line 1', { headerLine: 1 }, [{ name: 'x', 1: 2 }]],
    ['a,,c\nx,y,z\nx,y,z\n', '--header-line', { headerLine: 1 }, Array(2).fill({ a: 'x', column2: 'y', c: 'z' })],
    ['by,me\n\nn,v\na,1\na,1\na,1\n', '--header-line', { headerLine: 3 }, Array(3).fill({ n: 'a', v: 1 })],
    [Buffer.from('\xc8\xec\xff,n\nx,1\n', 'latin1'), '--encoding', { encoding: 'windows-1251' }, [{ Имя: 'x', n: 1 }]],
  ]
  for (const [input, flag, settled, events] of doubts) {
    it(`stops at ${JSON.stringify(String(input))} and names ${flag}, which settles it`, async () => {
      expect(await refusal(input))
        .to.match(/^ERR_INPUT/)
        .and.include(flag)
      expect(await read(input, settled)).to.deep.include({ data: events, bad: [] })
    })
  }

  it('warns of a title that is as wide as the table, until --header-line settles it', async () => {
    for (const [text, headerLine] of [
      ['Staff, by city\n\nname,city\nAda,Oslo\nBo,Bern\n', 3],
      ['Sales, 2024\nname,n\nAda,1\nBo,2\nCy,3\n', 2],
    ]) {
      expect((await read(text)).warnings[0]).to.include(`--header-line ${headerLine}`)
      const { data, warnings } = await read(text, { headerLine })
      expect([data[0].name, warnings]).to.eql(['Ada', []])
    }
    for (const text of ['name,n\n\nAda,1\nBo,2\n', 'name,city\n\nAda,Oslo\n\nBo,Bern\n']) {
      expect((await read(text)).warnings).to.eql([])
    }
  })

  it('names what a file is when it is not text', async () => {
    expect(await refusal('PK\x03\x04\x14\x00\x06\x00'))
      .to.include('spreadsheet')
      .and.include('save it as CSV')
    expect(await refusal(gzipSync(CLEAN).subarray(0, 40))).to.include('damaged gzip')
  })

  it('keeps quoted line breaks, and counts lines as an editor does', async () => {
    const { data, lines } = await read('a,b\r\n"one\r\ntwo ""2""",1\r\n\r\nx,2\r\n')
    expect(data.map(({ a }) => a)).to.eql(['one\ntwo "2"', 'x'])
    expect(lines).to.eql([2, 5])
  })

  it('loses only the row that is broken', async () => {
    const rows = 'a,b\né,1\n"open,2\n"y",3\nshort\nx,4,5\nz,6\nz,7\n'
    const { data, bad } = await read(
      Buffer.concat([Buffer.from(rows), Buffer.from('\xff,8\n"never,9\nz,10', 'latin1')]),
    )
    expect(data.map(({ b }) => b)).to.eql([1, 3, 6, 7, 10])
    expect(bad.map((text) => parseInt(text))).to.eql([3, 5, 6, 9, 10])
  })

  it('keeps blanks inside quotes only, and takes a stray quote in TSV for a character', async () => {
    expect((await read('a,b\n " x, ""y"" " , z \n')).data).to.eql([{ a: ' x, "y" ', b: 'z' }])
    expect((await read('a\tb\n"Big" Al\t" x"\n')).data).to.eql([{ a: '"Big" Al', b: ' x' }])
  })

  it('tells a written U+FFFD from damage, also in a last line with no end', async () => {
    const { data, bad } = await read(Buffer.from('a,b\nx,\x80\ny,\xef\xbf\xbd', 'latin1'))
    expect(data).to.eql([{ a: 'y', b: '\ufffd' }])
    expect(bad.join()).to.match(/^2: .*not UTF-8/)
  })

  it('reads an encoding with several bytes to a character, however the bytes are cut', async () => {
    const bytes = Buffer.from('name,city\nx,\x93\x8c\x8b\x9e\n', 'latin1')
    expect((await read(bytes, { encoding: 'shift_jis', chunkBytes: 1 })).data).to.eql([{ name: 'x', city: '東京' }])
  })

  it('cuts records as csv-parse does', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a1,;"\n é'), maxLength: 6 })
    const table = fc.array(fc.array(cell, { minLength: 1, maxLength: 4 }), { maxLength: 6 })
    const agrees = (rows, cut) => {
      const text = stringify(rows, { quoted_match: / / })
      const reader = new CsvRecords(',')
      const records = [...reader.push(text.slice(0, cut)), ...reader.push(text.slice(cut)), ...reader.end()]
      const expected = parse(text, { relax_column_count: true }).filter((cells) => cells.join('') !== '')
      expect(records.map(({ cells }) => cells)).to.eql(expected)
    }
    fc.assert(fc.property(table, fc.nat(40), agrees), { seed: 1, numRuns: 1000 })
  })
})

describe('CSV types', () => {
  it('guesses them by column, and says so', async () => {
    const { json, notes } = await read(
      'zip,ok,n,id,tel,ip\n00501,TRUE,1.50,12345678901234567890,+15551234567,192.168.100.200\n10001,false,,1,,\n',
    )
    expect(json).to.eql([
      '{"zip":"00501","ok":true,"n":1.50,"id":"12345678901234567890","tel":"+15551234567","ip":"192.168.100.200"}',
      '{"zip":"10001","ok":false,"id":"1"}',
    ])
    expect(notes).to.eql(['guessed types: zip=string, ok=boolean, n=number, id=string, tel=string, ip=string'])
  })

  it('reports later cells that contradict the guess, and types a column that was blank so far', async () => {
    const { data, bad, notes } = await read(
      `n,late,pad\n${`1,,${'x'.repeat(999)}\n`.repeat(700)}007,,\nabc,,\n2,3,\n`,
      {
        chunkBytes: 65536,
      },
    )
    expect(bad).to.have.length(2)
    expect(bad[0]).to.match(/^702: n: "007".*--type n=string/)
    expect(bad[1]).to.match(/^703: n: "abc" is not a number/)
    expect(data.at(-1)).to.eql({ n: 2, late: 3 })
    expect(notes.at(-1)).to.include('late=number')
  })

  it('takes NA for a blank only when told to', async () => {
    const text = 'a,n\nx,1\ny,NA\n'
    expect((await read(text)).bad[0]).to.include('--missing NA')
    expect((await read(text, { missing: ['NA'] })).data).to.eql([{ a: 'x', n: 1 }, { a: 'y' }])
  })

  it('warns of numbers and dates that stay text, of totals and of twin names', async () => {
    const { data, warnings } = await read('a,a,price,day\nx,y,$5,31/01/2024\nTotal,,$5,\n')
    expect(data[0]).to.eql({ a: 'x', a_2: 'y', price: '$5', day: '31/01/2024' })
    expect(warnings).to.have.length(4)
    expect(warnings.join()).to.match(/two columns.*--type price=number.*--type day=timestamp.*totals/)
  })

  it('refuses a last row that adds up the others', async () => {
    const { data, bad } = await read(`${CLEAN}Total,21.25,1265709\n`)
    expect(data).to.eql(EVENTS)
    expect(bad.join()).to.match(/^6: .*totals/)
  })

  it('reports a row of units, and does not let it turn numbers into text', async () => {
    const { data, bad } = await read(CLEAN.replace('\n', '\n,°C,heads\n'))
    expect(data).to.eql(EVENTS)
    expect(bad[0]).to.match(/^2: temp: "°C"/)
  })

  it("matches headings to a schema's names in any letter case and spacing, and nests its paths", async () => {
    const schema = schemaOf({ magType: { type: 'string' }, 'geo.at[1]': { type: 'number' }, n: { type: 'integer' } })
    const { json } = await read(' MAG TYPE ,geo.at[1],N,Other\n12,3,04.0,x\n', { schema })
    expect(json).to.eql(['{"magType":"12","geo":{"at":[null,3]},"n":4,"Other":"x"}'])
  })

  it('refuses a --type for a column that is not there', async () => {
    expect(await refusal(CLEAN, { types: { tmp: 'number' } })).to.match(/^ERR_USAGE.*"tmp".*city, temp, people/)
  })

  it('reads dates by the order that the column shows, and never guesses one', async () => {
    const types = { day: 'timestamp' }
    const days = async (text, options) => (await read(text, { types, ...options })).data.map(({ day }) => day)
    expect(await days('n,day\n1,01/02/2024\n2,13/02/2024 10:30\n')).to.eql([
      '2024-02-01T00:00:00.000Z',
      '2024-02-13T10:30:00.000Z',
    ])
    expect(await refusal('n,day\n1,01/02/2024\n', { types })).to.match(/line 2.*--date-order/)
    expect(await days('n,day\n1,01/02/2024\n', { dateOrder: 'mdy' })).to.eql(['2024-01-02T00:00:00.000Z'])
    expect(await days('n,day\n1,13/02/2024\n', { dateOrder: 'mdy' })).to.eql([])
  })

  it('keeps columns named __proto__ and constructor as data', async () => {
    const { json, data } = await read('__proto__,constructor\nx,1\n')
    expect(json).to.eql(['{"__proto__":"x","constructor":1}'])
    expect(Object.keys(data[0])).to.eql(['__proto__', 'constructor'])
  })
})
