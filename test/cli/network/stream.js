// A steady stream of numbered flights into `pub`, and the account of what each `sub` printed of it.
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { flightsSchema, loadFlights } from '../../support/flights.js'
import { ndjson } from './processes.js'

const FLIGHTS = loadFlights()
const HUBS = ['ATL', 'DEN', 'DFW', 'LAX', 'ORD', 'PHX', 'STL']
const TICK_MS = 10

export const SCHEMA_TEXT = JSON.stringify(flightsSchema(FLIGHTS))

/** One for each index of the schema, and one that uses none. */
export const INTERESTS = [
  { filter: '', matches: () => true },
  { filter: `origin IN ('${HUBS.join("', '")}')`, matches: ({ origin }) => HUBS.includes(origin) },
  { filter: 'delay >= 20 AND distance < 1000', matches: ({ delay, distance }) => delay >= 20 && distance < 1000 },
]

/** Polls until `condition` holds, and says whether it did in time. */
export async function holdsWithin(timeoutMs, condition) {
  const deadlineMs = performance.now() + timeoutMs
  while (!condition() && performance.now() < deadlineMs) await sleep(50)
  return condition()
}

export class Stream {
  /** Every event written so far, and when. An event's `n` is its place here. */
  written = []
  #timers = []

  /** Starts writing to a publisher's stdin. Several publishers share one numbering. */
  feed(stdin, eventsPerSecond) {
    const startedMs = performance.now()
    let count = 0
    const write = () => {
      const atMs = performance.now()
      const events = []
      for (; count < ((atMs - startedMs) * eventsPerSecond) / 1000; count++) {
        const n = this.written.length
        events.push({ n, ...FLIGHTS[n % FLIGHTS.length] })
        this.written.push({ event: events.at(-1), atMs })
      }
      stdin.write(ndjson(events))
    }
    this.#timers.push(setInterval(write, TICK_MS))
  }

  stop() {
    this.#timers.forEach(clearInterval)
  }
}

export class Account {
  /** Every line printed so far: which event it was, when it came, and how long it took. */
  arrivals = []
  #stream
  #matches
  #seen = new Set()
  #unexpected = 0
  #firstMissing = 0

  constructor(stream, { matches }, stdout) {
    this.#stream = stream
    this.#matches = matches
    createInterface({ input: stdout }).on('line', (line) => this.#note(line))
  }

  /** Whether it has all that it should of the stream's first `count` events. */
  hasFirst(count) {
    const { written } = this.#stream
    while (this.#firstMissing < written.length && !this.#lacks(written[this.#firstMissing].event)) this.#firstMissing++
    return this.#firstMissing >= count
  }

  totals() {
    const expected = this.#stream.written.filter(({ event }) => this.#matches(event)).length
    const [received, unexpected] = [this.#seen.size, this.#unexpected]
    return { expected, missing: expected - received, repeated: this.arrivals.length - received, unexpected }
  }

  #lacks(event) {
    return this.#matches(event) && !this.#seen.has(event.n)
  }

  #note(line) {
    const source = this.#stream.written[JSON.parse(line).n]
    if (source === undefined || JSON.stringify(source.event) !== line || !this.#matches(source.event)) {
      this.#unexpected++
      return
    }
    const atMs = performance.now()
    this.#seen.add(source.event.n)
    this.arrivals.push({ n: source.event.n, atMs, delayMs: atMs - source.atMs })
  }
}
