import { html, show, svg } from './elements.js'
import { count, measure, scaleBytes, size } from './quantities.js'
import type { State } from './state.js'

type Counts = State['samples'][number]

const CHART_MS = 60_000
const CHART_WIDTH = 100
const CHART_HEIGHT = 40

interface Meter {
  name: string
  isBytes?: boolean
  read: (counts: Counts) => number
}

const METERS: Meter[] = [
  { name: 'Published', read: ({ counters }) => counters.published },
  { name: 'Delivered', read: ({ counters }) => counters.delivered },
  {
    name: 'Sent to peers',
    read: ({ counters: each }) => each.copiesToRoot + each.copiesToHolder + each.copiesDown + each.copiesPulled,
  },
  {
    name: 'Traffic',
    isBytes: true,
    read: ({ nodeCounters }) => nodeCounters.bytesSent + nodeCounters.bytesReceived,
  },
]

interface Sample {
  atMs: number
  perSecond: number
}

function chart(samples: Sample[], nowMs: number): SVGElement {
  const peak = Math.max(1, ...samples.map(({ perSecond }) => perSecond))
  // During the first minute, the samples so far are stretched to the full width.
  const spanMs = Math.min(CHART_MS, Math.max(1, nowMs - (samples[0]?.atMs ?? nowMs)))
  const points = samples.map(({ atMs, perSecond }) => ({
    x: CHART_WIDTH * (1 - (nowMs - atMs) / spanMs),
    y: CHART_HEIGHT - 2 - ((CHART_HEIGHT - 6) * perSecond) / peak,
  }))
  const line = points.map(({ x, y }) => `${x},${y}`).join(' ')
  return svg(
    'svg',
    { viewBox: `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    svg('polygon', { points: `${points[0]?.x ?? CHART_WIDTH},${CHART_HEIGHT} ${line} ${CHART_WIDTH},${CHART_HEIGHT}` }),
    svg('polyline', { points: line }),
  )
}

function ratesOf({ read }: Meter, counts: Counts[]): Sample[] {
  let samples: Sample[] = []
  for (const [at, now] of counts.entries()) {
    const last = counts[at - 1]
    // A peer that has restarted counts from zero again.
    if (last === undefined || last.uptimeMs >= now.uptimeMs || read(last) > read(now)) samples = []
    else
      samples.push({
        atMs: now.uptimeMs,
        perSecond: (1000 * (read(now) - read(last))) / (now.uptimeMs - last.uptimeMs),
      })
  }
  return samples
}

function tile(meter: Meter, counts: Counts[], newest: Counts): HTMLElement {
  const samples = ratesOf(meter, counts)
  const perSecond = samples.at(-1)?.perSecond ?? 0
  const [amount, unit] = meter.isBytes ? scaleBytes(perSecond) : [measure(perSecond), 'events']
  return html(
    'div',
    { class: 'rate' },
    html('p', {}, meter.name, html('small', {}, `${(meter.isBytes ? size : count)(meter.read(newest))} in all`)),
    html('p', {}, html('strong', {}, samples.length > 0 ? amount : '–'), html('small', {}, `${unit}/s`)),
    chart(samples, newest.uptimeMs),
  )
}

/** A tile per meter, with its last minute as a chart. */
export function showRates({ samples }: Pick<State, 'samples'>): void {
  const newest = samples.at(-1)
  if (newest !== undefined) show('rates', ...METERS.map((meter) => tile(meter, samples, newest)))
}
