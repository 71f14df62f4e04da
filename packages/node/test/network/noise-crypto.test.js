import { pureJsCrypto } from '@chainsafe/libp2p-noise'
import { expect } from 'chai'
import { Uint8ArrayList } from 'uint8arraylist'
import { platform } from '../../dist/platform/node.js'

describe("Noise's cipher on libsodium", () => {
  const bytesOf = (length) => Uint8Array.from({ length }, (_, at) => (7 * at) % 251)
  const inPieces = (bytes) => new Uint8ArrayList(bytes.slice(0, 5), bytes.slice(5))
  const hex = (bytes) => Buffer.from(bytes.subarray()).toString('hex')
  const secrets = [bytesOf(12), bytesOf(3), bytesOf(32)]
  let crypto

  before(async function () {
    crypto = await platform.noiseCrypto()
    if (crypto === undefined) this.skip()
  })

  for (const length of [0, 1, 300, 8192, 8193]) {
    const text = bytesOf(length)
    const sealed = pureJsCrypto.chaCha20Poly1305Encrypt(text, ...secrets)

    it(`agrees with another implementation on ${length} bytes, whole, in pieces and in place`, () => {
      for (const shape of [(bytes) => bytes, inPieces]) {
        expect(hex(crypto.chaCha20Poly1305Encrypt(shape(text), ...secrets))).to.equal(hex(sealed))
        expect(hex(crypto.chaCha20Poly1305Decrypt(shape(sealed), ...secrets))).to.equal(hex(text))
      }
      const copy = sealed.slice()
      expect(hex(crypto.chaCha20Poly1305Decrypt(copy, ...secrets, copy.subarray(0, length)))).to.equal(hex(text))
    })

    it(`refuses ${length} bytes that were changed or cut short`, () => {
      for (const damaged of [sealed.with(0, sealed[0] ^ 1), sealed.subarray(0, -1)]) {
        expect(() => crypto.chaCha20Poly1305Decrypt(damaged, ...secrets)).to.throw()
      }
    })
  }
})
