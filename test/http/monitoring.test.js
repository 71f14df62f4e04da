import { expect } from 'chai'
import { spawnSync } from 'node:child_process'
import { statfsSync } from 'node:fs'
import { defineSchema } from '../../index.js'
import { statusReport } from '../../packages/node/dist/cli/network/status-report.js'
import { registerMetrics } from '../../packages/node/dist/peer/metrics.js'
import { withRelays } from '../support/relay-status.js'
import { collect, range, until, useTestnet } from '../support/testnet.js'
import { ask, serve } from './client.js'

const NAME = '[a-zA-Z_:][a-zA-Z0-9_:]*'
const LABEL = '[a-zA-Z_][a-zA-Z0-9_]*="(?:[^"\\\\]|\\\\[\\\\"n])*"'
const FAMILY = new RegExp(`^# HELP (${NAME}) \\S.*\\n# TYPE \\1 (counter|gauge)\\n([^]+)$`)
const SAMPLE = new RegExp(`^((${NAME})(?:\\{${LABEL}(?:,${LABEL})*\\})?) (\\d+(?:\\.\\d+)?(?:e[+-]\\d+)?)$`)

/** Reads Prometheus's text format strictly, and gives the value of each series. */
function parseMetrics(text) {
  expect(text.endsWith('\n')).to.be.true
  const values = {}
  for (const family of text.trimEnd().split('\n\n')) {
    const [, name, type, samples] = FAMILY.exec(family) ?? expect.fail(`not a metric family: ${family}`)
    expect(name).to.match(/^siftcast_[a-z_]+$/)
    expect(name.endsWith('_total'), name).to.equal(type === 'counter')
    for (const line of samples.split('\n')) {
      const [, series, sampleName, value] = SAMPLE.exec(line) ?? expect.fail(`not a sample: ${line}`)
      expect(sampleName).to.equal(name)
      expect(values).not.to.have.property(series)
      values[series] = Number(value)
    }
  }
  return values
}

