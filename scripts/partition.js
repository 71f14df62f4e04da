// Cuts a real network in two for 30 s, with a publisher and subscribers on each side, and checks that everyone has
// everything once it has healed. It needs Linux, root and iproute2, and uses two network namespaces of its own.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { Scratch } from '../test/cli/network/processes.js'
import { Account, holdsWithin, INTERESTS, SCHEMA_TEXT, Stream } from '../test/cli/network/stream.js'
import { BIN, cleanEnvironment } from '../test/support/cli.js'

const CUT_MS = 30_000
const PATIENCE_MS = 60_000
const NODES_PER_SIDE = 3
const EVENTS_PER_SECOND_PER_SIDE = 250
const SIDES = ['west', 'east'].map((name, at) => ({
  name,
  namespace: `siftcast-${process.pid}-${name}`,
  host: `10.0.0.${at + 1}`,
  mac: `02:00:00:00:00:0${at + 1}`,
  lostMac: '02:00:00:00:00:ff',
}))
const [WEST, EAST] = SIDES
const across = (side) => (side === WEST ? EAST : WEST)

const ip = (line) => execFileSync('ip', line.split(' '), { stdio: 'pipe' })
const undo = []
const cleanUp = () =>
  undo
    .splice(0)
    .toReversed()
    .forEach((step) => step())

function layCable() {
  for (const { namespace } of SIDES) {
    ip(`netns add ${namespace}`)
    undo.push(() => ip(`netns delete ${namespace}`))
  }
  ip(`-n ${WEST.namespace} link add name cable type veth peer name cable netns ${EAST.namespace}`)
  for (const { namespace, host, mac } of SIDES) {
    ip(`-n ${namespace} address add ${host}/24 dev cable`)
    ip(`-n ${namespace} link set dev cable address ${mac} up`)
    ip(`-n ${namespace} link set dev lo up`)
  }
}

/** Packets for the other side go to a hardware address that nobody has, so they vanish with no error to the sender. */
function setCut(isCut) {
  for (const side of SIDES) {
    const { host, mac, lostMac } = across(side)
    ip(`-n ${side.namespace} neighbour replace ${host} lladdr ${isCut ? lostMac : mac} dev cable nud permanent`)
  }
}

function start({ namespace }, ...args) {
  const child = spawn('ip', ['netns', 'exec', namespace, process.execPath, BIN, ...args], { env: cleanEnvironment() })
  undo.push(() => child.kill('SIGKILL'))
  const status = []
  createInterface({ input: child.stderr }).on('line', (line) => status.push(line))
  child.stdin.on('error', () => undefined)
  const said = async (word) => {
    if (await holdsWithin(PATIENCE_MS, () => status.some((line) => line.startsWith(word)))) return
    throw new Error(`siftcast ${args[0]} never said "${word}", but: ${status.join(' / ')}`)
  }
  return { child, said, exitCode: once(child, 'close').then(([code]) => code) }
}

async function startSide(side, schemaFile, stream) {
  const nodes = Array.from({ length: NODES_PER_SIDE }, (_, at) => `${side.host}:${4711 + at}`)
  const bootstrap = `${WEST.host}:4711`
  const listeners = nodes.map((address) =>
    start(side, 'node', '--listen', address, ...(address === bootstrap ? [] : ['--bootstrap', bootstrap])),
  )
  await Promise.all(listeners.map(({ said }) => said('ready')))
  const flagsVia = (at) => ['--bootstrap', nodes[at % nodes.length], '--schema', schemaFile]
  const subs = INTERESTS.map((interest, at) => {
    const sub = start(side, 'sub', 'flights', interest.filter, ...flagsVia(at))
    return { ...sub, side, filter: interest.filter, account: new Account(stream, interest, sub.child.stdout) }
  })
  await Promise.all(subs.map(({ said }) => said('subscribed')))
  return { subs, pub: start(side, 'pub', 'flights', ...flagsVia(0)) }
}

async function partition() {
  const [scratch, stream] = [new Scratch(), new Stream()]
  undo.push(
    () => scratch.remove(),
    () => stream.stop(),
  )
  const schemaFile = scratch.write('flights.json', SCHEMA_TEXT)
  const sides = await Promise.all(SIDES.map((side) => startSide(side, schemaFile, stream)))
  const subs = sides.flatMap((side) => side.subs)
  const allHaveFirst = (count) => holdsWithin(PATIENCE_MS, () => subs.every(({ account }) => account.hasFirst(count)))

  for (const { pub } of sides) stream.feed(pub.child.stdin, EVENTS_PER_SECOND_PER_SIDE)
  if (!(await allHaveFirst(2000))) throw new Error('events did not arrive even before the cut')
  console.log(`${2 * NODES_PER_SIDE} full peers carry events both ways; cutting the network for ${CUT_MS / 1000} s`)
  setCut(true)
  await sleep(CUT_MS)
  const missingAtHeal = subs.map(({ account }) => account.totals().missing)
  setCut(false)
  const healedMs = performance.now()
  const isCaughtUp = await allHaveFirst(stream.written.length)
  const seconds = ((performance.now() - healedMs) / 1000).toFixed(1)
  console.log(isCaughtUp ? `healed; everyone had caught up after ${seconds} s` : `not caught up after ${seconds} s`)

  stream.stop()
  for (const { pub } of sides) pub.child.stdin.end()
  const pubCodes = await Promise.all(sides.map(({ pub }) => pub.exitCode))
  await allHaveFirst(stream.written.length)
  for (const { child } of subs) child.kill('SIGINT')
  const subCodes = await Promise.all(subs.map(({ exitCode }) => exitCode))
  const rows = subs.map(({ side, filter, account }, at) => ({
    side: side.name,
    filter: filter.slice(0, 32),
    missingAtHeal: missingAtHeal[at],
    ...account.totals(),
    exitCode: subCodes[at],
  }))
  console.table(rows)
  console.log(`${stream.written.length} events were published; the publishers exited with ${pubCodes.join(' and ')}`)
  // Half of the events come from across the cut, so a subscriber that lacked few of them was never cut off.
  const wasCut = rows.every(({ missingAtHeal, expected }) => missingAtHeal > expected / 10)
  const isExact = rows.every(({ missing, repeated, unexpected }) => missing + repeated + unexpected === 0)
  return wasCut && isExact && [...pubCodes, ...subCodes].every((code) => code === 0)
}

process.on('exit', cleanUp)
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))
try {
  layCable()
} catch (error) {
  console.error(`cannot make network namespaces; run this as root on Linux, with iproute2: ${error.message.trim()}`)
  process.exit(2)
}
const hasPassed = await partition().finally(cleanUp)
console.log(hasPassed ? 'passed: everyone has everything, once' : 'FAILED')
process.exitCode = hasPassed ? 0 : 1
