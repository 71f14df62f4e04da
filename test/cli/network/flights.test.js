import { expect } from 'chai'
import { loadSchema, schemaOf } from '@siftcast/schema'
import { runCli, stopAllClis } from '../../support/cli.js'
import { expectedRows, flightsWorkload } from '../../support/flights.js'
import { addressOf, ANY_PORT, ndjson, Scratch, startNetwork, startSub } from './processes.js'

const { rows, schema, subscriptions } = flightsWorkload({ seed: 'processes', peers: 1, subscriptions: 200 })
const flights = rows.map((row, n) => ({ n, ...row }))
const KINDS = [/^origin.*delay/, /^origin.*destination/, /^delay BETWEEN/, /^delay >=/, /^destination/]

/** A process for each of the 200 would take minutes, so one asks for all that any of them wants. */
const anyOfAll = {
  filter: subscriptions.map(({ filter }) => `(${filter})`).join(' OR '),
  matches: (row) => subscriptions.some(({ matches }) => matches(row)),
}

async function expectExactly(sub, subscription) {
  const expected = expectedRows(subscription, flights).map((n) => JSON.stringify(flights[n]))
  expect(expected).not.to.be.empty
  await sub.waitUntil(() => sub.lines('stdout').length >= expected.length)
  expect((await sub.stop('SIGINT')).code).to.equal(0)
  expect(sub.lines('stdout').sort(), subscription.filter.slice(0, 80)).to.eql(expected.sort())
}

describe('the flights workload in separate processes', () => {
  let scratch, schemaFile
  before(() => {
    scratch = new Scratch()
    schemaFile = scratch.write('schema.json', JSON.stringify(schema))
  })
  afterEach(stopAllClis)
  after(() => scratch.remove())

  it('gives each sub exactly its events, through three nodes and from two pubs', async () => {
    const nodes = await startNetwork(3)
    const via = (at) => ['--bootstrap', nodes[at % nodes.length].address]
    const wanted = [...KINDS.map((kind) => subscriptions.find(({ filter }) => kind.test(filter))), anyOfAll]
    // Every other one opens the domain by name, and has to follow the schema.
    const subs = await Promise.all(
      wanted.map(({ filter }, at) =>
        startSub(['flights', filter, ...via(at), ...(at % 2 ? [] : ['--schema', schemaFile])]),
      ),
    )
    const file = scratch.write('first-half.json', JSON.stringify(flights.slice(0, 10_000)))
    const [fromFile, fromStdin, status, shown] = await Promise.all([
      runCli(['pub', 'flights', '--file', file, '--schema', schemaFile, ...via(1)]),
      runCli(['pub', 'flights', ...via(2)], { input: ndjson(flights.slice(10_000)) }),
      runCli(['status', 'flights', ...via(0)]),
      runCli(['schema', 'show', 'flights', ...via(1)]),
    ])
    for (const { code, stdout, stderr } of [fromFile, fromStdin]) {
      expect({ code, stdout }, stderr).to.eql({ code: 0, stdout: '' })
      expect(stderr).to.match(/^sent 10,000 events in /m)
    }
    await Promise.all(subs.map((sub, at) => expectExactly(sub, wanted[at])))

    const [ownId, ...otherIds] = nodes.map((node) => node.lines('stdout')[0].split('/p2p/')[1])
    expect(status.stdout)
      .to.include(ownId)
      .and.match(/^home 0 /m)
      .and.match(/^load +[\d,]+ of 100,000 copies a second$/m)
    for (const id of otherIds) expect(status.stdout).to.match(new RegExp(`^…${id.slice(-6)} +neighbour`, 'm'))
    expect(loadSchema(shown.stdout).text).to.equal(schemaOf(schema).text)
    for (const { code } of await Promise.all(nodes.map((node) => node.stop('SIGTERM')))) expect(code).to.equal(0)
  }).timeout(120_000)

  it('needs only a sub that listens and a pub', async () => {
    const filterFile = scratch.write('any.sql', anyOfAll.filter)
    // It ends by itself at its last event, which must not leave the pub without its acknowledgements.
    const count = String(expectedRows(anyOfAll, flights).length)
    const sub = await startSub(['flights', '--filter-file', filterFile, '--listen', ANY_PORT, '--count', count])
    expect(sub.stderr).to.match(/^ready .*\nnote: loopback only/)
    const env = { SIFTCAST_BOOTSTRAP: await addressOf(sub), SIFTCAST_SCHEMA: schemaFile, SIFTCAST_LISTEN: '' }
    expect(await runCli(['pub', 'flights'], { env, input: ndjson(flights) })).to.include({ code: 0 })
    await sub.exited
    await expectExactly(sub, anyOfAll)
  })
})
