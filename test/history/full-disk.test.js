import { expect } from 'chai'
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT, collect, range, until, useTestnet } from '../support/testnet.js'
import { fetchAll } from './commands.js'

const EVENTS = 60

describe('history: a peer whose disk fills', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('leaves its cells to the others, and its light peers lose nothing', async function () {
    // The node gets a mount namespace of its own, in which the folder is a disk of 256 KiB.
    const folder = await net.folder()
    const onSmallDisk = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=256k none "$0" && exec "$@"', folder]
    if (spawnSync('unshare', [...onSmallDisk, 'true']).status !== 0) this.skip()
    const node = startCli(['node', '--listen', ANY_PORT, '--data-dir', folder], {
      launcher: ['unshare', ...onSmallDisk],
    })
    await node.waitForLine('stderr', /^ready/)
    const bootstrap = [await node.waitForLine('stdout', /^\/ip4/)]
    const client = await net.light({ bootstrap })
    const scans = await client.domain({ name: 'scans', replicas: 3, history: { age: '1h' } })
    const live = collect(await scans.subscribe())
    const others = [await net.full({ bootstrap }), await net.full({ bootstrap })]

    for (const n of range(EVENTS)) await scans.publish({ n }, { payload: randomBytes(20_000) })

    await node.waitForLine('stderr', /the disk is full/)
    expect(await live.numbers(EVENTS)).to.eql(range(EVENTS))
    expect((await fetchAll(scans)).map(({ data }) => data.n)).to.eql(range(EVENTS))
    await until(() => others.every((peer) => peer.status().links.filter(({ full }) => full).length === 1))
  })
})
