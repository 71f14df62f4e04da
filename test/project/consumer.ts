// A user's program. scripts/check-install.sh checks it against the installed types, and runs it.
import assert from 'node:assert/strict'
import { compileFilter, createPeer, defineSchema, EventError, filter } from 'siftcast'

const schema = defineSchema({
  name: 'quakes',
  attributes: { net: { type: 'string', required: true }, mag: { type: 'number', intervals: [2, 4] } },
  indices: [['mag']],
})

const first = await createPeer({ listen: ['127.0.0.1:0'] })
const second = await createPeer({ bootstrap: first.addresses() })
const strong = await (await first.domain(schema)).subscribe(filter`mag >= ${4.5}`)
const quakes = await second.domain(schema)

await quakes.publish({ net: 'ak', mag: 1.2 })
await quakes.publish({ net: 'us', mag: 5.1 })
// @ts-expect-error The schema says that `mag` is a number.
await assert.rejects(quakes.publish({ net: 'us', mag: 'high' }), EventError)

for await (const { data, publisher } of strong) {
  const net: string = data.net
  // @ts-expect-error `mag` is not required, so it may be absent.
  const mag: number = data.mag
  assert.deepEqual({ net, mag, publisher }, { net: 'us', mag: 5.1, publisher: second.id })
  break
}
assert.equal(compileFilter("net = 'us'").matches({ net: 'us' }), true)

const attributes = { 'bus.id': 'string', 'bus.line': { type: 'integer', required: true } } as const
const fleet = await second.domain(defineSchema({ name: 'fleet', attributes, history: { latestBy: ['bus.id'] } }))
await fleet.remove({ bus: { id: 'bus7' } })
// @ts-expect-error The schema says that `bus.id` is text.
await assert.rejects(fleet.remove({ bus: { id: 7 } }), EventError)

await second.stop()
await first.stop()
console.log('The installed package works.')
