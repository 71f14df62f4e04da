import { expect } from 'chai'
import { stopAllClis } from '../../support/cli.js'
import { EVENTS_PER_SECOND, FREEZE_MS, PEERS, runRecovery } from './recovery-run.js'

describe('real processes under faults', () => {
  after(stopAllClis)

  it('lose and repeat nothing when a root, a forwarder and the bootstrap peer are killed, and another is frozen', async () => {
    const { events, pubExitCode, survivors, subscribers } = await runRecovery()
    expect(events).to.be.above((EVENTS_PER_SECOND * FREEZE_MS) / 1000)
    expect({ pubExitCode, survivors }).to.eql({ pubExitCode: 0, survivors: PEERS - 3 })
    for (const subscriber of subscribers) {
      expect(subscriber.expected, subscriber.filter).to.be.above(1000)
      expect(subscriber, subscriber.filter).to.include({ exitCode: 0, missing: 0, repeated: 0, unexpected: 0 })
    }
  }).timeout(180_000)
})
