// Pipes a generated stream through `siftcast match` and checks that its memory stays flat.
// Usage: node scripts/flat-memory.js [ndjson|csv|json] [megabytes]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const [format = 'ndjson', megabytes = '1024'] = process.argv.slice(2)
const BIN = fileURLToPath(new URL('../bin/siftcast.js', import.meta.url))
const MAX_GROWTH = 1.25
// With less, the first quarter is over before the garbage collector has reached its working size.
const MIN_MEGABYTES = 512
const BLOCK_ROWS = 1000

// Runs inside the command, and reports its peak resident memory to this process.
const PROBE = `data:text/javascript,
  import { writeSync } from 'node:fs';
  setInterval(() => writeSync(3, process.resourceUsage().maxRSS + '\\n'), 100).unref()`

const rows = Array.from({ length: BLOCK_ROWS }, (_, n) => ({
  id: `event-${n}`,
  mag: (n % 100) / 10,
  net: ['us', 'ci', 'ak'][n % 3],
  place: `${n} km north of a town with a long name, in a state with another`,
  lat: 30 + n / 97,
  lon: -120 + n / 89,
}))
const csvLine = (row) => `${row.id},${row.mag},${row.net},"${row.place}",${row.lat},${row.lon}\n`
const streams = {
  ndjson: ['', rows.map((row) => `${JSON.stringify(row)}\n`), ''],
  json: ['[', rows.map((row) => `${JSON.stringify(row)},`), '{}]'],
  csv: [`${Object.keys(rows[0])}\n`, rows.map(csvLine), ''],
}
if (!Object.hasOwn(streams, format) || !(Number(megabytes) >= MIN_MEGABYTES)) {
  console.error(`usage: node scripts/flat-memory.js [ndjson|csv|json] [megabytes, ${MIN_MEGABYTES} or more]`)
  process.exit(2)
}
const [start, lines, end] = streams[format]
const block = Buffer.from(lines.join(''))
const blocks = Math.ceil((Number(megabytes) * 2 ** 20) / block.length)
const expected = blocks * rows.filter((row) => row.mag >= 5).length

const match = spawn(process.execPath, ['--import', PROBE, BIN, 'match', 'mag >= 5'], {
  stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
})
let matched = 0
let peakMiB = 0
match.stdout.on('data', (bytes) => {
  for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, at + 1)) matched++
})
match.stdio[3].on('data', (text) => (peakMiB = Number(String(text).trim().split('\n').at(-1)) / 1024))

const startedMs = performance.now()
let quarterPeakMiB = 0
match.stdin.write(start)
for (let sent = 0; sent < blocks; sent++) {
  if (!match.stdin.write(block)) await once(match.stdin, 'drain')
  if (sent * 4 <= blocks) quarterPeakMiB = peakMiB
}
match.stdin.end(end)
const [code] = await once(match, 'close')

const rate = Math.round((blocks * BLOCK_ROWS * 1000) / (performance.now() - startedMs))
console.log(
  `${format}: ${megabytes} MiB, ${blocks * BLOCK_ROWS} events at ${rate}/s, ${matched} of ${expected} matches`,
)
console.log(`peak memory: ${quarterPeakMiB.toFixed(0)} MiB after a quarter, ${peakMiB.toFixed(0)} MiB at the end`)
const isFlat = peakMiB > 0 && peakMiB <= quarterPeakMiB * MAX_GROWTH
process.exitCode = code === 0 && matched === expected && isFlat ? 0 : 1
