import { expect } from 'chai'
import { Churn } from '../churn.js'
import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'

function runChurn() {
  const trial = new Trial({ wire: 'direct', keepsEvents: false, beyond: true })
  const churn = new Churn(trial, { peers: 12, replicas: 3 })
  churn.begin(50_000)
  churn.publish({ durationMs: 40_000, everyMs: 200 })
  churn.finish()
  return { trial, churn }
}

describe('peers that come and go without notice', () => {
  it('leave nothing missing for those that stay', () => {
    const { trial, churn } = runChurn()
    expect(churn.departures).to.be.above(3)
    expect(churn.stayed.delivered).to.be.above(200)
    expect(churn.stayed).to.include({ gap: 0, forgotten: 0, missing: 0 })
    expect([churn.stranded, churn.went.missing, trial.record.breaches]).to.eql([0, 0, []])
  })

  it('are seen to lose events once catch-up is taken out', () => {
    const restore = sabotage('catch-up')
    try {
      const { churn } = runChurn()
      expect(churn.stayed.missing + churn.went.missing).to.be.above(0)
    } finally {
      restore()
    }
  })
})
