import '@ungap/with-resolvers'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect } from 'chai'
import { PublishQueue } from '../../dist/domain/publish-queue.js'

describe('the publish queue', () => {
  it("sends another domain's event while a bulk fills its window, and stays bounded", async () => {
    const sent = []
    const queue = new PublishQueue(({ domain }) => sent.push(domain), {})
    const add = (domain, bytes) => queue.add(domain, { json: '{}', data: {}, payload: new Uint8Array(bytes) })

    for (let count = 0; count < 40; count++) add('bulk', 256 * 1024)
    add('quiet', 10)
    await nextTurn()
    expect(sent).to.eql([...Array(16).fill('bulk'), 'quiet'])

    for (let count = 0; count < 500; count++) add(`quiet${count}`, 10)
    await nextTurn()
    expect(sent).to.have.length(96)
  })
})
