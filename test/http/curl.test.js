import { expect } from 'chai'
import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT } from '../support/testnet.js'
import { readMessages } from './client.js'

const hasCurl = spawnSync('curl', ['--version']).status === 0
const CURL_FLAGS = ['-q', '-sS', '--noproxy', '*', '-H', 'Authorization: Bearer secret']

describe('siftcast node --http', () => {
  afterEach(stopAllClis)
  ;(hasCurl ? it : it.skip)(`lets curl publish and subscribe${hasCurl ? '' : ' (skipped: install curl)'}`, async () => {
    const flags = ['--listen', ANY_PORT, '--schema', 'examples/quakes.yaml', '--http', '0', '--http-token', 'secret']
    const node = startCli(['node', ...flags])
    await node.waitForLine('stderr', /^ready/)
    const events = `${/http:\/\/\S+/.exec(node.stderr)[0]}/domains/quakes/events`
    const post = async (...args) => (await promisify(execFile)('curl', [...CURL_FLAGS, events, ...args])).stdout

    const reader = spawn('curl', [...CURL_FLAGS, '-NG', events, '--data-urlencode', "filter=mag >= 4.5 AND net = 'us'"])
    const readerExit = once(reader, 'close')
    const stream = readMessages(reader.stdout)
    await stream.of('subscribed')
    expect(await post('-d', '{"id":"a","mag":5,"net":"us"}')).to.equal('{"published":1}\n')
    expect(JSON.parse(await post('-d', '{"mag":5,"net":"us"}')).error.message).to.match(/"id"/)
    const lines = '{"id":"b","mag":2,"net":"us"}\n{"id":"c","mag":6,"net":"ak"}\n{"id":"d","mag":4.5,"net":"us"}\n'
    expect(await post('-H', 'Content-Type: application/x-ndjson', '--data-binary', lines)).to.equal('{"published":3}\n')
    await stream.of('message', 2)

    expect((await node.stop('SIGINT')).code).to.equal(0)
    expect(await readerExit).to.eql([0, null])
    expect((await stream.of('message')).map(({ data }) => data.id)).to.eql(['a', 'd'])
  })
})
