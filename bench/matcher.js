// The indexed matcher against a scan of the same compiled filters, and the cost of adding and removing filters.
import { pathToFileURL } from 'node:url'
import { createMatcher, parseFilter } from '@siftcast/schema'
import { flightWorkloads, otherWorkloads } from './matcher-workloads.js'

const ROUNDS = 3
const SCANNED_EVENTS = 100
const INDEXED_PASSES = 20

export async function run({ filterCount = 100_000, churnCounts = [10_000, 100_000, 1_000_000] } = {}) {
  const random = seeded(1)
  const pick = (list) => list[Math.floor(random() * list.length)]
  const flights = flightWorkloads(random)
  const matching = [...flights, ...otherWorkloads(random, pick)].map((each) => {
    const { workload, rows, filterFor, scanOf, eventCount = SCANNED_EVENTS } = each
    // The index would file equal filters as one.
    const filters = new Map()
    while (filters.size < filterCount) {
      const filter = parseFilter(filterFor(pick(rows)))
      filters.set(filter.text, filter)
    }
    const events = Array.from({ length: eventCount }, () => pick(rows))
    return { workload, ...race([...filters.values()], events, scanOf) }
  })
  const [{ rows }] = flights
  const draw = (length) => Array.from({ length }, () => parseFilter(pick(flights).filterFor(pick(rows))))
  return { matching, churn: churnCounts.map((count) => churn(draw(count), rows[0])) }
}

function plainScan(filters) {
  return (data, visit) => {
    for (let id = 0; id < filters.length; id++) if (filters[id].matches(data)) visit(id)
  }
}

function race(filters, events, scanOf = plainScan) {
  const matcher = createMatcher()
  filters.forEach((filter, id) => matcher.add(filter, id))
  const scan = scanOf(filters)
  const indexed = (data, visit) => matcher.match(data, visit)

  // This pass also compiles the filters and builds the index, so that neither is timed.
  let matches = 0
  for (const data of events) {
    const [expected, found] = [scan, indexed].map((match) => idsOf(match, data))
    if (expected.join() !== found.join()) throw new Error('the index and the scan disagree')
    matches += found.length
  }
  const microsecondsPerEvent = (match, passes) => {
    let visits = 0
    const visit = () => visits++
    const ms = timed(() => {
      for (let pass = 0; pass < passes; pass++) for (const data of events) match(data, visit)
    })
    if (visits !== matches * passes) throw new Error('a timed pass lost matches')
    return (1000 * ms) / (passes * events.length)
  }
  const scanMicroseconds = median(() => microsecondsPerEvent(scan, 1))
  const indexedMicroseconds = median(() => microsecondsPerEvent(indexed, INDEXED_PASSES))
  return {
    filters: filters.length,
    matchesPerEvent: matches / events.length,
    scanMicroseconds,
    indexedMicroseconds,
    speedup: scanMicroseconds / indexedMicroseconds,
  }
}

/** An event is matched after every tenth of the way, so that the work which the index puts off is counted. */
function churn(filters, data) {
  const matcher = createMatcher()
  const microsecondsPerFilter = (change) => {
    const ms = timed(() => {
      for (const [id, filter] of filters.entries()) {
        change(filter, id)
        if ((id + 1) % (filters.length / 10) === 0) matcher.match(data, () => {})
      }
    })
    return (1000 * ms) / filters.length
  }
  const addMicroseconds = microsecondsPerFilter((filter, id) => matcher.add(filter, id))
  const removeMicroseconds = microsecondsPerFilter((filter, id) => matcher.remove(filter, id))
  if (matcher.size !== 0) throw new Error('filters were left behind')
  return { filters: filters.length, addMicroseconds, removeMicroseconds }
}

function idsOf(match, data) {
  const ids = []
  match(data, (id) => ids.push(id))
  return ids.sort((a, b) => a - b)
}

function timed(work) {
  const start = performance.now()
  work()
  return performance.now() - start
}

function median(measure) {
  return Array.from({ length: ROUNDS }, measure).sort((a, b) => a - b)[ROUNDS >> 1]
}

function seeded(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(1)) : value)
  for (const table of Object.values(await run())) console.table(JSON.parse(JSON.stringify(table, rounded)))
}
