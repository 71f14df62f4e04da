// Starts a full peer, serves the map, and drives vehicles through a made-up town:
//   node examples/fleet/fleet.js [--port 8080] [--vehicles 1000]
// It bundles the library for the page with esbuild, which a clone has. Elsewhere, install that too.
import { build } from 'esbuild'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { createPeer, defineSchema } from 'siftcast'

const { values: flags } = parseArgs({
  options: { port: { type: 'string', default: '8080' }, vehicles: { type: 'string', default: '1000' } },
})
if (!/^\d+$/.test(flags.port) || !/^\d+$/.test(flags.vehicles)) throw new Error('--port and --vehicles take a number')

/** A grid of streets around a centre. It reaches `blocks` each way. */
const TOWN = { lat: 52.5, lon: 13.4, blockMetres: 240, blocks: 25 }
const METRES_PER_DEGREE = 111_195
const STEP_MS = 1000
/** A block is a whole number of each kind's steps, so vehicles turn at corners. */
const STEP_METRES = { bike: 12, bus: 20, taxi: 30 }

const schema = defineSchema({
  name: 'fleet',
  attributes: {
    id: { type: 'string', required: true },
    lat: { type: 'number', required: true, min: -90, max: 90 },
    lon: { type: 'number', required: true, min: -180, max: 180 },
    heading: { type: 'integer', required: true },
    tags: { type: 'array', of: 'string', required: true },
  },
  history: { bytes: '32MiB', latestBy: ['id'] },
})

const pick = (choices) => choices[Math.floor(Math.random() * choices.length)]

function newVehicle(number) {
  const kind = pick(Object.keys(STEP_METRES))
  const corner = () => Math.round((2 * Math.random() - 1) * TOWN.blocks) * TOWN.blockMetres
  const tags = pick([[kind], [kind, 'electric']])
  const vehicle = { id: `${kind}${number}`, tags, step: STEP_METRES[kind], east: corner(), north: corner(), heading: 0 }
  for (let steps = 40 * Math.random(); steps > 0; steps--) drive(vehicle)
  return vehicle
}

function drive(vehicle) {
  const { east, north, step } = vehicle
  const ahead = (heading) => ({
    east: east + step * Math.round(Math.sin((heading * Math.PI) / 180)),
    north: north + step * Math.round(Math.cos((heading * Math.PI) / 180)),
  })
  if (east % TOWN.blockMetres === 0 && north % TOWN.blockMetres === 0) {
    const isInTown = (metres) => Math.abs(metres) <= TOWN.blocks * TOWN.blockMetres
    const headings = [0, 0, 90, 270].map((turn) => (vehicle.heading + turn) % 360)
    vehicle.heading = pick(headings.filter((heading) => Object.values(ahead(heading)).every(isInTown)))
  }
  Object.assign(vehicle, ahead(vehicle.heading))
}

function reportOf({ id, tags, heading, east, north }) {
  const lat = TOWN.lat + north / METRES_PER_DEGREE
  const lon = TOWN.lon + east / (METRES_PER_DEGREE * Math.cos((TOWN.lat * Math.PI) / 180))
  return { id, lat: Number(lat.toFixed(6)), lon: Number(lon.toFixed(6)), heading, tags }
}

/** The page, the library as one module, and what the page must know. */
async function serve(settings) {
  const stdin = { contents: "export * from 'siftcast'", resolveDir: import.meta.dirname }
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', minify: true, write: false })
  const files = new Map([
    ['/', ['text/html; charset=utf-8', await readFile(new URL('index.html', import.meta.url))]],
    ['/siftcast.js', ['text/javascript', outputFiles[0].contents]],
    ['/settings.json', ['application/json', JSON.stringify(settings)]],
  ])
  const server = createServer(({ url }, response) => {
    const [type, body] = files.get(url.split('?')[0]) ?? ['text/plain', 'not found']
    response.writeHead(type === 'text/plain' ? 404 : 200, { 'Content-Type': type }).end(body)
  })
  await once(server.listen(Number(flags.port), '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${server.address().port}/`
}

const peer = await createPeer({ listen: ['/ip4/127.0.0.1/tcp/0/ws'] })
const fleet = await peer.domain(schema)
const vehicles = Array.from({ length: Number(flags.vehicles) }, (_, number) => newVehicle(number))
const report = () => Promise.all(vehicles.map((vehicle) => fleet.publish(reportOf(vehicle))))
await report()

const url = await serve({ bootstrap: peer.addresses(), town: TOWN, vehicles: vehicles.length, stepMs: STEP_MS })
console.log(`The map is at ${url}`)
console.log(`To watch from a terminal: npx siftcast view fleet "'bus' IN tags" --bootstrap ${peer.addresses()[0]}`)
console.log('Enter halts the vehicles, or lets them go on. Ctrl-C ends.')

let isHalted = false
createInterface({ input: process.stdin }).on('line', () => (isHalted = !isHalted))
for (let wasHalted = false; ; await sleep(STEP_MS - (Date.now() % STEP_MS))) {
  if (isHalted !== wasHalted) console.log(isHalted ? 'Halted.' : 'Moving.')
  wasHalted = isHalted
  if (isHalted) continue
  vehicles.forEach(drive)
  await report()
}
