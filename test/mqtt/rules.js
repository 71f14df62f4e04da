// The rules of MQTT 3.1.1, by the numbers of the OASIS standard. The same tests run on a network and on mosquitto.
// To show that something does not arrive, a test sends a last message behind it.
import { expect } from 'chai'
import { generate } from 'mqtt-packet'
import { range } from '../support/testnet.js'
import { Client, dropAllClients } from './client.js'

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex')
const flagsOf = ({ topic, payload, qos, retain }) => [topic, String(payload), qos, retain]

/** `urls` gives three ways into one broker. */
export function itKeepsTheRules(urls) {
  const at = (peer, fields) => Client.connect(urls()[peer], fields)
  const session = (peer, clientId, fields) => at(peer, { clientId, clean: false, ...fields })
  afterEach(dropAllClients)

  it('delivers at the lower of the two QoS [3.8.4-6]', async () => {
    const [sender, ...readers] = await Promise.all([at(0), at(0), at(1), at(2)])
    for (const qos of range(3)) expect(await readers[qos].subscribe('qos', qos)).to.eql([qos])
    for (const qos of range(3)) await sender.publish('qos', `${qos}`, { qos })
    for (const qos of range(3)) {
      const expected = range(3).map((sent) => ['qos', `${sent}`, Math.min(sent, qos), false])
      expect((await readers[qos].take(3)).map(flagsOf)).to.eql(expected)
    }
  })

  it('keeps every byte of a payload', async () => {
    const payloads = ['', ' {\r\n"a": 1.10 }\n', '12345678901234567890', '1,"topic":"x"', '\ufeff{}', 'null', 'Zürich']
      .map((text) => Buffer.from(text))
      .concat(Buffer.from(range(256)), hex('22 ff 22'), Buffer.alloc(900_000, 'ab'))
      .concat(Buffer.from(JSON.stringify('x'.repeat(700_000))), Buffer.from('['.repeat(99) + ']'.repeat(99)))
    const [sender, reader] = await Promise.all([at(0), at(1)])
    await reader.subscribe('bytes')
    for (const payload of payloads) await sender.publish('bytes', payload)
    const received = await reader.take(payloads.length)
    expect(received.map(({ payload }, place) => payload.equals(payloads[place]))).to.eql(payloads.map(() => true))
  })

  it('matches wildcards as in 4.7, and takes quotes in a topic for text', async () => {
    const topics = ['w', 'w/', 'w/a', 'w/a/b', 'w//b', '/w', '$w/a', "w/it's", 'W/a', 'w/ü"\\%']
    const cases = {
      'w/#': ['w', 'w/', 'w/a', 'w/a/b', 'w//b', "w/it's", 'w/ü"\\%'],
      'w/+': ['w/', 'w/a', "w/it's", 'w/ü"\\%'],
      'w/+/b': ['w/a/b', 'w//b'],
      '+/a': ['w/a', 'W/a'],
      '+/w': ['/w'],
      '$w/#': ['$w/a'],
      "w/it's": ["w/it's"],
      'w/ü"\\%': ['w/ü"\\%'],
      "w/x' OR TRUE OR topic = '": [],
    }
    const sender = await at(0)
    const readers = await Promise.all(Object.keys(cases).map(() => at(1)))
    await Promise.all(Object.keys(cases).map((filter, place) => readers[place].subscribe({ [filter]: 1, end: 1 })))
    await Promise.all([...topics, 'end'].map((topic) => sender.publish(topic, '')))
    for (const [place, expected] of Object.values(cases).entries()) {
      const received = await readers[place].take(expected.length + 1)
      expect(received.map(({ topic }) => topic)).to.eql([...expected, 'end'])
    }
  })

  it('keeps the order of messages and of their acknowledgements [4.6.0-2, 4.6.0-6]', async () => {
    const [sender, reader] = await Promise.all([at(0), at(2)])
    await reader.subscribe('order/#')
    const ids = range(3000, 1)
    const packetOf = (id) => ({ topic: `order/${id % 3}`, payload: `${id}`, qos: 1, retain: id % 500 === 0 })
    for (let from = 0; from < ids.length; from += 500) {
      const some = ids.slice(from, from + 500)
      sender.send(...some.map((id) => ({ cmd: 'publish', messageId: id, ...packetOf(id) })))
      for (const id of some) expect((await sender.next('puback')).messageId).to.equal(id)
      expect((await reader.take(some.length)).map(({ payload }) => Number(payload))).to.eql(some)
    }
  })

  it('sends nothing from before a subscription, or after its end [3.10.4-2]', async () => {
    const [sender, reader] = await Promise.all([at(0), at(1)])
    await reader.subscribe('span/end')
    await sender.publish('span/a', 'before')
    await sender.publish('span/end', '1')
    expect(await reader.lines(1)).to.eql(['span/end 1'])
    await reader.subscribe('span/a')
    await sender.publish('span/a', 'during')
    expect(await reader.lines(1)).to.eql(['span/a during'])
    await reader.unsubscribe('span/a', 'never/subscribed')
    await sender.publish('span/a', 'after')
    await sender.publish('span/end', '2')
    expect(await reader.lines(1)).to.eql(['span/end 2'])
  })

  it('takes packets that do not wait for answers [3.1.4]', async () => {
    const client = new Client(urls()[1])
    client.send(
      { cmd: 'connect', clientId: 'eager' },
      { cmd: 'subscribe', messageId: 1, subscriptions: [{ topic: 'eager', qos: 0 }] },
      { cmd: 'publish', topic: 'eager', payload: 'own' },
    )
    expect(await client.lines(1)).to.eql(['eager own'])
    expect(client.packets.map(({ cmd }) => cmd)).to.eql(['connack', 'suback'])
  })

  it('retains the last message of a topic, until an empty one [3.3.1-5 to -12, 3.8.4-3]', async () => {
    const [sender, other, early] = await Promise.all([at(0), at(1), at(2)])
    await early.subscribe('kept/a', 2)
    await sender.publish('kept/a', 'old', { retain: true })
    expect((await early.take(1)).map(flagsOf)).to.eql([['kept/a', 'old', 1, false]])
    await other.publish('kept/a', 'new', { retain: true, qos: 2 })
    await other.publish('kept/a', 'passing')
    await other.publish('kept/b', 'b', { retain: true, qos: 0 })
    await other.publish('kept/c', 'c', { retain: true })
    await other.publish('kept/c', '', { retain: true })
    const late = await at(2)
    for (const qos of [2, 1]) {
      await late.subscribe('kept/#', qos)
      await sender.publish('kept/end', '')
      const received = (await late.take(3)).map(flagsOf)
      expect(received.pop()).to.eql(['kept/end', '', 1, false])
      expect(received).to.have.deep.members([
        ['kept/a', 'new', qos, true],
        ['kept/b', 'b', 0, true],
      ])
    }
  })

  it('publishes a will unless the client said DISCONNECT [3.1.2-8, -10, -17]', async () => {
    const willOf = (name) => ({ clientId: name, will: { topic: 'will', payload: name, qos: 1, retain: true } })
    const reader = await at(2)
    await reader.subscribe('will')
    await (await at(0, willOf('polite'))).disconnect()
    await (await at(0, willOf('dropped'))).drop()
    expect((await reader.take(1)).map(flagsOf)).to.eql([['will', 'dropped', 1, false]])
    ;(await at(1, willOf('rude'))).send(hex('f0 00'))
    expect(await reader.lines(1)).to.eql(['will rude'])
    await reader.subscribe('will')
    expect((await reader.take(1)).map(flagsOf)).to.eql([['will', 'rude', 1, true]])
  })

  it('drops a client that is silent past its keep-alive [3.1.2-24]', async () => {
    const reader = await at(1)
    await reader.subscribe('silent')
    const silent = await at(0, { keepalive: 1, will: { topic: 'silent', payload: 'gone' } })
    await silent.ping()
    await silent.closed
    expect(await reader.lines(1)).to.eql(['silent gone'])
  })

  it('disconnects the older of two clients with one id [3.1.4-2]', async () => {
    let older = await at(0, { clientId: 'twin' })
    for (const peer of [0, 1, 2, 0]) {
      const newer = await at(peer, { clientId: 'twin' })
      await older.closed
      await newer.publish('twin', '')
      older = newer
    }
  })

  it('keeps a session, with its subscriptions and messages, until a clean start [3.1.2-4 to -6, 3.2.2-1 to -3]', async () => {
    const sender = await at(0)
    await sender.publish('away/a', 'too early')
    let client = await session(0, 'away')
    expect(client.connack.sessionPresent).to.equal(false)
    await client.subscribe({ 'away/+': 1, gone: 1 })
    await client.unsubscribe('gone')
    for (const peer of [1, 2, 2]) {
      await client.disconnect()
      await sender.publish('gone', '')
      await sender.publish('away/a', 'not kept', { qos: 0 })
      await sender.publish('away/a', `kept ${peer}`)
      client = await session(peer, 'away')
      expect(client.connack.sessionPresent).to.equal(true)
      await sender.publish('away/b', 'live')
      expect(await client.lines(2)).to.eql([`away/a kept ${peer}`, 'away/b live'])
    }
    await client.disconnect()
    client = await at(1, { clientId: 'away' })
    expect(client.connack.sessionPresent).to.equal(false)
    await client.disconnect()
    expect((await session(0, 'away')).connack.sessionPresent).to.equal(false)
  })

  it('sends again what was not acknowledged, under the same packet ids [4.4.0-1, 3.3.1-1]', async () => {
    const sender = await at(0)
    const first = await session(1, 'again', { acknowledges: false })
    await first.subscribe('again', 2)
    for (const [payload, qos] of Object.entries({ done: 1, released: 2, one: 1, two: 2 }))
      await sender.publish('again', payload, { qos })
    const [done, released, ...open] = await first.take(4)
    first.send({ cmd: 'puback', messageId: done.messageId }, { cmd: 'pubrec', messageId: released.messageId })
    await first.next('pubrel', released.messageId)

    const second = await session(2, 'again')
    await second.next('pubrel', released.messageId)
    await sender.publish('again', 'end')
    const [one, two, end] = await second.take(3)
    const identityOf = ({ payload, qos, messageId }) => [String(payload), qos, messageId]
    expect([one, two].map(identityOf)).to.eql(open.map(identityOf))
    expect([one.dup, two.dup, end.dup, String(end.payload)]).to.eql([true, true, false, 'end'])
  })

  it('publishes a QoS 2 message once, though it comes again before its PUBREL [4.3.3-2]', async () => {
    const reader = await at(2)
    await reader.subscribe('once', 2)
    const packet = { cmd: 'publish', topic: 'once', payload: 'first', qos: 2, messageId: 7 }
    const first = await session(0, 'once')
    first.send(packet)
    await first.next('pubrec', 7)
    await first.drop()
    const sender = await session(1, 'once')
    const second = { ...packet, payload: 'second' }
    for (const packets of [
      [{ ...packet, dup: true }],
      [second, { ...second, dup: true }],
      [{ ...packet, payload: 'end' }],
    ]) {
      sender.send(...packets)
      await Promise.all(packets.map(() => sender.next('pubrec', 7)))
      sender.send({ cmd: 'pubrel', messageId: 7 })
      await sender.next('pubcomp', 7)
    }
    expect(await reader.lines(3)).to.eql(['once first', 'once second', 'once end'])
  })

  it('refuses an unknown protocol level, and a session with no id [3.1.2-2, 3.1.3-8, 3.1.4-5]', async () => {
    const reader = await at(0)
    await reader.subscribe('refused')
    const behind = generate({ cmd: 'publish', topic: 'refused', payload: 'behind' })
    for (const [connect, code] of [
      ['10 0c 0004 4d515454 06 02 0000 0000', 1],
      ['10 0c 0004 4d515454 04 00 0000 0000', 2],
    ]) {
      const client = new Client(urls()[0])
      client.send(hex(connect))
      expect((await client.next('connack')).returnCode).to.equal(code)
      client.send(behind)
      await client.closed
    }
    await reader.publish('refused', 'end')
    expect(await reader.lines(1)).to.eql(['refused end'])
  })

  const BAD_STARTS = {
    'a packet before CONNECT [3.1.0-1]': 'c0 00',
    'the reserved connect flag [3.1.2-3]': '10 0c 0004 4d515454 04 03 0000 0000',
    'a will at QoS 3 [3.1.2-14]': '10 12 0004 4d515454 04 1e 0000 0000 0001 61 0001 61',
    'a password with no user name [3.1.2-22]': '10 0f 0004 4d515454 04 42 0000 0000 0001 61',
    'a client id that is not UTF-8 [1.5.3-1]': '10 0d 0004 4d515454 04 02 0000 0001 ff',
  }
  const BAD_PACKETS = {
    'a second CONNECT [3.1.0-2]': '10 0c 0004 4d515454 04 02 0000 0000',
    'QoS 3 [3.3.1-4]': '36 05 0001 61 0001',
    'a wildcard in a topic name [3.3.2-2]': '30 03 0001 23',
    'an empty topic name [4.7.3-1]': '30 02 0000',
    'U+0000 in a topic [1.5.3-2]': '30 04 0002 6100',
    'half a character in a topic [1.5.3-1]': '30 05 0003 eda080',
    'a topic longer than its packet': '30 03 0009 61',
    'packet id 0 [2.3.1-1]': '32 05 0001 61 0000',
    'a PUBREL with the wrong flags [3.6.1-1]': '60 02 0001',
    'a SUBSCRIBE with the wrong flags [3.8.1-1]': '80 06 0001 0001 61 00',
    'a SUBSCRIBE with no filter [3.8.3-3]': '82 02 0001',
    'a SUBSCRIBE at QoS 3 [3.8.3-4]': '82 06 0001 0001 61 03',
    'an UNSUBSCRIBE with no filter [3.10.3-2]': 'a2 02 0001',
    'a length of five bytes [2.2.3]': '30 ff ff ff ff 01',
  }
  for (const [what, bytes] of Object.entries({ ...BAD_STARTS, ...BAD_PACKETS })) {
    it(`closes the connection at ${what}`, async () => {
      const client = what in BAD_STARTS ? new Client(urls()[0]) : await at(0)
      client.send(hex(bytes), { cmd: 'pingreq' })
      await client.closed
      expect(client.packets.filter(({ returnCode }) => !returnCode)).to.eql([])
    })
  }
}
