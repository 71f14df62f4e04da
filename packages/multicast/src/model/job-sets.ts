import { obtain } from '@siftcast/schema'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Jobs, SegmentJobs } from '../format/generated/siftcast.js'
import type { Spot } from './batch.js'
import { MAX_HOME_LOGS } from './cell.js'
import { isEpoch } from './epoch.js'

/** In the order of their numbers on the wire. A member says `waiting` of a job that it gives back untried. */
const STATES = ['waiting', 'inHand', 'done', 'failed'] as const
export type JobState = (typeof STATES)[number]

type PackedPlaces = Pick<Jobs, 'from' | 'places'>

/** One attempt at a job. The application hands it back, as it is, to settle the job. */
export interface Ticket {
  /** The id of the group's founding. */
  readonly founding: string
  readonly spot: Spot
  readonly place: number
  readonly attempt: number
}

/** Some events of one entry, as jobs in one state. */
export interface JobSet {
  readonly spot: Spot
  /** In their batch. */
  readonly places: number[]
  readonly state: JobState
  readonly attempts: number
  readonly delayMs: number
  readonly member: number
}

/** Gathers jobs into sets. It is quickest when those of one set come together. */
export class JobSets {
  readonly all: JobSet[] = []
  jobs = 0

  add(spot: Spot, place: number, state: JobState, attempts: number, delayMs = 0, member = 0): void {
    const last = this.all.at(-1)
    const isAlike = last?.spot === spot && last.state === state && last.attempts === attempts
    if (isAlike && last.delayMs === delayMs && last.member === member) last.places.push(place)
    else this.all.push({ spot, places: [place], state, attempts, delayMs, member })
    this.jobs++
  }
}

export function packJobs(sets: readonly JobSet[]): SegmentJobs[] {
  const segments = new Map<string, SegmentJobs>()
  for (const { spot, places, state, ...rest } of sets) {
    const { home, epoch, position } = spot
    const { jobs } = obtain(segments, `${home}/${epoch}`, () => ({ home, epoch, jobs: [] }))
    jobs.push({ position, ...packPlaces(places), state: STATES.indexOf(state), ...rest })
  }
  return [...segments.values()]
}

export function unpackJobs(segments: readonly SegmentJobs[]): JobSet[] {
  let count = 0
  return segments.flatMap(({ home, epoch, jobs }) =>
    jobs.map(({ position, from, places: bits, state: number, ...rest }) => {
      const state = STATES[number]
      const isSpot = home < MAX_HOME_LOGS && isEpoch(epoch) && Number.isSafeInteger(position + 1)
      if (state === undefined || !isSpot || !Number.isSafeInteger(rest.delayMs))
        throw new ProtocolError('a set of jobs is malformed')
      const places = unpackPlaces({ from, places: bits })
      if ((count += places.length) > WIRE_LIMITS.jobsPerMessage)
        throw new ProtocolError('a message names too many jobs')
      return { spot: { home, epoch, position }, places, state, ...rest }
    }),
  )
}

/** For one or more. */
export function packPlaces(places: readonly number[]): PackedPlaces {
  const from = Math.min(...places)
  const bits = new Uint8Array(((Math.max(...places) - from) >> 3) + 1)
  for (const place of places) bits[(place - from) >> 3] = (bits[(place - from) >> 3] ?? 0) | (1 << ((place - from) & 7))
  return { from, places: bits }
}

export function unpackPlaces({ from, places: bits }: PackedPlaces): number[] {
  const places: number[] = []
  const end = 8 * bits.length <= WIRE_LIMITS.batchEvents ? 8 * bits.length : 0
  for (let at = 0; at < end; at++) if (((bits[at >> 3] ?? 0) >> (at & 7)) & 1) places.push(from + at)
  if ((places.at(-1) ?? Infinity) >= WIRE_LIMITS.batchEvents) throw new ProtocolError('a set of jobs is malformed')
  return places
}
