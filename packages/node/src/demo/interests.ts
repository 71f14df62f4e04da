/** The columns of the example file that the demo looks at. */
export interface Quake {
  readonly mag: number
  readonly depth: number
  readonly net: string
  readonly place: string
  readonly type: string
}

/** What a subscriber wants, said twice: as a filter for the network, and in plain code to check the network by. */
export interface Interest {
  readonly filter: string
  readonly wants: (quake: Quake) => boolean
}

export const INTERESTS: readonly Interest[] = [
  { filter: 'mag >= 4.5', wants: ({ mag }) => mag >= 4.5 },
  { filter: 'mag >= 4.5 AND depth > 100', wants: ({ mag, depth }) => mag >= 4.5 && depth > 100 },
  { filter: "mag >= 5 AND place LIKE '%Taiwan'", wants: ({ mag, place }) => mag >= 5 && place.endsWith('Taiwan') },
  { filter: "net = 'hv' AND mag >= 2", wants: ({ net, mag }) => net === 'hv' && mag >= 2 },
  { filter: "type = 'quarry blast'", wants: ({ type }) => type === 'quarry blast' },
]
