import { expect } from 'chai'
import { spawnSync } from 'node:child_process'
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
      siftcast_subscriptions: 1,
      siftcast_gaps_total: 0,
      siftcast_recovery_window_seconds: 60,
    })
    // Where Prometheus is installed, it gets a say too.
    const lint = spawnSync('promtool', ['check', 'metrics'], { input: body, encoding: 'utf8' })
    if (lint.error?.code !== 'ENOENT') expect(lint.status, lint.stderr).to.equal(0)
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
