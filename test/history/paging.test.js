import { expect } from 'chai'
import { defineSchema } from 'siftcast'
import { runCli } from '../support/cli.js'
import { failureOf, range, until, useTestnet, watch } from '../support/testnet.js'
import { fetchAll, numbersIn } from './commands.js'

const schema = defineSchema({ name: 'chat', version: 3, attributes: { n: 'integer' }, history: { age: '1h' } })
const numbersOf = (events) => events.map(({ data }) => data.n)

describe('paging through history on real peers', () => {
  const net = useTestnet()

  /** Two peers take turns to publish 30 events at once, each turn in a later millisecond. */
  async function chat() {
    const peers = await net.grow(2)
    const domains = await Promise.all(peers.map((peer) => peer.domain(schema)))
    for (const turn of range(4)) {
      await Promise.all(range(30, 30 * turn).map((n) => domains[turn % 2].publish({ n })))
      const doneMs = Date.now()
      await until(() => Date.now() > doneMs + 2)
    }
    return { domains, bootstrap: ['--bootstrap', peers[0].addresses()[0]] }
  }

  it('merges publishers by time, and takes the cursors of another peer', async () => {
    const [one, other] = (await chat()).domains
    const page = await fetchAll(one, '', { last: 50 })
    await one.publish({ n: 120 })

    expect(numbersOf(page)).to.eql(range(50, 70))
    expect(page[0].schemaVersion).to.equal(3)
    expect(numbersOf(await fetchAll(other, '', { last: 50, before: page[0].cursor }))).to.eql(range(50, 20))
    expect(numbersOf(await fetchAll(other, 'n < 40', { last: 2 }))).to.eql([38, 39])
    const window = { after: page[0].cursor, until: new Date(page[20].time) }
    expect(numbersOf(await fetchAll(other, '', window))).to.eql(range(19, 71))
    expect(numbersOf(await fetchAll(other))).to.eql(range(121))
  })

  it('names what is wrong with a cursor or a combination', async () => {
    const peer = await net.full()
    const { warnings } = watch(peer)
    const [domain, other] = [
      await peer.domain(schema),
      await peer.domain(defineSchema({ name: 'other', history: { age: '1h' } })),
    ]
    await Promise.all([domain.publish({ n: 1 }), other.publish({ n: 1 })])
    const [[{ cursor, id }], [foreign]] = [await fetchAll(domain), await fetchAll(other)]

    for (const [options, message] of [
      ...['', id, cursor.slice(0, -1), cursor.replace('0', '1'), foreign.cursor, 7, null].map((after) => [
        { after },
        'after is not a cursor of chat',
      ]),
      [{ before: ` ${cursor}` }, 'before is not a cursor of chat'],
      ...[0, -1, 1.5, '5', Infinity].map((last) => [{ last }, 'last must be a whole number above 0']),
      [{ until: 'all' }, 'until takes an age such as 10m or a date-time'],
      ...[new Date(NaN), null, false].map((until) => [{ until }, 'until is not a valid time']),
      [{ last: 1, latest: true }, 'last and latest cannot be combined'],
    ]) {
      const failure = await failureOf(fetchAll(domain, '', options))
      expect(failure.code).to.equal('ERR_USAGE')
      expect(failure.message).to.include(message)
    }
    await domain.subscribe('', { last: 5 })
    await fetchAll(domain, '', { limit: 5 })
    expect(warnings.map(({ message }) => message)).to.eql([
      'subscribe() ignores the option "last"; it belongs to fetch()',
      'fetch() ignores the option "limit"; use last, or leave the loop',
    ])
  })

  it('pages from the command line', async () => {
    const { bootstrap } = await chat()
    const fetch = (...args) => runCli(['fetch', 'chat', ...args, ...bootstrap])
    const [withCursor, withMeta] = await Promise.all([
      fetch('--last', '31', '--cursor'),
      fetch('--last', '31', '--meta'),
    ])
    const [first, second] = withCursor.stdout.split('\n', 2).map((line) => JSON.parse(line))
    const [before, between, bad] = await Promise.all([
      fetch('--last', '2', '--before', first.cursor),
      fetch('--after', first.cursor, '--until', new Date(second.time).toISOString()),
      runCli(['fetch', 'chat', '--after', first.id, '--bootstrap', await net.closedAddress()]),
    ])

    expect(withCursor.stdout.replaceAll(/,"cursor":"[\w.]+"/g, '')).to.equal(withMeta.stdout)
    expect([first.data.n, numbersIn(before.stdout)]).to.eql([89, [87, 88]])
    expect(between).to.include({ code: 0, stdout: '' })
    expect(bad.code).to.equal(2)
    expect(bad.stderr).to.include('after is not a cursor of chat')
  })
})
