import { expect } from 'chai'
import { spawnSync } from 'node:child_process'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { crashOutbox } from '../cli/network/outbox-crashes.js'
import { addressOf, ndjson } from '../cli/network/processes.js'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { ANY_PORT, range, useTestnet } from '../support/testnet.js'

describe('the outbox, in real processes', function () {
  this.timeout(600_000)
  const net = useTestnet()
  afterEach(stopAllClis)

  it('loses and repeats nothing over 80 kills at random moments', async () => {
    expect(await crashOutbox(net, { rounds: 40 }), 'the states that the kills left').to.include('sending')
  })

  it('lets in none of the events of a write for which the disk is too full', async function () {
    // The command gets a mount namespace of its own, in which the folder is a disk of 320 KiB.
    const folder = await net.folder()
    const script = 'mount -t tmpfs -o size=320k none "$0" && { "$@"; ls "$0"/outbox/*; }'
    const launcher = ['unshare', '-rm', 'sh', '-c', script, folder]
    if (spawnSync('unshare', ['-rm', 'true']).status !== 0) this.skip()
    // These rows enter together, in two files of which only the first fits.
    const input = `${'a'.repeat(150)},${'b'.repeat(150)}\n${'1,2\n'.repeat(1000)}`
    const flags = ['--outbox', '--format', 'csv', '--data-dir', folder, '--bootstrap', await net.closedAddress()]
    const { stdout, stderr } = await runCli(['pub', 'd', ...flags], { launcher, input })
    expect(stderr).to.match(/^error: cannot use the outbox .*the disk is full/m)
    expect(stdout).to.equal('')
  })

  it('works with a node, readers and light commands of the first release', async () => {
    const bin = join(firstReleaseFolder(), 'bin', 'siftcast.js')
    const node = startCli(['node', '--listen', ANY_PORT], { bin })
    const env = { SIFTCAST_BOOTSTRAP: await addressOf(node), SIFTCAST_DATA_DIR: await net.folder() }
    const sub = startCli(['sub', 'd', '--history', '1h', '--durable', 'old', '--count', '5'], { bin, env })
    await sub.waitForLine('stderr', /^subscribed/)

    // The first two events are sent from a copy of the directory, and then again in a longer batch.
    const closed = await net.closedAddress()
    const peer = await net.launch({ dataDir: env.SIFTCAST_DATA_DIR, bootstrap: [closed], waitForNetwork: false })
    const domain = await peer.domain('d')
    for (const n of range(2)) await domain.publish({ n }, { outbox: true })
    const copy = await net.folder()
    await cp(env.SIFTCAST_DATA_DIR, copy, { recursive: true })
    for (const n of range(2, 2)) await domain.publish({ n }, { outbox: true })
    await peer.stop()
    for (const flags of [['--data-dir', copy], []]) {
      const flush = await runCli(['flush', ...flags], { env })
      expect(flush.code, flush.stderr).to.equal(0)
    }
    expect((await runCli(['pub', 'd', 'n=4'], { bin, env })).code).to.equal(0)

    const all = ndjson(range(5).map((n) => ({ n })))
    expect(await sub.exited).to.include({ code: 0, stdout: all })
    expect(await runCli(['fetch', 'd'], { bin, env })).to.include({ code: 0, stdout: all })
  })
})
