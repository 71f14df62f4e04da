import { expect } from 'chai'
import { runCli, stopAllClis } from '../support/cli.js'
import { useTestnet } from '../support/testnet.js'
import { fetchAll } from './commands.js'

describe('history: pub --meta', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  async function openDomains(options) {
    const peer = await net.full()
    const open = (name) => peer.domain({ name, history: { age: '1h' } }, options)
    return { from: await open('from'), to: await open('to'), env: { SIFTCAST_BOOTSTRAP: peer.addresses()[0] } }
  }

  const contentsOf = async (domain) => (await fetchAll(domain)).map(({ json, payload }) => [json, payload])

  it('copies what fetch --meta wrote, with its text and payloads exact', async () => {
    const { from, to, env } = await openDomains()
    const events = [
      ['{"type":"FeatureCollection","features":[]}', undefined],
      ['{"id":1234567890123456789, "2":1.50,"1":1e400}', Uint8Array.from([0, 255, 10])],
      ['{"data":{"payload":"}\\",\\u00e9é"},"payload":7}', new Uint8Array(0)],
    ]
    for (const [json, payload] of events) await from.publish(json, { payload })

    const { stdout } = await runCli(['fetch', 'from', '--meta'], { env })
    const { code, stderr } = await runCli(['pub', 'to', '--meta'], { env, input: stdout })
    expect(code, stderr).to.equal(0)
    expect(await contentsOf(to)).to.eql(events)
  })

  it('reports each bad line, also one that encryption makes too large, and sends the others', async () => {
    const { path } = await net.key('payload')
    const { to, env } = await openDomains({ payloadKey: path })
    const largest = Buffer.alloc(1024 * 1024 - '{}'.length).toString('base64')
    const input = `{"n":1}
      {"data":{},"payload":"not base64"}
      {"data":{"n":
      {"data":{},"payload":"${largest}"}
      {"data":{"n":5},"payload":"AQ=="}\n`

    const { code, stderr } = await runCli(['pub', 'to', '--meta', '--payload-key', path], { env, input })
    expect(stderr).to.match(
      /line 1: .*no object named "data".*\n.*line 2: .*base64.*\n.*line 3: .*not valid JSON.*\n.*line 4: .*size limit/,
    )
    expect(code).to.equal(1)
    expect(await contentsOf(to)).to.eql([['{"n":5}', Uint8Array.from([1])]])
  })

  it('refuses CSV, an event as an argument, and --payload', async () => {
    const { env } = await openDomains()
    for (const [args, cause] of [
      [[], '--output ndjson'],
      [['n=1'], 'reads a --file or stdin'],
      [['--payload', 'package.json'], 'leave out --payload'],
    ]) {
      const { code, stderr } = await runCli(['pub', 'to', '--meta', ...args], { env, input: 'id,data.n\na,1\n' })
      expect(stderr).to.include(cause)
      expect(code).to.equal(2)
    }
  })
})
