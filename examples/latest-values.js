// A domain with history: a peer that comes later asks for the latest reading of each sensor.
import { createPeer, defineSchema } from 'siftcast'

const schema = defineSchema({
  name: 'plant',
  attributes: { sensor: { type: 'path', required: true }, celsius: { type: 'number' } },
  history: { age: '1h', latestBy: ['sensor'] },
})

const station = await createPeer({ listen: ['127.0.0.1:0'] })
const plant = await station.domain(schema)
await plant.publish({ sensor: 'hall/boiler', celsius: 96 })
await plant.publish({ sensor: 'hall/oven', celsius: 210 })
await plant.publish({ sensor: 'hall/boiler', celsius: 71 })

const latecomer = await createPeer({ bootstrap: station.addresses() })
const readings = await latecomer.domain('plant')
// The boiler has cooled since, so only the oven matches.
for await (const event of readings.fetch("sensor MATCHES 'hall/+' AND celsius > 90", { latest: true })) {
  console.log(event.json)
}

await latecomer.stop()
await station.stop()
