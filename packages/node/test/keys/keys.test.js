import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'chai'
import { generateKey } from '../../dist/index.js'
import { cryptographyOf, identityOf, peerIdOf } from '../../dist/keys/identity.js'
import { createKeyFile } from '../../dist/keys/key-file.js'
import { loadSecret } from '../../dist/keys/key-source.js'
import { PayloadCipher } from '../../dist/keys/payload-cipher.js'
import { platform as browser } from '../../dist/platform/browser.js'
import { platform as node } from '../../dist/platform/node.js'

const failureOf = (promise) =>
  promise.then(
    () => expect.fail('expected a failure'),
    (error) => error,
  )
const secretOf = (byte) => new Uint8Array(32).fill(byte)
const message = Uint8Array.of(1, 2, 3)

describe('generateKey', () => {
  it('gives a key that is still read once PowerShell has saved it as UTF-16', async () => {
    const key = generateKey('network')
    const saved = Buffer.from(`\ufeff${Buffer.from(key).toString().replaceAll('\n', '\r\n')}`, 'utf16le')
    expect(await loadSecret('network', saved)).to.eql(await loadSecret('network', key))
  })

  it('gives a new key that is taken for its own kind alone', async () => {
    for (const kind of ['identity', 'network', 'payload']) {
      const secret = await loadSecret(kind, generateKey(kind))
      expect(secret)
        .to.have.length(32)
        .and.not.eql(await loadSecret(kind, generateKey(kind)))
    }
    expect((await failureOf(loadSecret('network', generateKey('payload')))).code).to.equal('ERR_KEY_FILE')
    expect(() => generateKey('tls')).to.throw('identity, network, payload')
  })
})

describe('key files', () => {
  let folder
  beforeEach(async () => (folder = await mkdtemp(join(tmpdir(), 'siftcast-test-'))))
  afterEach(() => rm(folder, { recursive: true }))

  for (const kind of ['identity', 'network', 'payload']) {
    it(`writes the ${kind} key for its owner alone, and never over a file`, async () => {
      const path = join(folder, 'key')
      const id = await createKeyFile(kind, path)
      const secret = await loadSecret(kind, path)
      expect((await stat(path)).mode & 0o777).to.equal(0o600)
      expect(id).to.equal(kind === 'identity' ? peerIdOf(identityOf(secret)) : undefined)
      expect((await failureOf(createKeyFile(kind, path))).message).to.include('never overwritten')
      expect(await loadSecret(kind, await readFile(path))).to.eql(secret)
    })
  }

  it('reads a key that an editor gave a byte-order mark and CRLF', async () => {
    const file = Buffer.from(`\ufeff/key/swarm/psk/1.0.0/\r\n/base16/\r\n${'07'.repeat(32)}\r\n`)
    expect(await loadSecret('network', file)).to.eql(secretOf(7))
  })

  it('says what is wrong with a key, and never quotes it', async () => {
    const path = (name) => join(folder, name)
    await createKeyFile('payload', path('good'))
    const text = await readFile(path('good'), 'utf8')
    await writeFile(path('short'), text.slice(0, -5))
    await writeFile(path('bare'), text.split('\n')[2])
    const cases = [
      ['identity', path('good'), 'kind "payload"'],
      ['payload', path('short'), 'damaged'],
      ['payload', path('bare'), 'siftcast keygen payload'],
      ['payload', path('absent'), 'no such file'],
      ['payload', folder, 'it is a folder'],
      ['payload', text, 'path or its bytes'],
    ]
    for (const [kind, source, words] of cases) {
      expect((await failureOf(loadSecret(kind, source))).message)
        .to.include(words)
        .and.not.match(/[0-9a-f]{20}/)
    }
  })
})

describe('signatures', () => {
  it('verifies only the signer and the bytes that were signed, and never throws', async () => {
    const [signer, other] = [identityOf(secretOf(1)), identityOf(secretOf(2))]
    const signature = cryptographyOf(signer).sign(message)
    const { verify } = cryptographyOf(other)
    expect(await signer.publicKey.verify(message, signature)).to.equal(true)
    expect(verify(peerIdOf(signer), message, signature)).to.equal(true)
    expect(verify(peerIdOf(signer), message.slice(1), signature)).to.equal(false)
    expect(verify(peerIdOf(signer), message, signature.slice(1))).to.equal(false)
    for (const peer of [peerIdOf(other), '', 'nobody', signer.publicKey.toCID().toString()]) {
      expect(verify(peer, message, signature)).to.equal(false)
    }
  })

  it('works alike in Node.js and in browsers', () => {
    const publicKey = identityOf(secretOf(1)).publicKey.raw
    const [fromNode, fromBrowser] = [node, browser].map(({ signer }) => signer(secretOf(1), publicKey)(message))
    expect([...fromBrowser]).to.eql([...fromNode])
    expect([message, secretOf(0)].map((bytes) => browser.verifier(publicKey)(bytes, fromNode))).to.eql([true, false])
    expect(browser.sha256(message)).to.equal(node.sha256(message))
    expect([node, browser].map(({ utf8Length }) => utf8Length('aé€😀'))).to.eql([10, 10])
  })
})

describe('payload encryption', () => {
  const cipher = new PayloadCipher(secretOf(1), 'quakes')
  const sealed = cipher.seal('me', '{"n":1}', message)

  it('opens what it sealed, and never seals alike twice', () => {
    expect(cipher.open('me', '{"n":1}', sealed)).to.eql(message)
    expect(sealed).to.have.length(message.length + cipher.overheadBytes)
    expect(cipher.seal('me', '{"n":1}', message)).not.to.eql(sealed)
  })

  it('opens nothing that was changed, or moved to another key, domain, publisher or event', () => {
    const opened = [
      new PayloadCipher(secretOf(2), 'quakes').open('me', '{"n":1}', sealed),
      new PayloadCipher(secretOf(1), 'other').open('me', '{"n":1}', sealed),
      cipher.open('you', '{"n":1}', sealed),
      cipher.open('me', '{"n":2}', sealed),
      cipher.open('me', '{"n":1}', sealed.slice(0, 5)),
      ...Array.from(sealed, (byte, at) => cipher.open('me', '{"n":1}', sealed.with(at, byte ^ 1))),
    ]
    expect(opened.filter((each) => each !== undefined)).to.eql([])
  })
})
