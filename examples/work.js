// A job with an attachment goes to one worker of a group, which asks a server for a price.
import { text } from 'node:stream/consumers'
import { createPeer, defineSchema } from 'siftcast'

const schema = defineSchema({ name: 'orders', order: 'total', history: { age: '1h' } })

const shop = await createPeer({ listen: ['127.0.0.1:0'] })
const prices = await shop.domain('prices')
await prices.serve("currency = 'EUR'", ({ data }) => ({ total: 4 * data.pages }))

const worker = await createPeer({ bootstrap: shop.addresses() })
const jobs = await (await worker.domain(schema)).consume('pages > 0', { group: 'printers' })

const orders = await shop.domain(schema)
await orders.publish({ pages: 3 }, { attachment: new Blob(['Dear reader']) })

for await (const job of jobs) {
  const price = await (await worker.domain('prices')).request({ currency: 'EUR', pages: job.data.pages })
  console.log(`printed "${await text(job.attachment.stream())}" for ${price.data.total} EUR`)
  await job.ack()
  break
}

await worker.stop()
await shop.stop()
