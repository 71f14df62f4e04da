// Type-checked, and run on Node.js and in Chromium.
import { createPeer, defineSchema, SiftcastError, type Domain, type PeerOptions } from 'siftcast'

interface Bus {
  id: string
  lat: number
}

export async function dispose(options: PeerOptions): Promise<string> {
  const seen: unknown[] = []
  let fleet: Domain<Bus, Bus>
  {
    await using peer = await createPeer(options)
    await peer.domain(defineSchema({ name: 'fleet', history: { latestBy: ['id'] } }))
    fleet = await peer.domain<Bus>('fleet', { validator: ({ data }) => data.lat <= 90 })
    await fleet.publish({ id: 'bus7', lat: 52.5 })
    const loops: Promise<unknown>[] = []
    const drain = async (source: AsyncIterable<unknown>, name: string): Promise<string> => {
      for await (const each of source) void each
      return `${name} ended`
    }
    {
      await using view = await fleet.view()
      await using subscription = await fleet.subscribe()
      seen.push(...view.values().map(({ data }): number => data.lat))
      loops.push(drain(view, 'view'), drain(subscription, 'subscription'))
    }
    seen.push(...(await Promise.all(loops)))
  }
  // @ts-expect-error A bus has a latitude.
  await fleet.publish({ id: 'bus8' }).catch((error) => seen.push(error instanceof SiftcastError && error.code))
  return seen.join(', ')
}
