import '@ungap/with-resolvers'
import { expect } from 'chai'
import { Inbox } from '../../dist/domain/inbox.js'

describe("a subscription's inbox", () => {
  it('counts a withheld event only once the reader is done with all before it', async () => {
    const inbox = new Inbox()
    inbox.push({ type: 'events', events: ['a', 'b'] })
    inbox.push({ type: 'withheld' })
    inbox.push({ type: 'events', events: ['c'] })
    await inbox.take()
    await inbox.take()
    inbox.passOver()
    await inbox.take()
    const reports = [0, 1, 1, 5].map((events) => {
      inbox.finishEvents(events)
      return inbox.report()
    })
    expect(reports).to.eql([0, 1, 2, 1])
  })

  it('wakes its reader when it closes, and gives an error once', async () => {
    const inbox = new Inbox()
    const waiting = inbox.take()
    const error = new Error('stop')
    inbox.close(error)
    inbox.push({ type: 'events', events: ['late'] })
    expect(await waiting).to.eql({ type: 'end', error })
    expect(await inbox.take()).to.eql({ type: 'end', error: undefined })
  })
})
