// Two homes behind NAT, and one public peer. The homes use the same private addresses, as homes do.
import { expect } from 'chai'
import { Home, Lan } from '../support/namespaces.js'
import { describeInNamespaces, LISTENING } from './in-namespaces.js'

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
})
