import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import { fetchAll } from '../history/commands.js'
import { Random } from '../simulator/world/random.js'
import { bundled } from '../support/bundled.js'
import { startCli, stopAllClis } from '../support/cli.js'
import { range, useTestnet, watch } from '../support/testnet.js'

const DIRECTORIES = 2
const KILLS_PER_DIRECTORY = 100
/** `values` soon reaches its bound, so kills also fall among the rewriting and deleting of files. */
const SCHEMAS = [
  { name: 'events', history: { age: '1h' } },
  { name: 'values', history: { bytes: '8MiB', latestBy: ['key'] } },
]

const orderOf = ({ round, n }) => round * 1e6 + n
const nameOf = ({ round, lane, n }) => `round ${round}, lane ${lane}, event ${n}`

describe('a sole holder that is killed again and again', () => {
  const net = useTestnet()
  afterEach(stopAllClis)
  let publisher
  before(() => (publisher = bundled(new URL('programs/lone-publisher.js', import.meta.url))))

  /** Gives what it printed. One kill in five falls into its start. */
  async function runUntilKilled(dataDir, round, random) {
    const run = startCli([dataDir, String(round), JSON.stringify(SCHEMAS)], { bin: publisher })
    const isEarly = random.chance(0.2)
    await run.waitForLine('stdout', isEarly ? /isStarting/ : /"values".*"n":9,/)
    await sleep(random.between(0, isEarly ? 400 : 100))
    expect(await run.stop()).to.include({ signal: 'SIGKILL', stderr: '' })
    return run.lines('stdout').map((line) => JSON.parse(line))
  }

  async function expectAllKept(dataDir, printed) {
    const acknowledged = (name) => printed.flatMap(({ domain, data }) => (domain === name ? data : []))
    const peer = await net.full({ dataDir, bootstrap: [] })
    const { warnings } = watch(peer)

    const events = await fetchAll(await peer.domain('events'))
    const kept = new Set(events.map(({ data }) => nameOf(data)))
    expect(
      acknowledged('events')
        .map(nameOf)
        .filter((name) => !kept.has(name)),
      'lost',
    ).to.eql([])
    expect(events, 'events, with repeats').to.have.length(kept.size)
    const isIntact = ({ data: { n }, payload = new Uint8Array() }) => Buffer.alloc((n * 997) % 6000, n).equals(payload)
    expect(
      events.filter((event) => !isIntact(event)).map(({ data }) => data),
      'altered',
    ).to.eql([])

    const values = await fetchAll(await peer.domain('values'), '', { latest: true })
    const latest = new Map(values.map(({ data }) => [data.key, orderOf(data)]))
    expect(
      acknowledged('values').filter((data) => !(latest.get(data.key) >= orderOf(data))),
      'undone',
    ).to.eql([])
    expect([...printed.filter(({ warning }) => warning), ...warnings.filter(({ kind }) => kind === 'store')]).to.eql([])
    await peer.stop()
  }

  it(`loses nothing that it acknowledged in ${DIRECTORIES * KILLS_PER_DIRECTORY} kills at random moments`, async () => {
    const lives = range(DIRECTORIES).map(async (seed) => {
      const [dataDir, random, printed] = [await net.folder(), new Random(seed), []]
      for (const round of range(KILLS_PER_DIRECTORY)) printed.push(...(await runUntilKilled(dataDir, round, random)))
      expect(new Set(printed.map(({ data }) => data?.round)).size).to.be.above(KILLS_PER_DIRECTORY / 2)
      return { dataDir, printed }
    })
    for (const { dataDir, printed } of await Promise.all(lives)) await expectAllKept(dataDir, printed)
  }).timeout(900_000)
})
