// A host app that stops with a subscription open and an event on its way. Nothing but `stop` ends this process.
import { createApp } from './app.js'

const app = await createApp({ bootstrap: [process.argv[2]] })
const domain = await app.services.siftcast.domain('d')
const subscription = await domain.subscribe('n < 0')
const published = domain.publish({ n: 7 })
await app.stop()
await published
for await (const event of subscription) console.log(event.json)
console.log('stopped')
