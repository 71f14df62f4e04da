// Cuts a real network in two for 30 s, with a publisher and subscribers on each side, and checks that everyone has
// everything once it has healed. It needs Linux, root, iproute2 and nftables, and uses network namespaces of its own.
import { setTimeout as sleep } from 'node:timers/promises'
import { Scratch } from '../test/cli/network/processes.js'
import { Account, holdsWithin, INTERESTS, SCHEMA_TEXT, Stream } from '../test/cli/network/stream.js'
import { startCli, stopAllClis } from '../test/support/cli.js'
import { cut, Lan, mend, obstacleToNamespaces } from '../test/support/namespaces.js'

const CUT_MS = 30_000
const PATIENCE_MS = 60_000
const NODES_PER_SIDE = 3
const EVENTS_PER_SECOND_PER_SIDE = 250

const obstacle = obstacleToNamespaces()
if (obstacle !== undefined) {
  console.error(obstacle)
  process.exit(2)
}
const lan = new Lan('10.0.0')
const SIDES = ['west', 'east'].map((name, at) => Object.assign(lan.machine(at + 2), { name }))
const [WEST] = SIDES

function start({ launcher }, ...args) {
  const cli = startCli(args, { launcher })
  return Object.assign(cli, { said: (word) => cli.waitForLine('stderr', new RegExp(`^${word}`)) })
}

async function startSide(side, schemaFile, stream) {
  const nodes = Array.from({ length: NODES_PER_SIDE }, (_, at) => `${side.address}:${4711 + at}`)
  const bootstrap = `${WEST.address}:4711`
  const listeners = nodes.map((address) =>
    start(side, 'node', '--listen', address, ...(address === bootstrap ? [] : ['--bootstrap', bootstrap])),
  )
  await Promise.all(listeners.map(({ said }) => said('ready')))
  const flagsVia = (at) => ['--bootstrap', nodes[at % nodes.length], '--schema', schemaFile]
  const subs = INTERESTS.map((interest, at) => {
    const sub = start(side, 'sub', 'flights', interest.filter, ...flagsVia(at))
    return { sub, side, filter: interest.filter, account: new Account(stream, interest, sub.child.stdout) }
  })
  await Promise.all(subs.map(({ sub }) => sub.said('subscribed')))
  return { subs, pub: start(side, 'pub', 'flights', ...flagsVia(0)) }
}

async function partition() {
  const [scratch, stream] = [new Scratch(), new Stream()]
  process.on('exit', () => scratch.remove())
  const schemaFile = scratch.write('flights.json', SCHEMA_TEXT)
  const sides = await Promise.all(SIDES.map((side) => startSide(side, schemaFile, stream)))
  const subs = sides.flatMap((side) => side.subs)
  const allHaveFirst = (count) => holdsWithin(PATIENCE_MS, () => subs.every(({ account }) => account.hasFirst(count)))

  for (const { pub } of sides) stream.feed(pub.child.stdin, EVENTS_PER_SECOND_PER_SIDE)
  if (!(await allHaveFirst(2000))) throw new Error('events did not arrive even before the cut')
  console.log(`${2 * NODES_PER_SIDE} full peers carry events both ways; cutting the network for ${CUT_MS / 1000} s`)
  cut(...SIDES)
  await sleep(CUT_MS)
  const missingAtHeal = subs.map(({ account }) => account.totals().missing)
  mend(...SIDES)
  const healedMs = performance.now()
  const isCaughtUp = await allHaveFirst(stream.written.length)
  const seconds = ((performance.now() - healedMs) / 1000).toFixed(1)
  console.log(isCaughtUp ? `healed; everyone had caught up after ${seconds} s` : `not caught up after ${seconds} s`)

  stream.stop()
  for (const { pub } of sides) pub.child.stdin.end()
  const pubCodes = await Promise.all(sides.map(({ pub }) => pub.exited.then(({ code }) => code)))
  await allHaveFirst(stream.written.length)
  const subCodes = await Promise.all(subs.map(({ sub }) => sub.stop('SIGINT').then(({ code }) => code)))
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

const hasPassed = await partition().finally(stopAllClis)
console.log(hasPassed ? 'passed: everyone has everything, once' : 'FAILED')
process.exitCode = hasPassed ? 0 : 1