describe('monitoring over HTTP', () => {
  const net = useTestnet()

  it('gives Prometheus the true counts', async () => {
    const full = await net.full()
    const url = await serve(net, full)
    const domain = await full.domain('d')
    const here = collect(await domain.subscribe('n < 3'))
    const there = collect(await (await (await net.light()).domain('d')).subscribe('n < 5'))
    await Promise.all(range(10).map((n) => domain.publish({ n })))
    await Promise.all([here.numbers(3), there.numbers(5)])

    const { headers, body } = await ask(`${url}/metrics`)
    expect(headers['content-type']).to.match(/^text\/plain; version=0\.0\.4/)
    expect(parseMetrics(body)).to.include({
      siftcast_online: 1,
      siftcast_full: 1,
      siftcast_events_published_total: 10,
      siftcast_events_delivered_total: 3,
      'siftcast_events_sent_total{route="tree"}': 5,
      'siftcast_links{kind="light"}': 1,
      'siftcast_links{kind="full"}': 0,
      siftcast_relayed_links: 0,
      siftcast_subscriptions: 1,
      siftcast_gaps_total: 0,
      siftcast_recovery_window_seconds: 60,
      siftcast_capacity_copies_per_second: 100_000,
    })
    // Where Prometheus is installed, it gets a say too.
    const lint = spawnSync('promtool', ['check', 'metrics'], { input: body, encoding: 'utf8' })
    if (lint.error?.code !== 'ENOENT') expect(lint.status, lint.stderr).to.equal(0)
  })

  it('shows the load against the capacity that was set', async () => {
    const full = await net.full({ limits: { maxCopiesPerSecond: 500 } })
    const url = await serve(net, full)
    const metrics = async () => parseMetrics((await ask(`${url}/metrics`)).body)
    expect(await metrics()).to.include({ siftcast_load_copies_per_second: 0, siftcast_capacity_copies_per_second: 500 })
    const domain = await (await net.light()).domain('d')
    await Promise.all(range(400).map((n) => domain.publish({ n })))
    await until(async () => (await metrics()).siftcast_load_copies_per_second > 0)
    expect((await metrics()).siftcast_load_copies_per_second).to.be.at.most(100)
  })

  it('counts the cells that lack a holder as info does, and measures the data directory', async () => {
    const dataDir = await net.folder()
    const peer = await net.full({ dataDir })
    const url = await serve(net, peer, { dataDir })
    const metrics = async () => parseMetrics((await ask(`${url}/metrics`)).body)
    const empty = await metrics()
    const domain = await peer.domain(defineSchema({ name: 'd', history: { age: '1h', latestBy: ['id'] } }))
    await domain.publish({ id: 1, text: 'x'.repeat(500_000) })
    const alone = await metrics()
    expect([empty, alone].map((each) => each.siftcast_cells_lacking_holders)).to.eql([0, 2])
    expect((await domain.info()).lacking).to.have.length(2)
    // The event is in its home cell and in its key cell.
    expect(alone.siftcast_disk_used_bytes - empty.siftcast_disk_used_bytes).to.be.within(1_000_000, 1_200_000)
    const { blocks, bsize } = statfsSync(dataDir)
    expect(alone.siftcast_disk_free_bytes).to.be.within(1, blocks * bsize)

    const other = await serve(net, await net.full())
    const both = async () => [await metrics(), parseMetrics((await ask(`${other}/metrics`)).body)]
    await until(async () =>
      (await both()).every((each) => each.siftcast_cells_lacking_holders === 0 && each.siftcast_log_bytes > 1_000_000),
    )
    expect((await both())[1]).not.to.have.property('siftcast_disk_used_bytes')
  })

  it('is healthy only while the peer has joined and is in reach of its network', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    cut()
    const url = await serve(net, await net.launch({ bootstrap: full.addresses() }))
    const health = async () => {
      const { status, body } = await ask(`${url}/healthz`)
      return `${status} ${body.status}`
    }
    expect(await health()).to.equal('503 joining')
    expect((await ask(`${url}/domains/d/events`, { body: '{}' })).body.error.code).to.equal('ERR_NO_NETWORK')
    heal()
    await until(async () => (await health()) === '200 ok')
    cut()
    await until(async () => (await health()) === '503 offline')
  })
})

describe('relayed links, relayed bytes and unreachable peers', () => {
  const net = useTestnet()
  let peer
  beforeEach(async () => (peer = withRelays(await net.full())))

  it('are counted for Prometheus', async () => {
    expect(parseMetrics((await ask(`${await serve(net, peer)}/metrics`)).body)).to.include({
      siftcast_relayed_links: 1,
      siftcast_relayed_bytes_total: 2_500_000,
      siftcast_unreachable_peers: 1,
    })
  })

  it("are counted for libp2p's metrics", () => {
    const groups = {}
    const register = (name, { calculate }) => (groups[name] = calculate())
    registerMetrics({ registerCounterGroup: register, registerMetricGroup: register }, peer.status)
    expect(groups.siftcast_state).to.include({ links: 2, relayedLinks: 1, unreachablePeers: 1 })
    expect(groups.siftcast_activity_total).to.include({ bytesRelayed: 2_500_000 })
  })

  it('are listed with an address that is not loopback, if they have one', () => {
    const status = peer.status()
    const reportOf = (...addresses) => statusReport({ ...status, links: [{ ...status.links[0], addresses }] })
    const local = ['/ip4/127.0.0.1/tcp/1', '/ip6/::1/tcp/1']
    expect(reportOf(...local, '/ip4/192.0.2.7/tcp/1')).to.match(/^….* \/ip4\/192\.0\.2\.7\/tcp\/1$/m)
    expect(reportOf(...local)).to.match(/^….* \/ip4\/127\.0\.0\.1\/tcp\/1$/m)
  })

  it('are listed by `siftcast status`', () => {
    expect(statusReport(peer.status()))
      .to.match(/^…behind +neighbour +0 +through …middle *$/m)
      .and.match(/^…middle +neighbour +0 +direct *$/m)
      .and.match(/^UNREACHABLE PEER\npeer-astray$/m)
      .and.match(/^bytes relayed +2,500,000$/m)
  })
})
