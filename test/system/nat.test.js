// Two homes behind NAT, and one public peer. The homes use the same private addresses, as homes do.
import { expect } from 'chai'
import { Home, Lan } from '../support/namespaces.js'
import { describeInNamespaces, LISTENING, PORT } from './in-namespaces.js'

describeInNamespaces('two homes behind NAT and one public peer', () => {
  let server, cloud, west, east
  beforeEach(async function () {
    const internet = new Lan('198.51.100')
    server = internet.machine(10)
    west = new Home('192.168.1', internet, 21)
    east = new Home('192.168.1', internet, 22)
    cloud = await this.scene.start({ seed: 11, machine: server }, LISTENING)
  })

  it('delivers everything between light peers, and listeners that only their own home can dial', async function () {
    const start = (seed, machine, options) => this.scene.start({ seed, machine, through: server }, options)
    const atHome = await Promise.all([
      start(4, west.machine(2), LISTENING),
      start(101, west.machine(3)),
      start(33, east.machine(2), LISTENING),
      start(102, east.machine(3)),
    ])
    await this.scene.traffic.start([cloud, ...atHome])
    await this.scene.traffic.expectAllDelivered()
    for (const peer of atHome) expect(await peer.call('status'), peer.name).to.include({ full: false, online: true })
  })

  it('makes full peers of those with a forwarded port, and loses nothing as one turns light when its port closes', async function () {
    const { traffic } = this.scene
    const startForwarded = (seed, home) => {
      const machine = home.machine(2)
      home.forwardPort(PORT, machine)
      return this.scene.start(
        { seed, machine, through: server },
        { ...LISTENING, announce: [`${home.address}:${PORT}`] },
      )
    }
    // The later one dials the earlier, so their link comes in by the port that closes.
    const [closing, open] = [await startForwarded(4, west), await startForwarded(33, east)]
    await Promise.all([closing.untilLinked(open), open.untilLinked(closing)])
    await traffic.start([cloud, closing, open])
    await traffic.expectRoots([cloud, closing, open])

    west.closePort(PORT)
    await closing.until(({ full }) => !full, 'to turn light')
    await traffic.expectAllDelivered()
    for (const peer of [cloud, open])
      expect(await peer.call('status'), peer.name).to.deep.include({ full: true, unreachable: [] })
  })
})
