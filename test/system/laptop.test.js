import { Lan } from '../support/namespaces.js'
import { describeInNamespaces, LISTENING, PORT } from './in-namespaces.js'

describeInNamespaces('a laptop that sleeps, and wakes with another address', () => {
  it('costs its full peer, its light peer and the others no event, and is dialled at the new address', async function () {
    const { scene } = this
    const lan = new Lan('10.0.0')
    const [first, second, laptop] = [2, 3, 4].map((number) => lan.machine(number))
    const servers = [
      await scene.start({ seed: 11, machine: first }, LISTENING),
      await scene.start({ seed: 4, machine: second, through: first }, LISTENING),
    ]
    const [full, light] = await Promise.all([
      scene.start({ seed: 33, machine: laptop, through: first }, LISTENING),
      scene.start({ seed: 101, machine: laptop, through: first }),
    ])
    // Events that a pause cut off may arrive late.
    await scene.traffic.start([...servers, full, light], 'none')
    await scene.traffic.expectRoots([...servers, full])

    for (const peer of [full, light]) peer.signal('SIGSTOP')
    laptop.linkDown()
    for (const server of servers) {
      await server.until(({ links }) => links.length === 1, 'to give the laptop up')
    }
    await scene.traffic.flows(servers)

    laptop.linkUp(44)
    for (const peer of [full, light]) peer.signal('SIGCONT')
    const newAddress = `/ip4/${laptop.address}/tcp/${PORT}`
    const isAtNewAddress = ({ peer, addresses }) => peer === full.id && addresses.includes(newAddress)
    for (const server of servers) {
      await server.until(({ links }) => links.some(isAtNewAddress), `to learn ${newAddress}`)
      await server.untilLinked(full)
    }
    await scene.traffic.flows()

    // A newcomer dials the peers that it is told of.
    const newcomer = await scene.start({ seed: 31, machine: lan.machine(5), through: first }, LISTENING)
    await newcomer.untilLinked(full)
    await scene.traffic.expectAllDelivered()
    await scene.traffic.expectRoots([full])
  })
})
