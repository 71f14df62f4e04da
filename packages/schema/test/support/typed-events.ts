// Only type-checked, never run.
import { defineSchema, type EventOf, type InputOf, type Json } from '../../dist/index.js'

export const quakes = defineSchema({
  name: 'quakes',
  attributes: {
    id: { type: 'string', required: true },
    net: { type: 'string', enum: ['us', 'ak'] },
    mag: 'number',
    time: { type: 'timestamp', required: true },
    'geo.lat': { type: 'number', required: true },
  },
})
export const plain = defineSchema({ name: 'plain' })
type Input = InputOf<typeof quakes>

interface Quake {
  id: string
  time: Date
  geo: { lat: number }
}
declare const quake: Quake
declare const event: EventOf<typeof quakes>
declare const plainEvent: EventOf<typeof plain>

export const required: [string, string, number] = [event.id, event.time, event.geo.lat]
export const optional: ['us' | 'ak' | null | undefined, number | null | undefined] = [event.net, event.mag]
export const undeclared: (Json | undefined)[] = [event.other, plainEvent.other]
export const inputs: Input[] = [quake, event, { id: 'a', time: 0, geo: { lat: 1, lon: 2 }, other: [1] }]
export const plainInputs: InputOf<typeof plain>[] = [quake, { a: 1 }]

// @ts-expect-error An optional attribute may be absent.
export const mag: number = event.mag
// @ts-expect-error An undeclared attribute is unknown JSON.
export const other: number = event.other
// @ts-expect-error The id is required.
export const incomplete: Input = { time: 0, geo: { lat: 1 } }
// @ts-expect-error The network is not in the enum.
export const stranger: Input = { ...quake, net: 'xx' }
// @ts-expect-error The magnitude is a number.
export const mistyped: Input = { ...quake, mag: '4' }
