import { expect } from 'chai'
import { readPeerLimits } from '../../dist/cli/network/peer-limits.js'

describe('--peer-limit', () => {
  it('reads each value in the unit of its limit', () => {
    const given = ['maxHistoryBytes=20GiB', 'drainTimeoutMs = 30s, maxLightPeers=7', 'validatorTimeoutMs=250']
    expect(readPeerLimits(given)).to.eql({
      maxHistoryBytes: 20 * 2 ** 30,
      drainTimeoutMs: 30_000,
      maxLightPeers: 7,
      validatorTimeoutMs: 250,
    })
  })

  it('says what is wrong with one', () => {
    expect(() => readPeerLimits(['20GiB'])).to.throw('takes NAME=VALUE')
    expect(() => readPeerLimits(['maxLogBytes=5m'])).to.throw('maxLogBytes: "5m" is not a size')
    expect(() => readPeerLimits(['maxReplicas='])).to.throw('maxReplicas: "" is not a whole number')
  })
})
