import { ed25519 } from '@noble/curves/ed25519.js'
import { expect } from 'chai'
import { platform as browser } from '../../dist/platform/browser.js'
import { builtInEd25519 } from '../../dist/platform/ed25519.js'
import { platform as node } from '../../dist/platform/node.js'

describe('Ed25519 on each platform', () => {
  const seed = new Uint8Array(32).fill(7)
  const publicKey = ed25519.getPublicKey(seed)
  // A view into a larger buffer, as what comes from the wire is.
  const bytes = Uint8Array.of(9, 1, 2, 3, 9).subarray(1, 4)
  const signature = ed25519.sign(bytes, seed)

  const platforms = { node, browser, 'without libsodium': builtInEd25519 }

  for (const [name, { publicKeyOf, signer, verifier }] of Object.entries(platforms)) {
    it(`derives the public key of RFC 8032's first test: ${name}`, () => {
      const secret = Buffer.from('9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60', 'hex')
      expect(Buffer.from(publicKeyOf(secret)).toString('hex')).to.equal(
        'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
      )
    })

    it(`gives the same signature, and passes no other: ${name}`, () => {
      const passes = (each) => {
        try {
          return verifier(publicKey)(bytes, each)
        } catch {
          return false
        }
      }
      expect([...signer(seed, publicKey)(bytes)]).to.eql([...signature])
      const others = [signature.with(0, signature[0] ^ 1), Uint8Array.of(...signature, 0), signature.subarray(1)]
      expect([signature, ...others].map(passes)).to.eql([true, false, false, false])
    })
  }

  it('does not let a full peer pass on a signature that a browser would drop it for', () => {
    const neutralPoint = new Uint8Array(32).with(0, 1)
    const fitsAnything = Uint8Array.of(...neutralPoint, ...new Uint8Array(32))
    const verdicts = [node, browser].map(({ verifier }) => verifier(neutralPoint)(bytes, fitsAnything))
    expect(verdicts).to.eql([false, false])
  })
})
