// The client of a table of latest values. It remembers what it wrote last under each key, and checks all that it reads.
import { randomBytes } from 'node:crypto'
import { Random } from '../../test/simulator/world/random.js'
import { loadFlights } from '../../test/support/flights.js'
import { repeat } from '../figures.js'
import { clients } from './station.js'
import { nowMs } from './tally.js'
import { sendWhile } from './window.js'
import { eventOf } from './workload.js'

export * from './station.js'

const FLEETS = 100
const FILL_WINDOW = 16_384
const rows = loadFlights()
const random = new Random('updates')
/** The number of each key's last event. */
let newest
let written = 0

const keyOf = (id) => ({ id, fleet: id % FLEETS })
const anyId = () => random.integer(0, newest.length - 1)

function write(id) {
  newest[id] = written
  return Object.assign(eventOf(rows, written++), keyOf(id))
}

/** Gives each key its first value. */
export async function fill(keys) {
  newest = new Uint32Array(keys)
  const send = () => clients.get(0).fill(write(written), written === keys)
  await sendWhile(FILL_WINDOW, () => written < keys, send)
}

/** Updates keys at random, `count` times or for `maxMs`, and times that up to the last answer. */
export async function update({ count = Infinity, maxMs, window }) {
  const [first, startMs] = [written, nowMs()]
  const goesOn = () => written - first < count && (written % 256 !== 0 || nowMs() - startMs < maxMs)
  await sendWhile(window, goesOn, () => clients.get(0).publish(write(anyId())))
  return { events: written - first, seconds: (nowMs() - startMs) / 1000 }
}

/** Waits for each `burst` of writes before the next. Given `keys`, it starts by giving each a value. */
export async function updateWithPayloads({ keys, count = Infinity, maxMs = Infinity, burst, payloadBytes }) {
  if (keys !== undefined) newest = new Uint32Array(keys)
  const [first, startMs] = [written, nowMs()]
  const send = () =>
    clients.get(0).publishWith(write(written < newest.length ? written : anyId()), randomBytes(payloadBytes))
  while (written - first < count && nowMs() - startMs < maxMs) await Promise.all(Array.from({ length: burst }, send))
  return { events: written - first, seconds: (nowMs() - startMs) / 1000 }
}

async function readChecked(count, isOwed, read) {
  const seen = new Set()
  let faults = 0
  const startMs = nowMs()
  await read((data) => {
    if (seen.has(data.id) || !isOwed(data) || data.n !== newest[data.id]) faults++
    seen.add(data.id)
  })
  const ms = nowMs() - startMs
  if (faults === 0 && seen.size === count) return ms
  throw new Error(`${seen.size} of ${count} latest values came, and ${faults} were stale, repeated or not asked for`)
}

/** Reads the values of one fleet, or all. */
export async function readLatest(fleet) {
  const client = clients.get(0)
  const count = fleet === undefined ? newest.length : newest.length / FLEETS
  const isOwed = (data) => fleet === undefined || data.fleet === fleet
  const before = client.bytesReceived()
  const ms = await readChecked(count, isOwed, (take) => client.latest({ fleet, count }, take))
  return { ms, bytes: client.bytesReceived() - before }
}

export async function countKept() {
  let kept = 0
  await clients.get(0).latest({}, ({ id, n }) => (kept += n === newest[id] ? 1 : 0))
  return kept
}

/** A write and a read of two random keys, in turns. */
export function timeSingles(count) {
  const client = clients.get(0)
  return repeat(count, async () => {
    const startMs = nowMs()
    await client.publish(write(anyId()))
    const publishMs = nowMs() - startMs
    const wanted = anyId()
    const isOwed = ({ id }) => id === wanted
    return { publishMs, lookUpMs: await readChecked(1, isOwed, (take) => client.lookUp(keyOf(wanted), take)) }
  })
}
