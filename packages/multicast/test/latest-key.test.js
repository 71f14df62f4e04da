import { expect } from 'chai'
import { keyReaderOf } from '../dist/model/latest-key.js'

const keyOf = (latestBy, json) => keyReaderOf(latestBy)({ json, data: JSON.parse(json) })

describe('the key of a latest value', () => {
  /** The spellings in a row are one value, and no two rows are. */
  const VALUES = [
    ['1', '1.0', '1e0', '10E-1', '0.001e+3'],
    ['"1"'],
    ['-1'],
    ['1.0000000000000000001'],
    ['0', '-0', '0.0e5'],
    ['1e-400', '10e-401'],
    ['1e400'],
    ['2e400'],
    ['-1e400'],
    ['0.1', '1e-1'],
    ['0.10000000000000001'],
    ['1e21', '1000000000000000000000'],
    ['9007199254740992'],
    ['9007199254740993'],
    ['1234567890123456788'],
    ['1234567890123456789', '1.234567890123456789e18', '1234567890123456789.00'],
    ['1234567890123456800'],
    ['[1,"2.0"]', '[ 1.0, "2\\u002e0" ]'],
    ['[9007199254740993,9007199254740992]'],
    ['[9007199254740992,9007199254740993]'],
    ['{"a":9007199254740993}'],
    ['{"a":9007199254740992}'],
  ]
  const PLACES = [
    ['id', (value) => `{"id":${value}}`],
    ['id', (value) => ` {"of":{"id":7}, "is":"id", "id" :\t${value} ,"n":1e999}`],
    ['id', (value) => `{"id":9007199254740995,"\\u0069d":${value}}`],
    ['bus.id', (value) => `{"bus":{"id":${value}}}`],
    ['ids[1]', (value) => `{"ids":[9007199254740995,${value}]}`],
  ]

  it('tells numbers apart by their exact decimal value, wherever they stand', () => {
    const rows = VALUES.map((spellings) => [
      ...new Set(spellings.flatMap((value) => PLACES.map(([name, event]) => keyOf([name], event(value))))),
    ])
    for (const [at, keys] of rows.entries()) expect(keys, VALUES[at][0]).to.have.length(1)
    expect(new Set(rows.flat()).size).to.equal(VALUES.length)
  })

  it('tells which of its attributes was rounded, and needs them all', () => {
    const [a, b] = ['9007199254740993', '9007199254740992']
    expect(keyOf(['a', 'b'], `{"a":${a},"b":${b}}`)).not.to.equal(keyOf(['a', 'b'], `{"a":${b},"b":${a}}`))
    expect(['{"a":1}', '{"a":1,"b":null}'].map((json) => keyOf(['a', 'b'], json))).to.eql([undefined, undefined])
  })
})
