// Two peers, and a filter built safely from a user's text.
import { createPeer, filter } from 'siftcast'

const station = await createPeer({ listen: ['127.0.0.1:0'] })
const reader = await createPeer({ bootstrap: station.addresses() })

const airport = "O'Hare"
const flights = await reader.domain('flights')
const late = await flights.subscribe(filter`airport = ${airport} AND delay >= ${30}`)

const board = await station.domain('flights')
await board.publish({ airport: "O'Hare", delay: 5 })
await board.publish({ airport: 'Midway', delay: 90 })
await board.publish({ airport: "O'Hare", delay: 45 })

for await (const event of late) {
  console.log(event.json)
  break
}

await reader.stop()
await station.stop()
