import type { Overview } from '../dashboard/overview.js'
import { asPeer, html, shortId, show, svg, userText } from './elements.js'
import { count, counted } from './quantities.js'

type Tree = Overview['trees'][number]

const WIDTH = 240
const MIDDLE = WIDTH / 2
const [PARENT_Y, SELF_Y, LEAF_Y] = [16, 64, 116]
const MAX_LEAVES = 4

/** Draws one end of a branch at this distance from the left. */
type Leaf = (x: number) => SVGElement

const edge = (fromY: number, x: number, y: number, kind = ''): SVGElement =>
  svg('path', { class: kind, d: `M${MIDDLE} ${fromY}C${MIDDLE} ${y - 16} ${x} ${fromY + 16} ${x} ${y}` })
const below = (x: number, text: string): SVGElement => svg('text', { x, y: LEAF_Y + 22, 'text-anchor': 'middle' }, text)
const beside = (y: number, text: string): SVGElement => svg('text', { x: MIDDLE + 18, y: y + 4 }, text)
const dot = (cx: number, cy: number, r = 6): SVGElement => svg('circle', { cx, cy, r })
const group = (kind: string, ...parts: SVGElement[]): SVGElement => svg('g', { class: kind }, ...parts)

function leavesOf({ children, subscriptions }: Tree): Leaf[] {
  const room = MAX_LEAVES - Math.min(subscriptions, 1)
  const shown = children.length > room ? children.slice(0, room - 1) : children
  const rest = children.length - shown.length
  const leaves = shown.map(
    ({ peer, full }): Leaf =>
      (x) =>
        asPeer(group('child', dot(x, LEAF_Y), below(x, shortId(peer))), peer, full),
  )
  if (rest > 0) leaves.push((x) => group('more', dot(x, LEAF_Y), below(x, `+${rest}`)))
  if (subscriptions === 0) return leaves
  const square = (x: number): SVGElement => svg('rect', { x: x - 6, y: LEAF_Y - 6, width: 12, height: 12, rx: 2 })
  return [...leaves, (x) => group('local', square(x), below(x, counted(subscriptions, 'sub')))]
}

/** Events flow downward: from the parent, through this peer, to its children and its own subscriptions. */
function drawing(tree: Tree, { peer: self, full }: Overview): SVGElement {
  const { parent, root, joined, children, subscriptions } = tree
  const leaves = leavesOf(tree)
  const xOf = (index: number): number => MIDDLE + ((index - (leaves.length - 1) / 2) * WIDTH) / MAX_LEAVES
  const selfY = root ? (PARENT_Y + SELF_Y) / 2 : SELF_Y
  const ring = root ? [svg('circle', { class: 'ring', cx: MIDDLE, cy: selfY, r: 12 })] : []
  const above =
    parent === undefined
      ? group('', beside(PARENT_Y, 'joining'))
      : asPeer(group('parent', dot(MIDDLE, PARENT_Y), beside(PARENT_Y, shortId(parent))), parent, true)
  const place = root ? 'The root' : parent === undefined ? 'Joining' : `Under ${shortId(parent)}`
  const label = `${place}, with ${counted(children.length, 'child', 'children')} and ${counted(subscriptions, 'subscription')}`
  return svg(
    'svg',
    { viewBox: `0 0 ${WIDTH} 150`, role: 'img', 'aria-label': label },
    ...leaves.map((_, index) => edge(selfY, xOf(index), LEAF_Y)),
    ...(root ? [] : [edge(PARENT_Y, MIDDLE, selfY, joined ? '' : 'joining'), above]),
    asPeer(group('self', ...ring, dot(MIDDLE, selfY, 8), beside(selfY, root ? 'here: root' : 'here')), self, full),
    ...leaves.map((leaf, index) => leaf(xOf(index))),
  )
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>()
  for (const item of items) {
    const known = groups.get(keyOf(item))
    if (known === undefined) groups.set(keyOf(item), [item])
    else known.push(item)
  }
  return [...groups.values()]
}

const shapeOf = ({ root, parent, joined, children, subscriptions }: Tree): string =>
  JSON.stringify([root, parent, joined, children.map(({ peer }) => peer).sort(), subscriptions])

/** The cells of a schema's own indices say the most, so they come first. */
const rankOf = ({ index }: Tree): number => ['home', 'schema'].indexOf(index)

const inReadingOrder = (a: Tree, b: Tree): number =>
  a.domain.localeCompare(b.domain) || rankOf(a) - rankOf(b) || a.index.localeCompare(b.index) || a.cell - b.cell

/** For a tree with more than its drawing has room for. */
function allChildren({ children, subscriptions }: Tree): HTMLElement[] {
  if (children.length + Math.min(subscriptions, 1) <= MAX_LEAVES) return []
  const names = children.map(({ peer }) => shortId(peer)).join(', ')
  return [html('details', {}, html('summary', {}, `All ${count(children.length)} children`), names)]
}

function domainSection(trees: [Tree, ...Tree[]], overview: Overview): HTMLElement {
  const [{ domain }] = trees
  const roots = count(trees.filter(({ root }) => root).length)
  const note = `${counted(trees.length, 'tree')}, ${roots} rooted here`
  const figures = groupBy(trees, shapeOf).map((alike) => {
    const cells = alike.map(({ description }) => html('code', {}, description))
    return html('figure', {}, drawing(alike[0], overview), html('figcaption', {}, ...cells, ...allChildren(alike[0])))
  })
  const heading = html('h3', {}, userText(domain), ' ', html('small', {}, note))
  return html('section', {}, heading, html('div', { class: 'shapes' }, ...figures))
}

/** Trees that look the same from here share one drawing, with their cells listed under it. */
export function showTrees(overview: Overview): void {
  const { trees, totals } = overview
  const amount = `${totals.trees > trees.length ? `the first ${trees.length} of ` : ''}${count(totals.trees)}`
  show(
    'trees-note',
    trees.length === 0 ? '' : `${amount} · events flow downward; cells with the same branches share a drawing`,
  )
  const sections = groupBy(trees.toSorted(inReadingOrder), ({ domain }) => domain).map((ofDomain) =>
    domainSection(ofDomain, overview),
  )
  const empty = html('p', { class: 'empty' }, 'None yet. A tree appears when a subscription runs through this peer.')
  show('trees', ...(sections.length > 0 ? sections : [empty]))
}
