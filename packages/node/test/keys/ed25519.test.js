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

  for (const [name, { signer, verifier }] of Object.entries({ node, browser, 'without libsodium': builtInEd25519 })) {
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
