import type { Overview } from '../dashboard.js'
import { html, show, svg } from './elements.js'
import { count, measure, scaleBytes, size } from './quantities.js'

const CHART_MS = 60_000
const CHART_WIDTH = 100
const CHART_HEIGHT = 40

interface Meter {
  name: string
  meaning: string
  isBytes?: boolean
  read: (overview: Overview) => number
}

const METERS: Meter[] = [
  { name: 'Published', meaning: 'Events signed by this peer', read: ({ counters }) => counters.published },
  { name: 'Delivered', meaning: "Events for this peer's subscriptions", read: ({ counters }) => counters.delivered },
  {
    name: 'Sent to peers',
    meaning: 'Copies of events sent to roots, holders and subscribers',
    read: ({ counters: each }) => each.copiesToRoot + each.copiesToHolder + each.copiesDown + each.copiesPulled,
  },
  {
    name: 'Traffic',
    meaning: 'Bytes in and out on all links',
    isBytes: true,
    read: ({ nodeCounters }) => nodeCounters.bytesSent + nodeCounters.bytesReceived,
  },
]

interface Sample {
  atMs: number
  total: number
  perSecond: number
}

function chart(samples: Sample[], nowMs: number): SVGElement {
  const peak = Math.max(1, ...samples.map(({ perSecond }) => perSecond))
  // During the first minute, the samples so far are stretched to the full width.
  const spanMs = Math.min(CHART_MS, Math.max(1, nowMs - (samples[1]?.atMs ?? nowMs)))
  const points = samples.slice(1).map(({ atMs, perSecond }) => ({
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

/** A tile per meter, with its last minute as a chart. */
export class Rates {
  private readonly samples = new Map<Meter, Sample[]>()

  show(overview: Overview): void {
    show('rates', ...METERS.map((meter) => this.tile(meter, overview)))
  }

  private tile(meter: Meter, overview: Overview): HTMLElement {
    const [atMs, total] = [overview.uptimeMs, meter.read(overview)]
    const earlier = this.samples.get(meter) ?? []
    const last = earlier.at(-1)
    // A peer that has restarted counts from zero again.
    const follows = last !== undefined && last.atMs < atMs && last.total <= total
    const perSecond = follows ? (1000 * (total - last.total)) / (atMs - last.atMs) : 0
    const kept = follows ? earlier.filter((sample) => sample.atMs > atMs - CHART_MS - 3000) : []
    const samples = [...kept, { atMs, total, perSecond }]
    this.samples.set(meter, samples)

    const [amount, unit] = meter.isBytes ? scaleBytes(perSecond) : [measure(perSecond), 'events']
    return html(
      'div',
      { class: 'rate', title: meter.meaning },
      html('p', {}, meter.name, html('small', {}, `${(meter.isBytes ? size : count)(total)} in all`)),
      html('p', {}, html('strong', {}, follows ? amount : '–'), html('small', {}, `${unit}/s`)),
      chart(samples, atMs),
    )
  }
}
