// The command line on machines of one local network, with no address given.
import { expect } from 'chai'
import { join } from 'node:path'
import { temporaryFolder } from '../../bench/processes.js'
import { createKeyFile } from '../../packages/node/dist/internal.js'
import { Account, INTERESTS, Stream } from '../cli/network/stream.js'
import { runCli, startCli } from '../support/cli.js'
import { Lan } from '../support/namespaces.js'
import { until } from '../support/testnet.js'
import { describeInNamespaces } from './in-namespaces.js'

const EVENTS = 300
const EVENTS_PER_SECOND = 200
const STATUS_POLL_MS = 250

const start = ({ launcher }, ...args) => startCli([...args, '--discover'], { launcher })

async function startNode(machine, ...flags) {
  await start(machine, 'node', ...flags).waitForLine('stderr', /^ready/)
}

async function statusOn({ launcher }, ...flags) {
  const { code, stdout, stderr } = await runCli(['status', '--json', ...flags], { launcher })
  expect(code, stderr).to.equal(0)
  return JSON.parse(stdout)
}

const fullPeersOf = ({ links }) => [...new Set(links.filter(({ full }) => full).map(({ peer }) => peer))]

/** Waits until the nodes on two machines are linked to each other, and to no other full peer. */
async function untilPaired(machines, ...flags) {
  const arePaired = async () => {
    const [one, other] = await Promise.all(machines.map((machine) => statusOn(machine, ...flags)))
    return fullPeersOf(one).join() === other.peer && fullPeersOf(other).join() === one.peer
  }
  await until(arePaired, 'the two nodes to link to each other alone', { pollMs: STATUS_POLL_MS })
}

/** A steady `pub` on one machine, all of whose events, and no others, a `sub` on another prints once. */
async function expectStream(from, to, ...flags) {
  const stream = new Stream()
  const sub = start(to, 'sub', 'flights', ...flags)
  await sub.waitForLine('stderr', /^subscribed/)
  const account = new Account(stream, INTERESTS[0], sub.child.stdout)
  const pub = start(from, 'pub', 'flights', ...flags)
  stream.feed(pub.child.stdin, EVENTS_PER_SECOND)
  const untilHas = (count) =>
    until(
      () => account.hasFirst(count),
      () => `${count} events; pub said: ${pub.stderr}`,
    )
  await untilHas(EVENTS).finally(() => stream.stop())
  pub.child.stdin.end()
  expect((await pub.exited).code, pub.stderr).to.equal(0)
  await untilHas(stream.written.length)
  expect((await sub.stop('SIGINT')).code, sub.stderr).to.equal(0)
  expect(account.totals()).to.include({ missing: 0, repeated: 0, unexpected: 0 })
}

describeInNamespaces('--discover', () => {
  let lan, laptops
  beforeEach(() => {
    lan = new Lan('192.168.1')
    laptops = [lan.machine(20), lan.machine(21)]
  })

  it('joins a second laptop to the first', async () => {
    for (const laptop of laptops) await startNode(laptop)
    await expectStream(...laptops)
    await untilPaired(laptops)
  })

  it('makes one network of two listeners that start at the same moment', async () => {
    await Promise.all(laptops.map((laptop) => startNode(laptop)))
    await expectStream(...laptops)
    await untilPaired(laptops)
  })

  it('has peers with different network keys ignore each other', async () => {
    const networks = await Promise.all(
      [laptops, [lan.machine(30), lan.machine(31)]].map(async (machines) => {
        const key = join(temporaryFolder(), 'network.key')
        await createKeyFile('network', key)
        const flags = ['--network-key', key]
        await Promise.all(machines.map((machine) => startNode(machine, ...flags)))
        return { machines, flags }
      }),
    )
    // Both streams use one domain, so an event that crossed over would count as repeated.
    await Promise.all(networks.map(({ machines, flags }) => expectStream(...machines, ...flags)))
    const { launcher } = lan.machine(40)
    const keyless = await runCli(['pub', 'flights', '--discover', '--connect-timeout', '3s'], { launcher, input: '{}' })
    expect(keyless.code, keyless.stderr).to.equal(3)

    for (const { machines, flags } of networks) {
      await untilPaired(machines, ...flags)
      const callers = machines.flatMap((machine) => machine.callers())
      expect(callers, 'the machines that dialled').not.to.be.empty
      for (const caller of callers)
        expect(caller, 'a machine that dialled').to.be.oneOf(machines.map(({ address }) => address))
    }
  })
})
