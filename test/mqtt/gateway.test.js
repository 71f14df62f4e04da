import { expect } from 'chai'
import { once } from 'node:events'
import mqtt from 'mqtt'
import { generate } from 'mqtt-packet'
import { WebSocket } from 'ws'
import { defineSchema } from '../../index.js'
import { MqttGateway } from '../../packages/node/dist/mqtt/gateway.js'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { Client, dropAllClients, serveMqtt } from './client.js'

describe('the MQTT gateway', () => {
  const net = useTestnet()
  afterEach(dropAllClients)

  async function start(options) {
    const peer = await net.full()
    return { peer, ...(await serveMqtt(net, peer, options)) }
  }

  it('turns a message into an event that the network holds when it is acknowledged', async () => {
    const { peer, url, warnings } = await start()
    const client = await Client.connect(url)
    const large = JSON.stringify('x'.repeat(600_000))
    await client.publish('a/1', '{"celsius":\n21.50,"id":12345678901234567890}')
    await client.publish('a/2', 'on', { qos: 2, retain: true })
    await client.publish('a/3', '')
    await client.publish('a/4', large)
    const stored = async (name) => {
      const { events, ended } = collect((await peer.domain(name)).fetch())
      await ended
      return events.map(({ json, payload }) => [json, Buffer.from(payload).toString()])
    }
    expect(await stored('mqtt')).to.eql([
      [
        '{"topic":"a/1","value":{"celsius":21.50,"id":12345678901234567890}}',
        '{"celsius":\n21.50,"id":12345678901234567890}',
      ],
      ['{"topic":"a/2","qos":2}', 'on'],
      ['{"topic":"a/3"}', ''],
      ['{"topic":"a/4"}', large],
    ])
    expect(await stored('mqtt/$retained')).to.eql([['{"topic":"a/2","qos":2}', 'on']])
    expect(warnings.join()).to.match(/"a\/4" goes without "value".*1 MiB/)
  })

  it('acknowledges nothing while too few peers hold it', async () => {
    const peer = await net.full()
    await peer.domain(defineSchema({ name: 'mqtt', minReplicas: 2, history: '1h' }))
    const client = await Client.connect((await serveMqtt(net, peer)).url)
    client.send({ cmd: 'publish', topic: 'a', payload: '1', qos: 1, messageId: 1 })
    await until(() => peer.status().logs.some(({ domain }) => domain === 'mqtt'))
    await client.ping()
    expect(client.packets).to.eql([])
    await net.full()
    await client.next('puback', 1)
  })

  it('gives clients native events, and leaves out those that MQTT cannot carry', async () => {
    const { peer, url } = await start()
    const client = await Client.connect(url)
    await client.subscribe('#', 2)
    const domain = await peer.domain('mqtt')
    await domain.publish('{"value": [1.50, "a"] ,"topic":"n/1"}')
    for (const topic of ['n/+', 'n/\0', '', 'n'.repeat(70_000)]) await domain.publish({ topic })
    await domain.publish({ topic: 'n/2', value: 'text', qos: 2 })
    await domain.publish({ topic: 'n/3', value: 1, qos: 0 }, { payload: Buffer.from('bytes') })
    await domain.publish({ topic: 'n/4' })
    expect((await client.take(4)).map(({ topic, payload, qos }) => [topic, String(payload), qos])).to.eql([
      ['n/1', '[1.50, "a"]', 1],
      ['n/2', '"text"', 2],
      ['n/3', 'bytes', 0],
      ['n/4', '', 1],
    ])
  })

  it('filters by content with $where/, live, retained and stored, and sends one copy at the highest QoS', async () => {
    const { url } = await start()
    const other = await serveMqtt(net, await net.full())
    const sender = await Client.connect(other.url)
    const send = (values, options) =>
      Promise.all(values.map((celsius) => sender.publish(`plant/${celsius}`, JSON.stringify({ celsius }), options)))
    const topicsOf = async (client, count) => (await client.take(count)).map(({ topic, qos }) => `${topic} ${qos}`)
    await send([20, 31], { retain: true })
    const session = { clientId: 'hot', clean: false }
    let reader = await Client.connect(url, session)
    await reader.subscribe({
      '$where/value.celsius > 30/plant/#': 0,
      '$where/value.celsius %25 11 %2B 1 = 1/plant/+': 1,
    })
    await send([29, 32, 22, 33])
    expect(await topicsOf(reader, 4)).to.eql(['plant/31 0', 'plant/32 0', 'plant/22 1', 'plant/33 1'])
    await reader.disconnect()
    await send([12, 44])
    reader = await Client.connect(other.url, session)
    expect(await topicsOf(reader, 1)).to.eql(['plant/44 1'])
  })

  it('fails only the subscription that is bad, and logs its cause', async () => {
    const { url, warnings } = await start()
    const client = await Client.connect(url, { clientId: 'typist' })
    const causes = {
      '$where/value >/a': /expected/,
      '$where/TRUE) OR (TRUE/a': /"\)"|bracket|parenthes/,
      "$where/value LIKE 'a%'/a": /write % itself as %25/,
      '$where/value + 1 > 2/a': /%2B/,
      '$where/value > 1': /write \$where\/CONDITION\/TOPIC/,
      '$where/TRUE/$share/g/a': /\$share\/ first/,
      '$share//a': /write \$share\/GROUP\/TOPIC/,
      'a/#/b': /# must be the last level/,
      'a+': /whole level/,
    }
    const filters = [...Object.keys(causes), 'a']
    expect(await client.subscribe(Object.fromEntries(filters.map((filter) => [filter, 1])))).to.eql(
      filters.map((filter) => (filter === 'a' ? 1 : 0x80)),
    )
    Object.entries(causes).forEach(([filter, cause], at) => {
      expect(warnings[at]).to.include(`"typist" at 127.0.0.1: cannot subscribe to "${filter}"`).and.match(cause)
    })
    await client.publish('a', 'fine')
    expect(await client.lines(1)).to.eql(['a fine'])
  })

  it('warns of a condition that reads outside `value`, and not of one that reads within it', async () => {
    const { url, warnings } = await start()
    const client = await Client.connect(url)
    await client.subscribe({ '$where/value.celsius > 30/#': 1, '$where/value = 1/#': 1, '$where/celsius > 30/#': 1 })
    expect(warnings).to.have.length(1)
    expect(warnings[0]).to.include('does not declare celsius')
  })

  it('serves more filters than it can name to the network, up to a bound for each client', async () => {
    const { url, warnings } = await start()
    const sender = await Client.connect((await serveMqtt(net, await net.full())).url)
    const reader = await Client.connect(url)
    await reader.subscribe(Object.fromEntries(range(200).map((n) => [`many/${n}/state`, 1])))
    await Promise.all(['many/200/state', 'many/7/other', 'many/7/state'].map((topic) => sender.publish(topic, '')))
    await reader.subscribe(Object.fromEntries(range(200).map((n) => [`$${n}/+`, 1])))
    await Promise.all(['$200/a', '$199/a'].map((topic) => sender.publish(topic, '')))
    expect(await reader.lines(2)).to.eql(['many/7/state ', '$199/a '])
    const long = Object.fromEntries(range(9).map((n) => [`${n}`.repeat(60_000), 0]))
    expect(await reader.subscribe(long)).to.eql([...range(8).map(() => 0), 0x80])
    expect(warnings.join()).to.include('limit of 512KiB')
  })

  it('stays out of index trees, where a client that catches up could pass the others', async () => {
    const [peer] = await net.grow(2, { settings: { minPeersForIndices: 0 } })
    const domain = await peer.domain({
      name: 'mqtt',
      attributes: { topic: 'path' },
      indices: [['topic']],
      history: '1h',
    })
    const indicesInUse = () =>
      new Set(
        peer
          .status()
          .trees.filter((tree) => tree.domain === 'mqtt')
          .map(({ index }) => index),
      )
    const client = await Client.connect((await serveMqtt(net, peer)).url)
    const before = indicesInUse()
    await client.subscribe('a/b')
    expect(indicesInUse()).to.eql(before)
    await domain.subscribe("topic MATCHES 'a/b'")
    expect(indicesInUse().size).to.equal(before.size + 1)
  })

  it('gives a subscription nothing older than itself, though its session is behind', async () => {
    const { url } = await start()
    const sender = await Client.connect(url)
    const session = { clientId: 'behind', clean: false }
    const first = await Client.connect(url, { ...session, acknowledges: false })
    await first.subscribe('old')
    await sender.publish('old', 'unacknowledged')
    await sender.publish('new', 'before')
    const publishedMs = Date.now()
    await until(() => Date.now() > publishedMs)
    await first.subscribe('new')
    await sender.publish('new', 'after')
    await first.drop()
    expect(await (await Client.connect(url, session)).lines(2)).to.eql(['old unacknowledged', 'new after'])
  })

  it('gives clients that subscribe together each their own retained messages', async () => {
    const { url } = await start()
    const clients = await Promise.all(range(70).map(() => Client.connect(url)))
    await Promise.all(clients.map((client, n) => client.publish(`own/${n}/a`, `${n}`, { retain: true })))
    await Promise.all(clients.map((client, n) => client.subscribe(n % 10 === 0 ? `own/${n}/a` : `own/${n}/#`)))
    await Promise.all(clients.map((client, n) => client.publish(`own/${n}/a`, 'end')))
    for (const [n, client] of clients.entries())
      expect(await client.lines(2)).to.eql([`own/${n}/a ${n}`, `own/${n}/a end`])
  })

  it('sends the retained messages that a session has not acknowledged when it comes back', async () => {
    const { url } = await start()
    const sender = await Client.connect(url)
    for (const topic of ['r/a', 'r/b', 'r/c']) await sender.publish(topic, 'kept', { retain: true })
    const session = { clientId: 'forgetful', clean: false }
    const first = await Client.connect(url, { ...session, acknowledges: false })
    await first.subscribe('r/#')
    first.send({ cmd: 'puback', messageId: (await first.take(3))[0].messageId })
    await first.disconnect()
    const again = await (await Client.connect(url, session)).take(2)
    expect(again.map(({ topic, retain, dup }) => [topic, retain, dup])).to.eql([
      ['r/b', true, true],
      ['r/c', true, true],
    ])
  })

  it('publishes the will of a displaced client before its successor is in', async () => {
    const { url } = await start()
    const other = await serveMqtt(net, await net.full())
    const device = { clientId: 'device', will: { topic: 'status', payload: 'offline', retain: true } }
    await Client.connect(url, device)
    const client = await Client.connect(other.url, device)
    await client.subscribe('status')
    expect((await client.take(1)).map(({ payload, retain }) => [String(payload), retain])).to.eql([['offline', true]])
  })

  it('warns when the history has moved past a session, and sends what is left', async () => {
    const peer = await net.full()
    await peer.domain(defineSchema({ name: 'mqtt', history: { bytes: '1MiB' } }))
    const { url, warnings } = await serveMqtt(net, peer)
    const session = { clientId: 'sleeper', clean: false }
    const first = await Client.connect(url, session)
    await first.subscribe('big')
    await first.disconnect()
    const sender = await Client.connect(url)
    for (const n of range(40)) await sender.publish('big', Buffer.alloc(100_000, n))
    const [{ payload }] = await (await Client.connect(url, session)).take(1)
    expect(payload[0]).to.be.within(1, 39)
    expect(warnings.join()).to.match(/"sleeper" at 127\.0\.0\.1: it may have missed messages/)
  })

  it('begins a session anew if its record is not one', async () => {
    const { peer, url, warnings } = await start()
    const session = { subscriptions: [], done: {}, flights: [] }
    await (await peer.domain('mqtt/$sessions')).publish({ client: 'odd', session }, { payload: Buffer.from('junk') })
    const { connack } = await Client.connect(url, { clientId: 'odd', clean: false })
    expect([connack.returnCode, connack.sessionPresent]).to.eql([0, false])
    expect(warnings.join()).to.match(/"odd" in mqtt\/\$sessions cannot be read/)
  })

  it('keeps a standing schema, and closes at a message that breaks it after acknowledging those before', async () => {
    const peer = await net.full()
    const domain = await peer.domain(defineSchema({ name: 'plant', attributes: { value: 'number' }, history: '1h' }))
    const { text } = domain.schema
    const { url, warnings } = await serveMqtt(net, peer, { domain: 'plant' })
    expect(domain.schema.text).to.equal(text)
    const client = await Client.connect(url)
    client.send(
      ...['1', '"two"', '3'].map((payload, at) => ({ cmd: 'publish', topic: 't', payload, qos: 1, messageId: at + 1 })),
    )
    await client.closed
    expect(client.packets.map(({ messageId }) => messageId)).to.eql([1])
    expect(warnings.join()).to.match(/its message to "t" was not published: .*value/)
    expect((await domain.info()).events).to.equal(1)
  })

  it('refuses schemas that do not suit it, and then announces none', async () => {
    const peer = await net.full()
    const cases = [
      ['a', { name: 'a' }, /has no history/],
      ['b', { name: 'b', history: { latestBy: ['topic'] } }, /latestBy and no age/],
      ['c', { name: 'c', history: '1h', attributes: { site: { type: 'string', required: true } } }, /requires site/],
      ['d', { name: 'd', history: '1h', attributes: { topic: 'number' } }, /topic is of type number/],
      ['e', { name: 'e/$retained', history: '1h' }, /needs latestBy: \[topic\]/],
      ['f', { name: 'f/$sessions', history: { latestBy: ['id'] } }, /needs latestBy: \[client\]/],
    ]
    for (const [domain, definition, cause] of cases) {
      await peer.domain(defineSchema(definition))
      const { code, message } = await failureOf(serveMqtt(net, peer, { domain }))
      expect(code).to.equal('ERR_USAGE')
      expect(message).to.include(`the schema of ${definition.name} does not suit`).and.match(cause)
    }
    expect((await peer.domain('f')).schema).to.equal(undefined)
  })

  it('keeps a client that comes before it is open, and rations its warnings', async () => {
    const warnings = []
    const gateway = await MqttGateway.listen({ address: '0', domain: 'mqtt', warn: (each) => warnings.push(each) })
    net.afterStop(() => gateway.close())
    const early = Client.connect(gateway.url)
    await gateway.open(await net.full(), new AbortController().signal)
    const client = await early
    expect(client.connack.returnCode).to.equal(0)
    await client.subscribe(Object.fromEntries(range(150).map((n) => [`${n}#`, 0])))
    expect(warnings).to.have.length(101)
    expect(warnings.at(-1)).to.include('left out')
  })

  it('works in an owned domain', async () => {
    const peer = await net.full()
    const client = await Client.connect((await serveMqtt(net, peer, { domain: `home@${peer.id}` })).url)
    await client.publish('a', '1', { retain: true })
    expect((await (await peer.domain(`home/$retained@${peer.id}`)).info()).events).to.equal(1)
  })

  it('tells a client of MQTT 5 or 3.1 to fall back', async () => {
    const { url, warnings } = await start()
    for (const version of [{ protocolVersion: 5 }, { protocolId: 'MQIsdp', protocolVersion: 3 }]) {
      const client = await Client.connect(url, { clientId: 'modern', ...version })
      expect(client.connack.returnCode).to.equal(1)
      await client.closed
    }
    expect(warnings.join()).to.match(/asks for MQTT 5; set it to MQTT 3\.1\.1.*asks for MQTT 3\.1;/)
  })

  it('asks for its password, and takes nothing from a client without it', async () => {
    const { peer, url, warnings } = await start({ password: 'sésame' })
    const will = { topic: 'will', payload: 'x' }
    for (const login of [{}, { username: 'sésame' }, { username: 'a', password: 'sesame' }]) {
      const client = new Client(url)
      client.send({ cmd: 'connect', clientId: 'c', will, ...login }, { cmd: 'publish', topic: 'a', payload: '' })
      expect((await client.next('connack')).returnCode).to.equal(5)
      await client.closed
    }
    await (await Client.connect(url, { username: 'anyone', password: 'sésame' })).publish('a', '')
    expect((await (await peer.domain('mqtt')).info()).events).to.equal(1)
    expect(warnings.join())
      .to.match(/missing.*missing.*wrong/)
      .and.not.include('sesame')
  })

  it('refuses a packet over its limit at the header, and reads one that comes byte by byte', async () => {
    const { url, warnings } = await start()
    const client = await Client.connect(url)
    await client.subscribe('slow')
    for (const byte of generate({ cmd: 'publish', topic: 'slow', payload: 'x'.repeat(200) })) {
      client.send(Buffer.of(byte))
      await new Promise(setImmediate)
    }
    expect(await client.lines(1)).to.eql([`slow ${'x'.repeat(200)}`])
    client.send(Buffer.from('3081804000', 'hex'))
    await client.closed
    expect(warnings.join()).to.include('a packet of 1048577 bytes is over the limit of 1MiB')
    expect((await Client.connect(url, { clientId: 'c'.repeat(1025) })).connack.returnCode).to.equal(2)
  })

  it('serves WebSockets on the same port, but not to pages of other machines', async () => {
    const { url, warnings } = await start()
    const address = `${url.replace('mqtt:', 'ws:')}/mqtt`
    const page = await mqtt.connectAsync(address, {
      reconnectPeriod: 0,
      wsOptions: { origin: 'http://localhost:5173' },
    })
    const device = await Client.connect(url)
    await Promise.all([page.subscribeAsync('down', { qos: 2 }), device.subscribe('up')])
    const payload = Buffer.alloc(300_000, 0xfe)
    const [[, received]] = await Promise.all([once(page, 'message'), device.publish('down', payload, { qos: 2 })])
    expect(received.equals(payload)).to.equal(true)
    await page.publishAsync('up', 'hello', { qos: 1 })
    expect(await device.lines(1)).to.eql(['up hello'])
    await page.endAsync()

    const [refusal] = await once(new WebSocket(address, 'mqtt', { origin: 'https://example.test' }), 'error')
    expect(refusal.message).to.include('403')
    const talker = new WebSocket(address, 'mqtt')
    await once(talker, 'open')
    talker.send('text')
    await once(talker, 'close')
    expect(warnings.join()).to.match(/example\.test.*--mqtt-password.*frame of text/)
    expect((await fetch(url.replace('mqtt:', 'http:'))).status).to.equal(426)
  })
})
