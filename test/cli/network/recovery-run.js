// Real processes with default settings: a stream runs while peers are killed and frozen. The test and the benchmark share it.
import { setTimeout as sleep } from 'node:timers/promises'
import { fetchRemoteStatus } from '../../../packages/node/dist/internal.js'
import { startCli } from '../../support/cli.js'
import { keyFileOf } from '../../support/testnet.js'
import { Scratch, startNetwork, startSub } from './processes.js'
import { Account, holdsWithin, INTERESTS, SCHEMA_TEXT, Stream } from './stream.js'

export const PEERS = 7
export const EVENTS_PER_SECOND = 500
export const FREEZE_MS = 20_000
const REPAIR_TIMEOUT_MS = 30_000

/** A peer's busiest duties: the trees with subscribers below it, leaving out the schema's. */
async function dutiesOf(node) {
  const { trees, logs } = await fetchRemoteStatus({ bootstrap: [node.address], domain: 'flights' })
  const busy = trees.filter(({ index, children }) => index !== 'schema' && children.length > 0)
  const written = new Set(logs.filter(({ entries }) => entries > 0).map(({ key }) => key))
  const roots = busy.filter(({ root, key }) => root && written.has(key)).length
  return { node, roots, forwards: busy.filter(({ root }) => !root).length }
}

/** The node that does the most of a duty, so that its loss is sure to be felt. */
async function busiest(nodes, duty) {
  const [top] = (await Promise.all(nodes.map(dutiesOf))).sort((a, b) => b[duty] - a[duty])
  if (top[duty] === 0) throw new Error(`no peer ${duty} any tree, so the fault would prove nothing`)
  return top.node
}

/** Gives the exit code of `pub`, each subscriber's totals, and how soon delivery resumed after each fault. */
export async function runRecovery({ warmUpSeconds = 1 } = {}) {
  const scratch = new Scratch()
  const stream = new Stream()
  // With random identities, the publisher's one root is now and then the bootstrap peer, which has to last longer.
  const identityOf = (at) => ['--identity', scratch.write(`${at}.key`, keyFileOf(at + 1))]
  const nodes = await startNetwork(PEERS, identityOf)
  const [bootstrap] = nodes
  const flagsVia = ({ address }) => ['--bootstrap', address, '--schema', scratch.path('flights.json')]
  scratch.write('flights.json', SCHEMA_TEXT)
  const pub = startCli(['pub', 'flights', ...flagsVia(bootstrap), ...identityOf(PEERS)])
  let subs = []
  try {
    subs = await Promise.all(INTERESTS.map(({ filter }, at) => startSub(['flights', filter, ...flagsVia(nodes[at])])))
    const accounts = subs.map((sub, at) => new Account(stream, INTERESTS[at], sub.child.stdout))
    const haveFirst = (count) => holdsWithin(REPAIR_TIMEOUT_MS, () => accounts.every((each) => each.hasFirst(count)))
    const anotherSecondArrives = () => haveFirst(stream.written.length + EVENTS_PER_SECOND)
    const others = () => nodes.filter((node) => node !== bootstrap && node.child.signalCode === null)

    function longestDelaySince(startedMs) {
      const since = accounts.flatMap(({ arrivals }) => arrivals.filter(({ atMs }) => atMs > startedMs))
      return Math.round(since.reduce((longest, { delayMs }) => Math.max(longest, delayMs), 0))
    }

    const faults = []
    async function inflict(fault, act) {
      const startedMs = performance.now()
      await act()
      const isRepaired = await anotherSecondArrives()
      // Events are written without a pause, so the longest that any of them waited is how long delivery stood still.
      faults.push({ fault, resumedMs: isRepaired ? longestDelaySince(startedMs) : undefined })
    }

    stream.feed(pub.child.stdin, EVENTS_PER_SECOND)
    for (let second = 0; second < warmUpSeconds; second++) await anotherSecondArrives()
    const calmSinceMs = performance.now()
    await anotherSecondArrives()
    const calmDelayMs = longestDelaySince(calmSinceMs)
    const root = await busiest(others(), 'roots')
    await inflict('kill a root', () => root.stop('SIGKILL'))
    const forwarder = await busiest(others(), 'forwards')
    await inflict('kill a forwarder', () => forwarder.stop('SIGKILL'))
    await inflict('kill the bootstrap peer', () => bootstrap.stop('SIGKILL'))
    const { child: frozen } = await busiest(others(), 'roots')
    await inflict('freeze a root', async () => {
      frozen.kill('SIGSTOP')
      await sleep(FREEZE_MS)
      frozen.kill('SIGCONT')
    })

    stream.stop()
    pub.child.stdin.end()
    const { code: pubExitCode } = await pub.exited
    await haveFirst(stream.written.length)
    const ends = await Promise.all(subs.map((sub) => sub.stop('SIGINT')))
    return {
      events: stream.written.length,
      pubExitCode,
      survivors: nodes.filter(({ child }) => child.exitCode === null && child.signalCode === null).length,
      subscribers: ends.map(({ code }, at) => ({
        filter: INTERESTS[at].filter,
        exitCode: code,
        ...accounts[at].totals(),
      })),
      calmDelayMs,
      faults,
    }
  } finally {
    stream.stop()
    await Promise.all([pub, ...subs, ...nodes].map((cli) => cli.stop()))
    scratch.remove()
  }
}
