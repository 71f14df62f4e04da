import { expect } from 'chai'
import { defineSchema } from 'siftcast'
import { collect, until, useTestnet, watch } from '../support/testnet.js'

describe('likely mistakes in a program', () => {
  const net = useTestnet()
  const linesOf = ({ warnings }) => warnings.map(({ kind, message }) => `${kind}: ${message}`)

  it('are told from the schema, and from the first events that are delivered or published, once each', async () => {
    const [publisher, subscriber] = [await net.full(), await net.light()]
    const [sent, heard] = [watch(publisher), watch(subscriber)]
    const typed = await subscriber.domain(defineSchema({ name: 'typed', attributes: { tags: 'array' } }))
    await typed.subscribe("tags = 'bike'")
    const [out, into] = [await publisher.domain('plain'), await subscriber.domain('plain')]
    await out.subscribe("tags = 'bike'")
    const dated = collect(await into.subscribe("at > '2024-05-01T09:00:00Z'"))
    const event = { tags: ['bike'], at: '2024-05-01T10:00:00+02:00', 'pos.lat': 37, t: NaN }
    for (const n of [1, 2]) await out.publish({ ...event, n })
    await dated.numbers(2)
    await dated.subscription.setFilter('pos.lat = 37')

    expect(linesOf(heard).join('\n')).to.match(
      /^filter: .*'bike' IN tags\?\nfilter: .*the type timestamp.*\nfilter: .*did you mean "pos.lat"\?$/,
    )
    expect(linesOf(sent).join('\n')).to.match(
      /^value: attribute "t" is NaN.*\nattribute: pos.lat is published as one name.*\nfilter: .*'bike' IN tags\?$/,
    )
  })

  it('include a lost value however late it comes, on the console if nobody listens', async () => {
    const { warn } = console
    const printed = []
    console.warn = (line) => printed.push(line)
    net.afterStop(() => (console.warn = warn))
    const domain = await (await net.full()).domain(defineSchema({ name: 'd', attributes: { 'a.t': 'number' } }))
    await Promise.all(Array.from({ length: 100 }, (_, t) => domain.publish({ a: { t, other: null } })))
    await domain.publish({ a: { t: 1 / 0 } })
    await until(() => printed.length > 0)
    expect(printed.join('\n')).to.match(/^siftcast: attribute "a.t" is Infinity.*$/)
  })
})
