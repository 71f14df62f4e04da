import * as Plot from '@observablehq/plot'
import { parseHTML } from 'linkedom'
import { rounded } from '../figures.js'

const COLOURS = ['#1f66b3', '#c4560a', '#2b7d3b']
const RIVAL_COLOUR = '#9aa0a6'

function bars({ axis, bars }) {
  const colourOf = ({ label }) => (label.startsWith('siftcast') ? COLOURS[0] : RIVAL_COLOUR)
  return {
    height: 60 + 28 * bars.length,
    marginLeft: 250,
    marginRight: 70,
    marginBottom: 44,
    x: { label: axis, labelAnchor: 'center', labelArrow: false, grid: true, tickFormat: '~s', ticks: 6 },
    y: { label: null, tickSize: 0 },
    marks: [
      Plot.barX(bars, { x: 'value', y: 'label', fill: colourOf, sort: { y: '-x' } }),
      Plot.text(bars, { x: 'value', y: 'label', text: ({ value }) => rounded(value), textAnchor: 'start', dx: 5 }),
    ],
  }
}

function lines({ x, y, logX, points }) {
  const channels = { x: 'x', y: 'y', z: 'line' }
  const ticks = logX ? [...new Set(points.map((point) => point.x))] : 8
  return {
    height: 300,
    marginTop: 32,
    marginLeft: 56,
    marginRight: 170,
    marginBottom: 44,
    x: {
      label: x,
      labelAnchor: 'center',
      labelArrow: false,
      type: logX ? 'log' : 'linear',
      ticks,
      tickFormat: rounded,
    },
    y: { label: y, labelArrow: false, grid: true, zero: true, nice: true, tickFormat: '~s' },
    color: { range: COLOURS },
    marks: [
      Plot.line(points, { ...channels, stroke: 'line' }),
      Plot.dot(points, { ...channels, fill: 'line', r: 2.5 }),
      Plot.text(points, Plot.selectLast({ ...channels, fill: 'line', text: 'line', textAnchor: 'start', dx: 8 })),
    ],
  }
}

/** The text of an SVG file. Its white ground keeps it legible on a dark page. */
export function draw(plot) {
  const { document } = parseHTML('<html></html>')
  const options = { bars, lines }[plot.kind](plot)
  const svg = Plot.plot({ document, width: 720, ...options })
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg')
  svg.setAttribute('style', 'color: #222; font-size: 12px')
  svg.insertAdjacentHTML('afterbegin', '<rect width="100%" height="100%" fill="white"></rect>')
  return `${svg.outerHTML}\n`
}

export const describe = (plot) => (plot.kind === 'bars' ? plot.axis : `${plot.y} against ${plot.x}`)
