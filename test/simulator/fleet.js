import { loadSchema } from '@siftcast/schema'

// A second domain, for views. It has enough keys for every key cell, where `readings` has only four.

export const FLEET = 'fleet'
export const VEHICLES = Array.from({ length: 34 }, (_, number) => `v${number}`)

export function fleetSchema({ replicas = 2, version = 1, latestBy = ['kind'], bytes } = {}) {
  return loadSchema(
    JSON.stringify({
      name: FLEET,
      version,
      replicas,
      history: { age: '24h', latestBy: latestBy.length > 0 ? latestBy : undefined, bytes },
    }),
  )
}

/** Ids are negative, so that none is taken for a reading's. */
export function drive(peer, places, how) {
  const records = places.map((place) => ({ id: -peer.world.nextNumber(), ...place }))
  return peer.publish(FLEET, records, undefined, undefined, how)
}
