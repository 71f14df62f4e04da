import '@ungap/with-resolvers'
import { randomBytes } from 'node:crypto'
import { preSharedKey } from '@libp2p/pnet'
import { byteStream, multiaddrConnectionPair } from '@libp2p/utils'
import { expect } from 'chai'
import { collect, range, useTestnet } from '../../../../test/support/testnet.js'
import { encodeKey } from '../../dist/base/key-format.js'
import { networkKeyProtector } from '../../dist/network/network-key.js'
import { portableKeyStream } from '../../dist/platform/key-stream.js'
import { platform } from '../../dist/platform/node.js'

const SIZES = [1, 63, 64, 65, 3, 1000, 128, 70_001, 5]

describe('a network key', () => {
  const net = useTestnet()
  const secret = randomBytes(32)
  const ours = networkKeyProtector(secret)
  const { keyStream } = platform
  afterEach(() => void (platform.keyStream = keyStream))

  const connectBy = (protectors) =>
    Promise.all(
      multiaddrConnectionPair({ delay: 0 }).map(async (end, at) => byteStream(await protectors[at].protect(end))),
    )

  async function expectToCarry(from, to, size) {
    const bytes = randomBytes(size)
    const [read] = await Promise.all([to.read({ bytes: size }), from.write(bytes)])
    expect(bytes.equals(read.subarray())).to.be.true
  }

  for (const [where, cipher] of Object.entries({ 'Node.js': keyStream, 'a browser': portableKeyStream })) {
    it(`speaks with libp2p's own protector, by the cipher of ${where}`, async () => {
      platform.keyStream = cipher
      const theirs = preSharedKey({ psk: encodeKey('network', secret) })()
      for (const protectors of [
        [ours, theirs],
        [theirs, ours],
      ]) {
        const [one, other] = await connectBy(protectors)
        for (const size of SIZES) await Promise.all([expectToCarry(one, other, size), expectToCarry(other, one, size)])
      }
    })
  }

  it('serves more than 5,100 connections', async () => {
    for (let round = 0; round < 6; round++) {
      await Promise.all(range(500).map(async () => expectToCarry(...(await connectBy([ours, ours])), 1)))
    }
  })

  it('carries large and small events in turn', async () => {
    const networkKey = encodeKey('network', secret)
    const reader = collect(await (await (await net.full({ networkKey })).domain('d')).subscribe())
    const domain = await (await net.light({ networkKey })).domain('d')
    let published = 0
    const publish = (count, bytes) =>
      Promise.all(range(count).map(() => domain.publish({ n: published++ }, { payload: new Uint8Array(bytes) })))
    for (let round = 0; round < 3; round++) {
      await publish(10, 900_000)
      for (let count = 0; count < 100; count++) await publish(15, 10)
    }
    expect(await reader.numbers(published)).to.eql(range(published))
  })
})
