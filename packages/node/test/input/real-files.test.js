import { admitEvent, loadSchema, parseFilter, planFilter } from '@siftcast/schema'
import { expect } from 'chai'
import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { SchemaDraft } from '../../dist/input/infer/draft.js'
import { equalCountIntervals } from '../../dist/input/infer/intervals.js'
import { read } from './read.js'

const dataset = (name) => fileURLToPath(new URL(`../../../../node_modules/vega-datasets/data/${name}`, import.meta.url))
const rowsOf = (name) => parse(readFileSync(dataset(name)), { columns: true })

async function readDataset(name, schema) {
  const { data, bad, warnings } = await read('', { file: dataset(name), schema })
  expect({ bad, warnings }).to.eql({ bad: [], warnings: [] })
  return data
}

function infer(events) {
  const draft = new SchemaDraft({})
  for (const data of events) draft.add(data)
  return loadSchema(draft.toYaml('test'))
}

function fullestCell(index, events) {
  const counts = Array(index.cellCount).fill(0)
  for (const data of events) counts[index.cellOf(data)]++
  return Math.max(...counts)
}

describe('real files', () => {
  it('birdstrikes.csv: a blank speed is absent, None stays text, and the inferred schema reads it alike', async () => {
    const [events, rows] = [await readDataset('birdstrikes.csv'), rowsOf('birdstrikes.csv')]
    const speeds = rows.map((row) => row['Speed IAS in knots'])
    expect(speeds.filter((speed) => speed === '')).to.have.length(2836)
    const slow = parseFilter('"Speed IAS in knots" < 100')
    expect(events.map((data) => slow.matches(data))).to.eql(speeds.map((speed) => speed !== '' && speed < 100))
    const damage = (data) => data['Effect Amount of damage']
    expect(events.map(damage)).to.eql(rows.map(damage)).and.include('None')
    const [first] = await readDataset('birdstrikes.csv', infer(events))
    expect(first).to.eql({ ...events[0], 'Flight Date': '1990-01-08T00:00:00.000Z' })
  })

  it('zipcodes.csv keeps its leading zeros, and airports.csv its codes 0E0 and 0E8', async () => {
    const zips = (await readDataset('zipcodes.csv')).map((data) => data.zip_code)
    expect(zips.filter((zip) => zip.startsWith('0'))).to.have.length(3256)
    const codes = (await readDataset('airports.csv')).map(({ iata }) => iata)
    expect(codes)
      .to.eql(rowsOf('airports.csv').map(({ iata }) => iata))
      .and.include.members(['0E0', '0E8'])
  })

  it('earthquakes.json gives an event per feature, and a box on its coordinates is filtered and indexed', async () => {
    const events = await readDataset('earthquakes.json')
    expect(events)
      .to.have.length(1707)
      .and.eql(JSON.parse(readFileSync(dataset('earthquakes.json'))).features)
    const box = parseFilter(
      'geometry.coordinates[0] BETWEEN -118 AND -116 AND geometry.coordinates[1] BETWEEN 33 AND 34',
    )
    const inside = events.filter(
      ({
        geometry: {
          coordinates: [x, y],
        },
      }) => x >= -118 && x <= -116 && y >= 33 && y <= 34,
    )
    expect(events.filter((data) => box.matches(data))).to.eql(inside).and.not.be.empty
    const { index, cells } = planFilter(box, infer(events))
    expect(index.attributes).to.have.members(['geometry.coordinates[0]', 'geometry.coordinates[1]'])
    expect(cells.length).to.be.below(index.cellCount / 4)
    expect(cells).to.include.members([...new Set(inside.map((data) => index.cellOf(data)))])
  })

  it('flights-20k.json: no cell of an inferred range index holds over three times its fair share', async () => {
    const events = await readDataset('flights-20k.json')
    const schema = infer(events)
    expect(schema.indices.map(({ attributes }) => attributes)).to.have.deep.members([
      ['delay'],
      ['distance'],
      ['origin'],
    ])
    for (const index of schema.indices.filter(({ attributes }) => attributes[0] !== 'origin')) {
      expect(fullestCell(index, events)).to.be.at.most((3 * events.length) / index.cellCount)
    }
  })
})

describe('schema inference', () => {
  it('writes a schema that loads and admits every event that it saw, whatever the names and values', () => {
    const name = fc.oneof(
      fc.constantFrom('a', 'a.b', 'null', '1', '', '__proto__', 'x: #\n'),
      fc.string({ unit: 'binary', maxLength: 3 }),
    )
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('2024-02-03', '01/02/2024', '2024-02-30'))
    const admitsAll = (events) => {
      const texts = events.map((event) => JSON.stringify(event))
      const schema = infer(texts.map((text) => JSON.parse(text)))
      for (const text of texts) admitEvent(text, schema)
    }
    const events = fc.array(fc.dictionary(name, value, { maxKeys: 3 }), { minLength: 1, maxLength: 8 })
    fc.assert(fc.property(events, admitsAll), { seed: 1, numRuns: 300 })
  })

  it('does not take long texts with one start for a few categories', () => {
    const urls = Array.from({ length: 100 }, (_, n) => ({ url: `${n % 5}${'x'.repeat(100)}${n}` }))
    expect(infer(urls).indices).to.eql([])
  })

  it('gives a much-repeated value its own interval, and suggests no index on it', () => {
    const costs = [...Array(900).fill(0), ...Array.from({ length: 98 }, (_, n) => n + 1)]
    expect(equalCountIntervals(costs, 8).boundaries).to.eql([1, 15, 29, 43, 57, 71, 85])
    expect(infer(costs.map((cost) => ({ cost }))).indices).to.eql([])
  })
})
