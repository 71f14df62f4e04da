// Three full peers under a network key. The hub reaches both of the others, which may not reach each other.
import { expect } from 'chai'
import { join } from 'node:path'
import { temporaryFolder } from '../../bench/processes.js'
import { createKeyFile } from '../../packages/node/dist/internal.js'
import { runCli } from '../support/cli.js'
import { cut, Lan, mend } from '../support/namespaces.js'
import { describeInNamespaces, LISTENING } from './in-namespaces.js'

describeInNamespaces('a triangle with a missing side', () => {
  let networkKey
  before(() => createKeyFile('network', (networkKey = join(temporaryFolder(), 'network.key'))))

  function machines() {
    const lan = new Lan('10.0.0')
    return [2, 3, 4].map((number) => lan.machine(number))
  }

  async function startPeers(scene, [middle, one, other]) {
    const start = (seed, machine, through) => scene.start({ seed, machine, through }, { ...LISTENING, networkKey })
    const peers = [await start(11, middle), await start(4, one, middle), await start(33, other, middle)]
    await scene.traffic.start(peers)
    return peers
  }

  const bothLinked = (one, other, relay) => Promise.all([one.untilLinked(other, relay), other.untilLinked(one, relay)])

  async function statusOn({ machine: { launcher } }) {
    const { code, stdout, stderr } = await runCli(['status', '--network-key', networkKey], { launcher })
    expect(code, stderr).to.equal(0)
    return stdout
  }

  it('delivers everything through the hub, and `siftcast status` says so', async function () {
    const corners = machines()
    cut(corners[1], corners[2])
    const [hub, left, right] = await startPeers(this.scene, corners)
    await bothLinked(left, right, hub)
    await this.scene.traffic.expectRoots([hub, left, right])
    await this.scene.traffic.expectAllDelivered()

    const relayedLink = new RegExp(`^…${right.id.slice(-6)} +neighbour +\\d+ +through …${hub.id.slice(-6)}`, 'm')
    expect(await statusOn(left)).to.match(relayedLink)
    expect(await statusOn(hub)).to.match(/^bytes relayed +[1-9]/m)
  })

  it('loses nothing while the side is cut and mended, and ends direct', async function () {
    const { traffic } = this.scene
    const [hub, left, right] = await startPeers(this.scene, machines())
    await bothLinked(left, right)
    await traffic.expectRoots([hub, left, right])

    cut(left.machine, right.machine)
    await bothLinked(left, right, hub)
    await traffic.flows()

    mend(left.machine, right.machine)
    await bothLinked(left, right)
    await traffic.expectAllDelivered()
    for (const peer of [hub, left, right])
      expect(await peer.call('status')).to.deep.include({ full: true, unreachable: [] })
  })
})
