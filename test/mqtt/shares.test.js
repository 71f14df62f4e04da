import { expect } from 'chai'
import { range, until, useTestnet } from '../support/testnet.js'
import { Client, dropAllClients, serveMqtt } from './client.js'

const numbersOf = ({ packets }) => packets.filter(({ cmd }) => cmd === 'publish').map(({ payload }) => Number(payload))
const ascending = (numbers) => numbers.toSorted((a, b) => a - b)

describe('$share/ in the MQTT gateway', () => {
  const net = useTestnet()
  let gateways, sender
  const at = (peer, fields) => Client.connect(gateways[peer].url, fields)
  const send = (topic, numbers) => Promise.all(numbers.map((n) => sender.publish(topic, `${n}`)))

  beforeEach(async () => {
    gateways = await Promise.all((await net.grow(2)).map((peer) => serveMqtt(net, peer)))
    sender = await at(0)
  })
  afterEach(dropAllClients)

  it('gives each message to one member of each group, across peers', async () => {
    await sender.publish('jobs/old', '-1', { retain: true })
    const [one, two, other, picky] = await Promise.all([at(0), at(1), at(1), at(0)])
    expect(await one.subscribe('$share/g/jobs/+', 2)).to.eql([1])
    await two.subscribe('$share/g/jobs/+', 0)
    await other.subscribe('$share/h/jobs/+')
    await picky.subscribe('$share/g/$where/value < 5/jobs/+')
    await send('jobs/a', range(300))
    await until(() => [one, two, other, picky].flatMap(numbersOf).length >= 605)
    expect(ascending([one, two].flatMap(numbersOf))).to.eql(range(300))
    expect([one, two].map((member) => numbersOf(member).length > 0)).to.eql([true, true])
    expect(ascending(numbersOf(other))).to.eql(range(300))
    expect(ascending(numbersOf(picky))).to.eql(range(5))
    const groups = await (await net.peers[0].domain('mqtt')).groups()
    expect(groups.map(({ name }) => name)).to.have.members(['g/jobs/+', 'h/jobs/+', 'g/$where/value < 5/jobs/+'])
  })

  it('passes on what a member had not acknowledged, and nothing more to one that has left', async () => {
    const lost = await at(0, { acknowledges: false })
    await lost.subscribe('$share/g/jobs')
    await send('jobs', range(3))
    const [first] = await lost.take(3)
    lost.send({ cmd: 'puback', messageId: first.messageId })
    await lost.ping()
    await lost.unsubscribe('$share/g/jobs')
    await send('jobs', [3])
    const heir = await at(1)
    await heir.subscribe('$share/g/jobs')
    await until(() => numbersOf(heir).length >= 3)
    expect(ascending([Number(first.payload), ...numbersOf(heir)])).to.eql(range(4))
    expect(numbersOf(lost)).to.eql([])
  })

  it('rejoins the group when a session is resumed', async () => {
    const session = { clientId: 'worker', clean: false }
    const first = await at(0, { ...session, acknowledges: false })
    await first.subscribe('$share/g/jobs')
    await send('jobs', [0])
    await first.take(1)
    await first.drop()
    await send('jobs', [1])
    expect(await (await at(1, session)).lines(2)).to.have.members(['jobs 0', 'jobs 1'])
  })

  it('fails the subscription to a group that has another filter', async () => {
    await (await net.peers[0].domain('mqtt')).consume('value > 1', { group: 'g/jobs' })
    expect(await sender.subscribe({ '$share/g/jobs': 1, jobs: 1 })).to.eql([0x80, 1])
    expect(gateways[0].warnings.join()).to.match(/cannot subscribe to "\$share\/g\/jobs": .*filter/)
  })
})
