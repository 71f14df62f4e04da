import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import { read } from './read.js'

const types = { at: 'timestamp' }

describe('timestamps in files', () => {
  it('get one warning with both readings if twelve digits could be a date and a time', async () => {
    const schema = loadSchema('{"name":"d","attributes":{"at":"timestamp"}}')
    const [csv, json] = ['at,n\n202405011030,1\n202405011031,2\n', '{"at":202405011030}\n{"at":"202405011031"}\n']
    for (const [text, options] of [csv, json].flatMap((text) => [{ types }, { schema }].map((one) => [text, one]))) {
      const { data, warnings } = await read(text, options)
      expect(data[0].at).to.equal('1976-05-31T15:36:51.030Z')
      expect(warnings).to.have.length(1)
      expect(warnings[0]).to.include('"at"').and.include(data[0].at).and.include('2024-05-01T10:30')
    }
    expect((await read('at,n\n202413011030,1\n1976-05-31T15:36:51.030Z,2\n', { schema })).warnings).to.eql([])
  })

  it('may have their year after the time of day', async () => {
    const spellings = [
      'Wed May  1 10:30:00 2024',
      'Wed May  1 10:30:00 UTC 2024',
      'Wed  1 May 10:30:00 AM UTC 2024',
      'Wed May 1 12:30:00 2024 +0200',
      'Wed May 01 12:30:00 +0200 2024',
    ]
    const text = `at,n\n${[...spellings, 'Wed May  1 10:30:00 CST 2024'].map((at) => `${at},1\n`).join('')}`
    const { data, bad } = await read(text, { types })
    expect(data.map(({ at }) => at)).to.eql(Array(5).fill('2024-05-01T10:30:00.000Z'))
    expect(bad.join()).to.match(/^7: .*not a timestamp/)
    expect((await read(`at,n\n${spellings[0]},1\n`)).warnings.join()).to.include('--type at=timestamp')
  })
})
