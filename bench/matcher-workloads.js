// What the matcher is raced on. Each workload has rows that serve as events, and draws a filter from a row.
import { readFileSync } from 'node:fs'

const read = (name) => readFileSync(new URL(`../node_modules/vega-datasets/data/${name}`, import.meta.url), 'utf8')
const wordsOf = (text) => text.toLowerCase().match(/[a-z\d]+/g) ?? []

export function flightWorkloads(random) {
  const rows = JSON.parse(read('flights-20k.json'))
  return [
    {
      workload: 'equality + range',
      rows,
      filterFor: (row) => `origin = '${row.origin}' AND delay >= ${30 + 90 * random()}`,
    },
    {
      workload: 'ranges only',
      rows,
      filterFor(row) {
        const [delay, distance] = [row.delay - random(), row.distance - random()]
        return `delay BETWEEN ${delay} AND ${delay + 5} AND distance BETWEEN ${distance} AND ${distance + 50}`
      },
    },
  ]
}

/** The rows are the ZIP codes of the United States. */
export function otherWorkloads(random, pick) {
  const lines = read('zipcodes.csv').trim().split('\n').slice(1)
  const rows = lines.map((line) => {
    const [zip, lat, lon, city, state, county] = line.split(',')
    const title = `${city}, ${county} County, ${state} ${zip}`
    const tags = [zip, city, `${city}, ${state}`, `${city}, ${county}`, `${county} County, ${state}`, state]
    // Parsed, as an event would be, so that its texts are not pieces of the file.
    return JSON.parse(JSON.stringify({ title, tags, lat: Number(lat), lon: Number(lon) }))
  })
  const quoted = (text) => `'${text.replaceAll("'", "''")}'`
  return [
    { workload: 'IN tags', rows, filterFor: ({ tags }) => `${quoted(pick(tags))} IN tags`, scanOf: tagScan },
    {
      workload: 'CONTAINS',
      rows,
      filterFor: ({ title }) => `title CONTAINS '${someOf(wordsOf(title), 1 + Math.floor(3 * random()), pick)}'`,
      scanOf: wordScan,
    },
    {
      workload: 'DISTANCE',
      // Its scan is slow.
      eventCount: 30,
      rows,
      filterFor: ({ lat, lon }) => `DISTANCE(lat, lon, ${lat}, ${lon}) < ${1000 + 19_000 * random()}`,
    },
  ]
}

function someOf(words, count, pick) {
  return [...new Set(Array.from({ length: count }, () => pick(words)))].sort().join(' ')
}

/** Puts an event's tags in a set once for all filters. */
function tagScan(filters) {
  const wanted = filters.map(({ root }) => root.subject.value)
  return (data, visit) => {
    const tags = new Set(data.tags)
    for (let id = 0; id < wanted.length; id++) if (tags.has(wanted[id])) visit(id)
  }
}

/** Splits an event's title once for all filters. Running each compiled filter would split it again for each. */
function wordScan(filters) {
  const wanted = filters.map(({ root }) => wordsOf(root.text))
  return ({ title }, visit) => {
    const words = new Set(wordsOf(title))
    const has = (word) => words.has(word)
    for (let id = 0; id < wanted.length; id++) if (wanted[id].every(has)) visit(id)
  }
}
