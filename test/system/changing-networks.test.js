// What a peer does when its machine's network comes, goes or changes.
import { expect } from 'chai'
import { runCli, startCli } from '../support/cli.js'
import { Lan } from '../support/namespaces.js'
import { describeInNamespaces, LISTENING } from './in-namespaces.js'

const addressesOf = ({ links }) => links.flatMap(({ addresses }) => addresses).join()

describeInNamespaces('a changing network', () => {
  let laptops
  beforeEach(() => {
    const lan = new Lan('192.168.1')
    laptops = [lan.machine(20), lan.machine(21)]
  })

  it('warns once while there is no multicast route, and discovers when a network appears', async () => {
    const [here, there] = laptops
    here.linkDown()
    const sub = startCli(['sub', 'd', '--discover', '--listen', '0.0.0.0:4710'], { launcher: here.launcher })
    await sub.waitForLine('stderr', /^subscribed/)
    await sub.waitForLine('stderr', /no multicast route/)
    here.linkUp(20)
    const pub = await runCli(['pub', 'd', '--discover'], { launcher: there.launcher, input: '{"n":1}' })
    expect(pub.code, pub.stderr).to.equal(0)
    await sub.waitForLine('stdout', /"n":1/)
    expect(sub.stderr.match(/multicast/g)).to.have.length(1)
  })

  it('brings two peers together again after both have moved', async function () {
    const start = (machine, seed) => this.scene.start({ seed: seed + 1, machine }, { ...LISTENING, discover: true })
    const peers = await Promise.all(laptops.map(start))
    await peers[0].until((status) => addressesOf(status).includes('192.168.1.21'), 'a link')
    for (const laptop of laptops) laptop.linkDown()
    laptops.forEach((laptop, at) => laptop.linkUp(30 + at))
    await peers[0].until((status) => addressesOf(status).includes('192.168.1.31'), 'a link to the new address')
  })

  it('tells the neighbours of an address that the machine gains', async function () {
    const first = await this.scene.start({ seed: 1, machine: laptops[0] }, LISTENING)
    await this.scene.start({ seed: 2, machine: laptops[1], through: laptops[0] }, LISTENING)
    // libp2p reports its addresses once more by itself, soon after its start. So one change would prove nothing.
    for (const address of ['192.168.1.77', '192.168.1.78', '192.168.1.79']) {
      laptops[1].ip(`address add ${address}/24 dev cable`)
      await first.until((status) => addressesOf(status).includes(address), address)
    }
  })
})
