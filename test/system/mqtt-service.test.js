// `siftcast node --mqtt` as it is run: peers that die and stop, TLS, and a listener beyond loopback.
import { expect } from 'chai'
import { once } from 'node:events'
import mqtt from 'mqtt'
import { Client, dropAllClients, startNode } from '../mqtt/client.js'
import { runTool, startSubscriber } from '../mqtt/tools.js'
import { makeCertificate } from '../support/certificates.js'
import { runCli, stopAllClis } from '../support/cli.js'
import { Lan } from '../support/namespaces.js'
import { ANY_PORT, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { describeInNamespaces } from './in-namespaces.js'

async function startNetwork(count) {
  const first = await startNode()
  return [first, ...(await Promise.all(range(count - 1).map(() => startNode(['--bootstrap', first.address]))))]
}

describe('siftcast node --mqtt', () => {
  const net = useTestnet()
  afterEach(() => {
    dropAllClients()
    return stopAllClis()
  })

  it('loses nothing when the peer of busy clients is killed and they roam, and repeats nothing at QoS 2', async () => {
    const count = 3000
    const nodes = await startNetwork(3)
    const servers = nodes.map(({ url }) => ({ host: '127.0.0.1', port: Number(new URL(url).port) }))
    const roaming = (clientId) =>
      mqtt.connectAsync({ servers, clientId, clean: false, resubscribe: false, reconnectPeriod: 50 })
    const [sender, ...readers] = await Promise.all(['sender', 'one', 'two'].map(roaming))
    net.afterStop(() => [sender, ...readers].forEach((client) => client.on('error', () => undefined).end(true)))
    for (const client of [sender, ...readers]) client.on('error', () => undefined)
    const seen = readers.map(() => [])
    for (const [at, reader] of readers.entries()) {
      reader.on('message', (_topic, payload) => {
        // Once their first peer is dead, they also move between the others with messages in flight.
        if (seen[at].push(Number(payload)) % 400 === 0 && seen[at].length > count / 2) reader.stream.destroy()
      })
      await reader.subscribeAsync('count', { qos: at + 1 })
    }
    await sender.publishAsync('state', 'kept', { qos: 1, retain: true })
    let next = 0
    const sending = range(50).map(async () => {
      while (next < count) await sender.publishAsync('count', `${next++}`, { qos: 2 })
    })
    await until(() => seen[1].length > count / 3)
    await nodes[0].stop('SIGKILL')
    await Promise.all(sending)
    await until(() => seen.every((numbers) => new Set(numbers).size === count))
    await sender.publishAsync('count', `${count}`, { qos: 2 })
    await until(() => seen[1].includes(count))
    expect(seen[1].toSorted((a, b) => a - b)).to.eql(range(count + 1))

    const late = await Client.connect(nodes[2].url)
    await late.subscribe('state')
    expect(await late.lines(1)).to.eql(['state kept'])
  })

  it('knows a QoS 2 message whose peer died right after taking it', async () => {
    const [doomed, ...others] = await startNetwork(3)
    const reader = await Client.connect(others[1].url)
    await reader.subscribe('once', 2)
    const session = { clientId: 'sender', clean: false }
    const packet = { cmd: 'publish', topic: 'once', payload: 'first', qos: 2, messageId: 9 }
    const first = await Client.connect(doomed.url, session)
    first.send(packet)
    await first.next('pubrec')
    await doomed.stop('SIGKILL')
    const second = await Client.connect(others[0].url, session)
    second.send({ ...packet, dup: true })
    await second.next('pubrec')
    await second.publish('once', 'end')
    expect(await reader.lines(2)).to.eql(['once first', 'once end'])
  })

  it('publishes wills and saves sessions as it stops, and has them after a restart from its disk', async () => {
    const flags = ['--data-dir', await net.folder()]
    const node = await startNode(flags)
    const session = { clientId: 'reader', clean: false }
    const reader = await Client.connect(node.url, session)
    await reader.subscribe('d/#')
    const device = await Client.connect(node.url, { will: { topic: 'd/will', payload: 'gone', qos: 1 } })
    await device.publish('d/state', 'on', { retain: true })
    await reader.take(1)
    await reader.ping()
    const { code, stderr } = await node.stop('SIGTERM')
    expect([code, stderr.match(/warning.*/g)]).to.eql([0, null])

    const back = await Client.connect((await startNode(flags)).url, session)
    expect(await back.lines(1)).to.eql(['d/will gone'])
    await back.subscribe('d/state')
    expect(await back.lines(1)).to.eql(['d/state on'])
  })

  it('serves TCP and WebSockets in TLS, and nothing without it', async () => {
    const { flags, cert, ca } = makeCertificate(await net.folder())
    const node = await startNode(flags)
    expect(node.url).to.match(/^mqtts:/)
    const page = await mqtt.connectAsync(node.url.replace('mqtts:', 'wss:'), { ca, reconnectPeriod: 0 })
    await page.subscribeAsync('secret')
    const heard = once(page, 'message')
    await runTool('mosquitto_pub', node.url, ['--cafile', cert, '-t', 'secret', '-m', 'word', '-q', '1'])
    expect(String((await heard)[1])).to.equal('word')
    await page.endAsync()
    expect((await failureOf(Client.connect(node.url))).message).to.include('closed before a connack')
    await node.waitForLine('stderr', /this port takes only TLS/)
    await once(new Client(node.url).socket, 'connect')
    expect((await node.stop('SIGTERM')).code, 'a client that never shakes hands holds up no stop').to.equal(0)
  })

  it('exits 2 for a schema that does not suit or a bad flag, and 3 for a port that is taken', async () => {
    const peer = await net.full()
    await peer.domain({ name: 'mqtt' })
    const taken = await net.server(() => undefined)
    const cases = [
      [
        ['--mqtt', '0', '--bootstrap', peer.addresses()[0]],
        2,
        /the schema of mqtt does not suit MQTT: it has no history/,
      ],
      [['--mqtt', 'mqtt://localhost'], 2, /bad --mqtt address .*as in 1883/],
      [['--mqtt', '0', '--mqtt-domain', 'a@b'], 2, /bad domain name/],
      [['--mqtt', taken.address], 3, /cannot serve MQTT on 127\.0\.0\.1:\d+: .*in use/],
    ]
    for (const [flags, exitCode, cause] of cases) {
      const { code, stderr } = await runCli(['node', '--listen', ANY_PORT, ...flags])
      expect(stderr).to.match(cause)
      expect(code, stderr).to.equal(exitCode)
    }
  })
})

describeInNamespaces('MQTT beyond loopback', () => {
  const net = useTestnet()

  it('needs a password, which devices on another machine give in TLS', async () => {
    const lan = new Lan('10.77.0')
    const [server, device] = [lan.machine(2), lan.machine(3)]
    const open = ['--mqtt', '0.0.0.0:8883']
    const refused = await runCli(['node', ...open], server)
    expect(refused.stderr).to.include('add --mqtt-password')
    expect(refused.code).to.equal(2)

    const { flags, cert } = makeCertificate(await net.folder(), { names: [`IP:${server.address}`] })
    await startNode([...open, ...flags], { launcher: server.launcher, env: { SIFTCAST_MQTT_PASSWORD: 'open sesame' } })
    const url = `mqtts://${server.address}:8883`
    const as = (password) => ['--cafile', cert, '-u', 'device', '-P', password, '-t', 'door']
    const sub = await startSubscriber(url, [...as('open sesame'), '-C', '1', '-F', '= %p'], device)
    const { message } = await failureOf(runTool('mosquitto_pub', url, [...as('guess'), '-m', 'intruder'], device))
    expect(message).to.match(/not authorised/i)
    await runTool('mosquitto_pub', url, [...as('open sesame'), '-m', 'friend'], device)
    expect(await sub.lines()).to.eql(['friend'])
  })
})
