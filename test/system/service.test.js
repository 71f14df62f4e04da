import { expect } from 'chai'
import { execFile, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { makeCertificate } from '../support/certificates.js'
import { ROOT, runCli, startCli, stopAllClis } from '../support/cli.js'
import { Lan } from '../support/namespaces.js'
import { ANY_PORT, useTestnet } from '../support/testnet.js'
import { describeInNamespaces } from './in-namespaces.js'

const EXAMPLES = join(ROOT, 'examples', 'service')
const UNIT = join(EXAMPLES, 'siftcast.service')

describe('the example unit', () => {
  it('passes systemd-analyze verify, with no remark', function () {
    const { error, status, stderr } = spawnSync('systemd-analyze', ['verify', UNIT], { encoding: 'utf8' })
    if (error?.code === 'ENOENT' && !process.env.CI) this.skip()
    expect(status, stderr).to.equal(0)
    // An unknown key or a bad value is only a remark. Those about the machine's own units are not ours.
    expect(stderr).not.to.include('siftcast')
  })
})

describe('a peer with log: json', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('gives a warning its kind, and takes going offline for a warning', async () => {
    const config = join(await net.folder(), 'log.yaml')
    writeFileSync(config, 'log: json\n')
    const peer = await net.full()
    const sub = startCli(['sub', 'd', '--config', config, '--bootstrap', peer.addresses()[0]])
    const logged = async (cli, pattern) => JSON.parse(await cli.waitForLine('stderr', pattern))
    expect(await logged(sub, /subscribed/)).to.include({ level: 'info' })
    await peer.stop()
    expect(await logged(sub, /offline/)).to.include({ level: 'warning' })
    const node = startCli(['node', '--config', config, '--listen', ANY_PORT, '--bootstrap', await net.closedAddress()])
    expect(await logged(node, /nothing listens/)).to.include({ level: 'warning', kind: 'connect' })
  })
})

describeInNamespaces('a peer that serves other machines', () => {
  const net = useTestnet()
  const curlFrom =
    ({ launcher: [command, ...rest] }) =>
    async (...args) =>
      (await promisify(execFile)(command, [...rest, 'curl', '-sS', '--noproxy', '*', ...args])).stdout

  it("runs by the unit's command and the example config, logs JSON, and stops cleanly", async () => {
    const { launcher } = new Lan('192.168.1').machine(21)
    const [, command] = /^ExecStart=.* siftcast (.*)$/m.exec(readFileSync(UNIT, 'utf8'))
    const env = { SIFTCAST_DATA_DIR: await net.folder(), SIFTCAST_NETWORK_KEY: (await net.key('network')).path }
    const node = startCli(command.replace('/etc/siftcast', EXAMPLES).split(' '), { launcher, env })
    await node.waitForLine('stderr', /"message":"ready.*192\.168\.1\.21:4710/)
    expect(await curlFrom({ launcher })('http://127.0.0.1:8080/metrics')).to.match(/^siftcast_disk_used_bytes [1-9]/m)
    expect((await node.stop('SIGTERM')).code).to.equal(0)
    for (const line of node.lines('stderr')) expect(JSON.parse(line)).to.have.keys('time', 'level', 'message')
  })

  it('needs a token there, and serves HTTPS and wss under its certificate', async () => {
    const lan = new Lan('192.168.1')
    const [laptop, server] = [lan.machine(20), lan.machine(21)]
    const folder = await net.folder()
    const tls = makeCertificate(folder, { names: [`IP:${server.address}`, 'DNS:peer.test'] })
    const config = join(folder, 'peer.yaml')
    writeFileSync(
      config,
      'listen: /ip4/0.0.0.0/tcp/4711/wss\nhttp: 0.0.0.0:8443\ntls-cert: peer.crt\ntls-key: peer.key\n',
    )
    const open = await runCli(['node', '--config', config], { launcher: server.launcher })
    expect([open.code, open.stderr]).to.satisfy(([code, text]) => code === 2 && text.includes('add --http-token'))

    const node = startCli(['node', '--config', config, '--http-token', 'secret'], { launcher: server.launcher })
    const [, address] = /--bootstrap (\S+)/.exec(await node.waitForLine('stderr', /^ready/))
    expect(address).to.equal(`/ip4/${server.address}/tcp/4711/tls/ws`)
    const light = { launcher: laptop.launcher, env: tls.env }
    const sub = startCli(['sub', 'd', '--count', '1', '--bootstrap', address, '--log', 'json'], light)
    await sub.waitForLine('stderr', /subscribed/)

    const post = [
      '--cacert',
      tls.cert,
      '--resolve',
      `peer.test:8443:${server.address}`,
      'https://peer.test:8443/domains/d/events',
      '-d',
      '{"n":1}',
    ]
    const curl = async (...args) => JSON.parse(await curlFrom(laptop)(...post, ...args))
    expect((await curl()).error.code).to.equal('ERR_TOKEN')
    expect((await curl('-u', ':secret', '-H', 'Host: other.test')).error.code).to.equal('ERR_HOST')
    expect(await curl('-H', 'Authorization: Bearer secret')).to.eql({ published: 1 })
    expect((await sub.exited).stdout).to.equal('{"n":1}\n')
  })
})
