import { Testnet } from '../support/testnet.js'
import { serveMqtt } from './client.js'
import { itKeepsTheRules } from './rules.js'

describe('MQTT 3.1.1 across three peers', () => {
  const net = new Testnet()
  let gateways

  before(async () => {
    gateways = await Promise.all((await net.grow(3)).map((peer) => serveMqtt(net, peer)))
  })
  after(() => net.stop())

  itKeepsTheRules(() => gateways.map(({ url }) => url))
})
