import { expect } from 'chai'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runCli, stopAllClis } from '../support/cli.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { range, useTestnet } from '../support/testnet.js'
import { numbersIn } from '../history/commands.js'

const BUILD_TIMEOUT_MS = 600_000
const EVENTS = 50
const GAP_EXIT_CODE = 5

/** Changes the file of history that has this event. */
function spoil(dataDir, n, change) {
  const files = readdirSync(dataDir, { recursive: true }).filter((name) => /(^|\W)[0-9a-f]{16}$/.test(name))
  for (const path of files.map((name) => join(dataDir, name))) {
    const bytes = readFileSync(path)
    const at = bytes.indexOf(`{"n":${n}}`)
    if (at >= 0) return writeFileSync(path, change(bytes, at))
  }
  throw new Error(`no file has event ${n}`)
}

describe('damaged files of history', () => {
  const net = useTestnet()
  const bins = { current: undefined, first: undefined }
  before(function () {
    this.timeout(BUILD_TIMEOUT_MS)
    bins.first = join(firstReleaseFolder(), 'bin/siftcast.js')
  })
  afterEach(stopAllClis)

  /** The data directories of peers that all hold the events, and have stopped. */
  async function storeOn(count) {
    const dataDirs = await Promise.all(range(count).map(() => net.folder()))
    for (const dataDir of dataDirs) await net.full({ dataDir })
    const domain = await net.peers[0].domain({ name: 'd', history: { age: '1h' } })
    for (const n of range(EVENTS)) await domain.publish({ n })
    await Promise.all(net.peers.splice(0).map((peer) => peer.stop()))
    return dataDirs
  }

  async function fetchWith(bin, peer) {
    const { code, stdout } = await runCli(['fetch', 'd', '--bootstrap', peer.addresses()[0]], { bin })
    return { code, numbers: numbersIn(stdout) }
  }

  it('are a gap for readers of both releases, when a sole holder has lost its last records', async () => {
    const [dataDir] = await storeOn(1)
    spoil(dataDir, 40, (bytes, at) => bytes.subarray(0, at))

    const peer = await net.full({ dataDir })

    for (const [release, bin] of Object.entries(bins))
      expect(await fetchWith(bin, peer), release).to.eql({ code: GAP_EXIT_CODE, numbers: range(40) })
  })

  it('cost nothing when two holders have lost different records', async () => {
    const dataDirs = await storeOn(2)
    for (const [place, dataDir] of dataDirs.entries())
      spoil(dataDir, 10 + 20 * place, (bytes, at) => bytes.fill(0, at, at + 1))

    for (const dataDir of dataDirs) await net.full({ dataDir })

    for (const [release, bin] of Object.entries(bins))
      expect(await fetchWith(bin, net.peers[0]), release).to.eql({ code: 0, numbers: range(EVENTS) })
  })
})
