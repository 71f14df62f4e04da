import { expect } from 'chai'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { defineSchema, filter } from 'siftcast'
import { runCli, stopAllClis } from '../support/cli.js'
import { collect, failureOf, useTestnet, watch } from '../support/testnet.js'
import { cellAt, joinOf } from './mocks/author.js'
import { MockParent, MockPeer } from './mocks/mock-peer.js'

const ESCAPE = '\x1b]0;owned\x07\x1b[2J'
const INJECTION = "x' OR 'a' = 'a"

describe('text stays text', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('in --arg, whatever its quotes', async () => {
    const input = `{"s":"x"}\n${JSON.stringify({ s: INJECTION })}\n`
    const { stdout } = await runCli(['match', 's = :wanted', '--arg', `wanted=${INJECTION}`], { input })
    expect(stdout).to.equal(`${JSON.stringify({ s: INJECTION })}\n`)
  })

  it('in filters and attribute names that cross a network', async () => {
    await net.full()
    const attributes = JSON.parse('{"__proto__":"string","constructor":"string"}')
    const domain = await (await net.light()).domain(defineSchema({ name: 'odd', attributes, indices: [['__proto__']] }))
    const like = `${'%a'.repeat(300)}%b`
    const reader = collect(await domain.subscribe(filter`__proto__ = ${INJECTION} OR constructor LIKE ${like}`))
    const events = [
      { ['__proto__']: 'x', constructor: 'a'.repeat(5000) },
      { ['__proto__']: INJECTION },
      { constructor: `${'a'.repeat(300)}b` },
    ]
    for (const [n, event] of events.entries()) await domain.publish(JSON.stringify({ ...event, n }))
    expect(await reader.numbers(2)).to.have.members([1, 2])
    expect(reader.events.map(({ data }) => Object.getPrototypeOf(data))).to.eql([Object.prototype, Object.prototype])
  })

  it('in the names of domains and durable subscriptions, which reach no file outside the data directory', async () => {
    const folder = await net.folder()
    const peer = await net.full({ dataDir: join(folder, 'a', 'b', 'c', 'data') })
    const domain = await peer.domain(defineSchema({ name: '../../escaped', history: { age: '1h' } }))
    const reader = collect(await domain.subscribe('', { durable: '../../escaped' }))
    await domain.publish({ n: 0 })
    await reader.numbers(1)
    await peer.stop()
    const paths = await readdir(folder, { recursive: true })
    expect(paths.filter((path) => !path.startsWith(join('a', 'b', 'c', 'data')))).to.have.length(3)
    expect(paths.join()).to.not.include('escaped')
  })

  it("in a warning about another peer's message", async () => {
    const peer = await net.full()
    const { warnings } = watch(peer)
    const mock = await MockPeer.dial(net, peer.addresses()[0])
    mock.send(joinOf(cellAt(ESCAPE, 'home', 0), []))
    expect(await mock.isServed()).to.equal(false)
    expect(warnings[0].message)
      .to.include('[2J')
      .and.not.match(/\p{Cc}/u)
  })

  it('in the reason that another peer gives for a refusal', async () => {
    const parent = await MockParent.listen(net)
    const domain = await (await net.light({ bootstrap: [parent.address] })).domain('refusing')
    parent.onMessage = ({ type, id }) =>
      type === 'request' && parent.send({ type: 'reply', id, answer: { type: 'refused', reason: ESCAPE } })
    expect((await failureOf(domain.publish({}))).message)
      .to.include('[2J')
      .and.not.match(/\p{Cc}/u)
  })
})
