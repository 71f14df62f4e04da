import { expect } from 'chai'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { startSub } from '../cli/network/processes.js'
import { ask, openStream, urlOf } from '../http/client.js'
import { makeCertificate } from '../support/certificates.js'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT, failureOf, useTestnet } from '../support/testnet.js'

describe('--tls-cert and --tls-key', () => {
  const net = useTestnet()
  let folder, tls

  beforeEach(async () => {
    folder = await net.folder()
    tls = makeCertificate(folder, { names: ['IP:127.0.0.1', 'DNS:peer.test'] })
  })
  afterEach(stopAllClis)

  it('serve HTTPS under the names in the certificate, and no plain HTTP', async () => {
    const node = startCli(['node', '--listen', ANY_PORT, '--http', '0', ...tls.flags])
    const url = await urlOf(node)
    await node.waitForLine('stderr', /^ready/)
    expect(url).to.match(/^https:\/\/127\.0\.0\.1:/)
    const { ca } = tls
    const stream = await openStream(`${url}/domains/d/events`, { ca })
    const named = { ca, headers: { host: 'peer.test', origin: 'https://peer.test' }, body: '{"n":1}' }
    expect((await ask(`${url}/domains/d/events`, named)).body).to.eql({ published: 1 })
    expect((await stream.of('message'))[0].data).to.eql({ n: 1 })

    const other = await ask(`${url}/healthz`, { ca, servername: 'peer.test', headers: { host: 'other.test' } })
    expect(other.body.error.code).to.equal('ERR_HOST')
    expect((await failureOf(ask(`${url.replace('https', 'http')}/healthz`))).code).to.equal('ECONNRESET')

    const silent = connect(new URL(url).port, '127.0.0.1').on('error', () => undefined)
    await once(silent, 'connect')
    expect((await node.stop('SIGTERM')).code, 'a client that never shakes hands holds up no stop').to.equal(0)
  })

  it('serve wss, with a network key too, and a peer that does not trust the certificate says so', async () => {
    const key = ['--network-key', (await net.key('network')).path]
    const node = startCli(['node', '--listen', '/ip4/127.0.0.1/tcp/0/wss', ...tls.flags, ...key])
    const address = await node.waitForLine('stdout', /\/tls\/ws/)
    const through = ['--bootstrap', address, ...key]
    const sub = await startSub(['d', '--count', '1', ...through], { env: tls.env })
    expect((await runCli(['pub', 'd', 'n=1', ...through], { env: tls.env })).code).to.equal(0)
    expect((await sub.exited).stdout).to.equal('{"n":1}\n')

    const { code, stderr } = await runCli(['pub', 'd', 'n=2', ...through, '--connect-timeout', '2s'])
    expect(code).to.equal(3)
    expect(stderr).to.match(/the certificate of \S+ is .*not trusted; NODE_EXTRA_CA_CERTS/)
  })

  it('take one file that holds both, with Windows line ends', async () => {
    const both = join(folder, 'both.pem')
    writeFileSync(both, `\ufeff${readFileSync(tls.key, 'utf8')}${tls.ca}`.replaceAll('\n', '\r\n'))
    const node = startCli(['node', '--listen', ANY_PORT, '--http', '0', '--tls-cert', both, '--tls-key', both])
    expect((await ask(`${await urlOf(node)}/metrics`, { ca: tls.ca })).status).to.equal(200)
  })

  it('warn of a certificate that has expired, and serve all the same', async () => {
    const expired = join(folder, 'expired.crt')
    execFileSync('openssl', ['x509', '-in', tls.cert, '-signkey', tls.key, '-days', '0', '-out', expired], {
      stdio: 'pipe',
    })
    const node = startCli(['node', '--listen', ANY_PORT, '--tls-cert', expired, '--tls-key', tls.key])
    await node.waitForLine('stderr', /^ready/)
    expect(node.stderr).to.match(/^warning: the certificate .*expired\.crt expired at 2/)
  })

  it('name what is wrong with their files, and exit 2', async () => {
    const { cert, key } = tls
    const [locked, der] = [join(folder, 'locked.key'), join(folder, 'peer.der')]
    execFileSync('openssl', ['pkey', '-in', key, '-aes128', '-passout', 'pass:word', '-out', locked])
    execFileSync('openssl', ['x509', '-in', cert, '-outform', 'der', '-out', der])
    const mistakes = [
      [['--tls-cert', cert], /add --tls-key/],
      [['--tls-key', key], /add --tls-cert/],
      [['--tls-cert', key, '--tls-key', cert], /holds a private key, which belongs to --tls-key/],
      [['--tls-cert', cert, '--tls-key', cert], /holds a certificate, which belongs to --tls-cert/],
      [['--tls-cert', cert, '--tls-key', makeCertificate(folder, { file: 'other' }).key], /does not belong to/],
      [['--tls-cert', cert, '--tls-key', locked], /has a passphrase/],
      [['--tls-cert', der, '--tls-key', key], /peer\.der is not/],
      [['--tls-cert', join(folder, 'absent.crt'), '--tls-key', key], /absent\.crt: there is no such file/],
      [['--listen', '/ip4/127.0.0.1/tcp/0/wss'], /no certificate; .*--tls-cert and --tls-key/],
    ]
    for (const [flags, cause] of mistakes) {
      const { code, stderr } = await runCli(['node', '--listen', ANY_PORT, ...flags])
      expect(stderr).to.match(cause)
      expect(code, stderr).to.equal(2)
    }
  })
})
