import { getEventListeners, once } from 'node:events'
import { expect } from 'chai'
import { resolvesWithin, withDeadline } from '../../dist/base/waiting.js'

const NEVER = new Promise(() => undefined)
const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length

describe('waiting', () => {
  it('tells a promise that was in time from one that was not', async () => {
    expect(await resolvesWithin(Promise.resolve(false), Infinity)).to.equal(true)
    expect(await resolvesWithin(NEVER, 1)).to.equal(false)
  })

  it("rejects with the signal's reason, and leaves no timer or listener", async () => {
    const controller = new AbortController()
    // Mocha sets its own timer once the test has yielded.
    await Promise.resolve()
    const before = timers()
    const waiting = resolvesWithin(NEVER, 2 ** 40, controller.signal).catch((reason) => reason)
    expect(timers()).to.equal(before + 1)
    controller.abort('enough')
    expect(await waiting).to.equal('enough')
    expect(timers()).to.equal(before)
    expect(getEventListeners(controller.signal, 'abort')).to.be.empty
  })

  it('aborts work at its deadline or at a stop, but not once it is done', async () => {
    const stopping = new AbortController()
    const untilAborted = (signal) => once(signal, 'abort')
    await withDeadline(1, stopping.signal, untilAborted)
    const finished = await withDeadline(Infinity, stopping.signal, async (signal) => signal)
    const running = withDeadline(Infinity, stopping.signal, untilAborted)
    stopping.abort()
    await running
    expect(finished.aborted).to.equal(false)
    expect(await withDeadline(Infinity, stopping.signal, async ({ aborted }) => aborted)).to.equal(true)
  })
})
