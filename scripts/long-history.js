// Checks on real processes that history keeps to its byte bound, and that a long fetch runs in flat memory.
// How much memory and time a large history takes is for the benchmarks `archive` and `latest` to say.
// Usage: node scripts/long-history.js [events to fetch] [bound in MiB]
import { spawn } from 'node:child_process'
import { randomBytes, randomInt } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { parse } from 'csv-parse/sync'
import { BIN, cleanEnvironment, ROOT } from '../test/support/cli.js'
import { ANY_PORT, Testnet } from '../test/support/testnet.js'

const MiB = 2 ** 20
const PUBLISHERS = 3
const BURST_EVENTS = 1000
const UPDATE_EVENTS = 50
const SAMPLES = 10
/** A reader keeps up to 8 MiB of events waiting, and a sample may catch that queue empty or full. */
const FETCH_SLACK_BYTES = 12 * MiB
const PAYLOAD_BYTES = 1000
/** A holder keeps 16 MiB of the newest events in memory, however large the history is. */
const HOLDER_MEMORY_BYTES = 20 * MiB

// Runs inside each command, and answers a message with the memory that survives a garbage collection.
const PROBE = `data:text/javascript,
  process.on('message', () => {
    gc(); gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    process.send({ live: heapUsed + arrayBuffers }, () => {});
  });
  process.channel.unref()`

const [fetchedEvents = 1_000_000, boundMiB = 32] = process.argv.slice(2).map(Number)
if (!(Number.isInteger(fetchedEvents) && fetchedEvents >= 50_000 && Number.isInteger(boundMiB) && boundMiB >= 8)) {
  console.error('usage: node scripts/long-history.js [events to fetch, 50000 or more] [bound in MiB, 8 or more]')
  process.exit(2)
}

const net = new Testnet()
const quakes = parse(readFileSync(join(ROOT, 'examples/earthquakes.csv')), { columns: true, cast: true })
const quakeFields = quakes.map((quake) => JSON.stringify(quake).slice(1))
const inMiB = (bytes) => `${(bytes / MiB).toFixed(1)} MiB`

