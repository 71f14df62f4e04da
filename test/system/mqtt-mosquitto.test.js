// The gateway beside mosquitto: the same rules, and the same scripts for mosquitto's own clients and MQTT.js.
import { expect } from 'chai'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import mqtt from 'mqtt'
import { findServer, startServer } from '../../bench/real/servers.js'
import { startNode } from '../mqtt/client.js'
import { runTool, startSubscriber } from '../mqtt/tools.js'
import { itKeepsTheRules } from '../mqtt/rules.js'
import { stopAllClis } from '../support/cli.js'
import { range, Testnet, until } from '../support/testnet.js'

/** Each is given three ways into one broker, and gives what its clients saw. */
const SCRIPTS = {
  async 'wildcards, QoS and odd payloads'([a, b, c], folder) {
    const file = join(folder, 'bytes')
    writeFileSync(file, Buffer.from([0, 255, 10, 13]))
    const sub = await startSubscriber(b, ['-t', 'p/+/t', '-t', 'q/#', '-q', '2', '-C', '4', '-F', '= %t %q %x'])
    await runTool('mosquitto_pub', a, ['-t', 'p/1/t', '-m', '21.50', '-q', '1'])
    await sub.waitFor(/^= p/m)
    await runTool('mosquitto_pub', c, ['-t', 'p/1/other', '-m', 'unwanted', '-q', '1'])
    await runTool('mosquitto_pub', c, ['-t', 'q', '-f', file, '-q', '2'])
    await runTool('mosquitto_pub', c, ['-t', 'q/empty', '-n', '-q', '1'])
    await runTool('mosquitto_pub', c, ['-t', 'q/ü', '-m', 'x'])
    return sub.lines()
  },

  async 'a retained message and a will'([a, b, c]) {
    await runTool('mosquitto_pub', a, ['-t', 'r/state', '-m', 'on', '-r', '-q', '1'])
    const sub = await startSubscriber(b, ['-t', 'r/#', '-C', '2', '-F', '= %t %r %p'])
    const device = await startSubscriber(c, ['-t', 'x', '--will-topic', 'r/will', '--will-payload', 'gone'])
    device.child.kill('SIGKILL')
    return sub.lines()
  },

  async 'a session that moves'([a, b, c]) {
    const session = ['-c', '-i', 'mover', '-q', '1', '-t', 's/#', '-F', '= %p']
    await runTool('mosquitto_sub', a, [...session, '-E'])
    await runTool('mosquitto_pub', b, ['-t', 's/1', '-q', '1', '-l'], { input: 'one\ntwo\nthree\n' })
    return runTool('mosquitto_sub', c, [...session, '-C', '3'])
  },

  async 'MQTT.js at every QoS'(urls) {
    const [sender, reader] = await Promise.all(
      urls.slice(1).map((url) => mqtt.connectAsync(url, { reconnectPeriod: 0 })),
    )
    const seen = [[], [], []]
    reader.on('message', (_topic, payload, { qos }) => seen[qos].push(Number(payload)))
    await reader.subscribeAsync('js', { qos: 2 })
    await Promise.all(range(300).map((n) => sender.publishAsync('js', `${n}`, { qos: n % 3 })))
    await until(() => seen.flat().length >= 300)
    await Promise.all([sender.endAsync(), reader.endAsync()])
    return seen
  },
}

const EXPECTED = {
  'wildcards, QoS and odd payloads': ['p/1/t 1 32312e3530', 'q 2 00ff0a0d', 'q/empty 1 ', 'q/ü 0 78'],
  'a retained message and a will': ['r/state 1 on', 'r/will 0 gone'],
  'a session that moves': ['one', 'two', 'three'],
  'MQTT.js at every QoS': range(3).map((qos) => range(100).map((n) => 3 * n + qos)),
}

describe('the MQTT gateway beside mosquitto', () => {
  const net = new Testnet()
  let folder, mosquitto, nodes
  const atMosquitto = () => range(3).map(() => `mqtt://${mosquitto.address}`)

  before(async () => {
    if (findServer('mosquitto') === undefined)
      throw new Error('these tests need: apt install mosquitto mosquitto-clients')
    folder = await net.folder()
    mosquitto = await startServer('mosquitto', folder)
    const first = await startNode()
    nodes = [first, ...(await Promise.all(range(2).map(() => startNode(['--bootstrap', first.address]))))]
  })
  after(() => Promise.all([mosquitto?.stop(), stopAllClis()]).finally(() => net.stop()))

  for (const [name, script] of Object.entries(SCRIPTS)) {
    it(`behaves alike for ${name}`, async () => {
      const urls = nodes.map(({ url }) => url)
      expect(await script(urls, folder), 'siftcast').to.eql(EXPECTED[name])
      expect(await script(atMosquitto(), folder), 'mosquitto').to.eql(EXPECTED[name])
    })
  }

  it('gives mosquitto_sub what $where/ asks for', async () => {
    const sub = await startSubscriber(nodes[1].url, [
      '-t',
      '$where/value.celsius > 30/plant/#',
      '-C',
      '1',
      '-F',
      '= %t %p',
    ])
    await runTool('mosquitto_pub', nodes[2].url, ['-t', 'plant/1', '-q', '1', '-l'], {
      input: '{"celsius":29}\n{"celsius":31}\n',
    })
    expect(await sub.lines()).to.eql(['plant/1 {"celsius":31}'])
  })

  it('tells the clients of MQTT 5 that it is the version that it refuses', async () => {
    const { hostname, port } = new URL(nodes[0].url)
    const tool = spawn('mosquitto_pub', ['-h', hostname, '-p', port, '-V', '5', '-t', 'a', '-n'])
    expect((await tool.stderr.toArray()).join('')).to.match(/Unsupported Protocol Version/i)
    const client = mqtt.connect(nodes[0].url, { protocolVersion: 5, reconnectPeriod: 0 })
    expect((await once(client, 'error'))[0].message).to.match(/protocol version/i)
    client.end(true)
  })

  describe('mosquitto, on the rules that the gateway is held to', () => itKeepsTheRules(atMosquitto))
})
