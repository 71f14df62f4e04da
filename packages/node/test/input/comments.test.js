import { expect } from 'chai'
import { read, refusal } from './read.js'

const TABLE = 'year,mean,unc\n1959,315.98,0.12\n1960,316.91,0.12\n'
const MANY = Array.from({ length: 60 }, (_, at) => ['# Use, "with credit', '#', '# one, two, three', ''][at % 4])

describe('comments above a CSV header', () => {
  for (const [name, comments] of Object.entries({
    'three, the last as wide as the table': '# Means\n#\n# by year, in ppm, dry\n',
    'sixty, with commas and open quotes': `${MANY.join('\n')}\n`,
    'one, with no blank after its sign': '#made,by,us\n',
    'some that a spreadsheet has saved': '# Means,,\n"# by year, in ppm",,\n,,\n',
    'ones with other delimiters and numbers': '# a;b\n# 1;2.5\n# 2024-05-01, 3, 4\n',
  })) {
    it(`change nothing: ${name}`, async () => {
      const { data } = await read(TABLE)
      const line = comments.split('\n').length
      for (const options of [{}, { chunkBytes: 7 }, { headerLine: line }])
        expect(await read(comments + TABLE, options)).to.deep.include({ data, bad: [], lines: [line + 1, line + 2] })
    })
  }

  it('do not hide such a header from a table of words by standing below it', async () => {
    const { data, bad } = await read('#name,town\n# a remark\nAnn,Oslo\nBo,Bern\n')
    expect([data[0], data.length]).to.eql([{ '#name': 'Ann', town: 'Oslo' }, 2])
    expect(bad.join()).to.match(/^2: .*not a row/)
  })

  it('are skipped above a table of words, or of one column', async () => {
    expect((await read('# People\n# by name, town\nname,town\nAnn,Oslo\n')).data).to.eql([
      { name: 'Ann', town: 'Oslo' },
    ])
    expect((await read('# Counts\nn\n1\n2\n', { format: 'csv' })).data).to.eql([{ n: 1 }, { n: 2 }])
  })

  it('are skipped above a header of years, and above a first row with no values', async () => {
    expect((await read('# People, in millions\nland,1990\nNO,4.2\n')).data).to.eql([{ land: 'NO', 1990: 4.2 }])
    expect((await read('# People, by age\nname,age\nAnn,\nBo,31\n')).data[1]).to.eql({ name: 'Bo', age: 31 })
  })

  it('are not told by a first row that has NA for a number, or a word among mixed ids', async () => {
    const { data } = await read('#gene,a\nBRCA,NA\nTP53,1.5\n', { missing: ['NA'] })
    expect(data).to.eql([{ '#gene': 'BRCA' }, { '#gene': 'TP53', a: 1.5 }])
    expect((await read('#id,name\nA1,Ann\n2,Bo\nC3,Cy\n')).lines).to.eql([2, 3, 4])
  })

  it('do not hide a header above its units', async () => {
    const text = '#YY,MM,WSPD\n#yr,mo,m/s\n2024,1,3.5\n2024,2,4.5\n2024,3,5\n'
    expect(await refusal(text)).to.include('could be on line 1 or on line 2')
  })

  for (const [text, first] of [
    ['#id,name\n1,Ann\n2,Bo\n', { '#id': 1, name: 'Ann' }],
    ['#;mean\n1;2,5\n2;3,5\n', { '#': 1, mean: 2.5 }],
    ['# Means, yearly\n# year,mean\n1959,315.98\n1960,316.91\n', { '# year': 1959, mean: 315.98 }],
    ['# year,count\n1959,2001\n1960,3\n', { '# year': 1959, count: 2001 }],
    ['# name,town\nAnn,Oslo\nBo,Bern\n', { '# name': 'Ann', town: 'Oslo' }],
    ['#colour,n\n#f00,1\nred,2\n', { '#colour': '#f00', n: 1 }],
    ['# Paints\n#colour,name\n#f00,red\nblue,blue\n', { '#colour': '#f00', name: 'red' }],
    ['#colour,name\n#f00,red\n#00f,blue\n', { '#colour': '#f00', name: 'red' }],
    ['#,name\n#1,Ann\n2,Bo\n', { '#': '#1', name: 'Ann' }],
    ['# Order,name\n#1001,Ann\nD1,Bo\n', { '# Order': '#1001', name: 'Ann' }],
    ['#tag,n\n#news,\nsport,2\n', { '#tag': '#news' }],
    ['# name,town,age\nAnn,Oslo,\nBo,Bern,31\n', { '# name': 'Ann', town: 'Oslo' }],
    ['#name,born\nAnn,1980\nBo,1875\n', { '#name': 'Ann', born: 1980 }],
    ['# People\n# name,town\nAnn,Oslo\nBo,Bern\n', { '# name': 'Ann', town: 'Oslo' }],
    ['"# of\nitems",name\n1,Ann\n2,Bo\n', { '# of items': 1, name: 'Ann' }],
    ['#,"first\nname",n\n1,Ann,3\n2,Bo,4\n', { '#': 1, 'first name': 'Ann', n: 3 }],
    ['#id,note,n\nA,"x\ny",3\nB,z,4\n', { '#id': 'A', note: 'x\ny', n: 3 }],
  ]) {
    it(`leave a header that starts with the sign: ${JSON.stringify(text)}`, async () => {
      const { data, bad } = await read(text)
      expect([data[0], data.length, bad]).to.eql([first, 2, []])
    })
  }
})