function report(holds, text) {
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${text}`)
  if (!holds) process.exitCode = 1
}

function start(args) {
  const child = spawn(process.execPath, ['--expose-gc', '--import', PROBE, BIN, ...args], {
    env: cleanEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  })
  const closed = once(child, 'close')
  net.afterStop(() => child.kill('SIGKILL') && closed)
  let stderr = ''
  child.stderr.on('data', (text) => (stderr += text))
  return {
    lines: createInterface({ input: child.stdout }),
    ended: closed.then(([code]) => ({ code, stderr })),
    /** Undefined if the command ends first. */
    async memory() {
      child.send('measure', () => undefined)
      return Promise.race([once(child, 'message').then(([memory]) => memory), closed.then(() => undefined)])
    },
  }
}

function diskBytes(folder) {
  const blocksOf = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.blocks ?? 0
  return 512 * readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + blocksOf(name), 0)
}

/** Gives a function that ends the watch, and returns the most that the folder held. */
function watchDisk(folder) {
  let peakBytes = 0
  const timer = setInterval(() => (peakBytes = Math.max(peakBytes, diskBytes(folder))), 10).unref()
  return () => {
    clearInterval(timer)
    return peakBytes
  }
}

/** Gives `publish(count)`, which numbers the events, and resolves with their bytes so far. */
async function openFeed(publishers, schema, payloadBytes = 0) {
  const domains = await Promise.all(publishers.map((peer) => peer.domain(schema)))
  let n = 0
  let bytes = 0
  return async (count) => {
    for (const end = n + count; n < end;) {
      const acknowledgements = new Set()
      for (const burstEnd = Math.min(end, n + BURST_EVENTS); n < burstEnd; n++) {
        const json = `{"n":${n},${quakeFields[n % quakes.length]}`
        bytes += json.length + payloadBytes
        const payload = payloadBytes === 0 ? undefined : randomBytes(payloadBytes)
        acknowledgements.add(domains[n % domains.length].publish(json, { payload }))
      }
      await Promise.all(acknowledgements)
    }
    return bytes
  }
}

async function checkBound({ holder, folder, publishers }, payloadBytes) {
  const bound = boundMiB * MiB
  const publish = await openFeed(publishers, { name: 'bounded', history: { bytes: `${boundMiB}MiB` } }, payloadBytes)
  await publish(PUBLISHERS)
  const idle = await holder.memory()
  const peak = { live: 0 }
  const stopWatching = watchDisk(folder)
  for (let round = 1; round <= SAMPLES; round++) {
    while ((await publish(BURST_EVENTS)) < round * bound);
    const { live } = await holder.memory()
    peak.live = Math.max(peak.live, live - idle.live)
  }
  peak.disk = stopWatching()

  let keptBytes = 0
  for await (const { json } of (await publishers[0].domain('bounded')).fetch()) keptBytes += json.length + payloadBytes
  console.log(
    `${inMiB(SAMPLES * bound)} of events ${payloadBytes === 0 ? '' : 'with random payloads '}into a history of ${inMiB(bound)}:`,
  )
  report(keptBytes > bound / 2 && keptBytes <= bound, `${inMiB(keptBytes)} of events kept`)
  report(peak.disk <= bound, `disk at most ${inMiB(peak.disk)}, and ${inMiB(diskBytes(folder))} at the end`)
  report(peak.live <= Math.min(bound, HOLDER_MEMORY_BYTES), `live memory at most ${inMiB(peak.live)} above idle`)
}

/** Values that are replaced at random leave nearly every stored batch part spent, and so to be rewritten. */
async function checkLatest({ folder, publishers: [publisher] }) {
  const bound = boundMiB * MiB
  const domain = await publisher.domain({ name: 'latest', history: { bytes: `${boundMiB}MiB`, latestBy: ['key'] } })
  const keys = Math.floor((0.36 * bound) / PAYLOAD_BYTES)
  const update = () => domain.publish({ key: randomInt(keys) }, { payload: randomBytes(PAYLOAD_BYTES) })
  const stopWatching = watchDisk(folder)
  for (let bytes = 0; bytes < 2 * bound; bytes += UPDATE_EVENTS * PAYLOAD_BYTES)
    await Promise.all(Array.from({ length: UPDATE_EVENTS }, update))
  const peakBytes = stopWatching()
  console.log(`${inMiB(2 * bound)} of updates to ${keys} latest values in a history of ${inMiB(bound)}:`)
  report(peakBytes <= bound, `disk at most ${inMiB(peakBytes)}`)
}

async function checkFetch({ address, publishers }) {
  const publish = await openFeed(publishers, { name: 'long', history: { age: '1h' } })
  const bytes = await publish(fetchedEvents)
  const fetch = start(['fetch', 'long', '--bootstrap', address])
  const times = new Uint8Array(fetchedEvents)
  const samples = []
  let lines = 0
  fetch.lines.on('line', (line) => {
    times[JSON.parse(line).n]++
    if (++lines % Math.floor(fetchedEvents / SAMPLES) === 0 && samples.length < SAMPLES - 1)
      samples.push(fetch.memory())
  })
  const { code, stderr } = await fetch.ended
  const memory = (await Promise.all(samples)).filter(Boolean)
  const growth = Math.max(...memory.map(({ live }) => live)) - memory[0]?.live

  console.log(`a fetch of ${fetchedEvents} events, ${inMiB(bytes)}:`)
  report(code === 0 && times.every((count) => count === 1), `${lines} lines, each event once ${stderr}`.trim())
  report(
    memory.length > SAMPLES / 2 && growth <= FETCH_SLACK_BYTES,
    `live memory after each tenth: ${memory.map(({ live }) => Math.round(live / MiB)).join(', ')} MiB`,
  )
}

async function startHolder() {
  const folder = await net.folder()
  const holder = start(['node', '--listen', ANY_PORT, '--data-dir', folder])
  const [address] = await Promise.race([
    once(holder.lines, 'line'),
    holder.ended.then(({ stderr }) => Promise.reject(new Error(`the node ended: ${stderr}`))),
  ])
  const publishers = await Promise.all(Array.from({ length: PUBLISHERS }, () => net.light({ bootstrap: [address] })))
  return { holder, folder, address, publishers }
}

try {
  await checkBound(await startHolder(), PAYLOAD_BYTES)
  await checkLatest(await startHolder())
  const network = await startHolder()
  await checkBound(network, 0)
  await checkFetch(network)
} finally {
  await net.stop()
}
