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
export const posts = defineSchema({
  name: 'posts',
  attributes: {
    tags: { type: 'array', of: 'string', required: true, synonyms: [['car', 'automobile']] },
    sizes: { type: 'array', of: 'string', enum: ['s', 'm'] },
    'log.times': { type: 'array', of: 'timestamp', required: true },
    parts: 'array',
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

declare const post: EventOf<typeof posts>
const fixedTags = ['a', 'b'] as const
export const arrays: [string[], string[], Json[] | null | undefined] = [post.tags, post.log.times, post.parts]
export const sizes: ('s' | 'm')[] = post.sizes ?? []
export const newPosts: InputOf<typeof posts>[] = [
  post,
  { tags: fixedTags, log: { times: [new Date(), 0] }, parts: [quake] },
]

// @ts-expect-error The tags are an array.
export const oneTag: InputOf<typeof posts> = { ...post, tags: 'a' }
// @ts-expect-error The tags are texts.
export const numberTags: InputOf<typeof posts> = { ...post, tags: [1] }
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
