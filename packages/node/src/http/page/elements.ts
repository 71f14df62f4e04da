// Everything on the page is built here from nodes and text, never from markup, so no event or name can become HTML.

export type Child = Node | string
type Attributes = Record<string, string | number>

function fill<Kind extends Element>(element: Kind, attributes: Attributes, children: Child[]): Kind {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  element.append(...children)
  return element
}

export function html(tag: string, attributes: Attributes, ...children: Child[]): HTMLElement {
  return fill(document.createElement(tag), attributes, children)
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)
}

export function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id)
  if (element instanceof kind) return element
  throw new Error(`the page has no ${kind.name} named ${id}`)
}

/** Leaves an unchanged part alone, which keeps the user's selection, scrolling and tooltips in it. */
export function show(id: string, ...children: Child[]): void {
  const target = find(id, HTMLElement)
  const next = html('div', {}, ...children).childNodes
  const isSame = (node: Node, index: number): boolean => node.isEqualNode(target.childNodes[index] ?? null)
  if (next.length !== target.childNodes.length || ![...next].every(isSame)) target.replaceChildren(...next)
}

/** Peer ids all start alike. */
export const shortId = (peer: string): string => peer.slice(-6)

/** Marks an element as standing for a peer, in that peer's colour. */
export function asPeer<Kind extends HTMLElement | SVGElement>(element: Kind, peer: string, isFull: boolean): Kind {
  const hue = Array.from(peer).reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 359, 0)
  element.classList.add('peer', isFull ? 'full' : 'light')
  element.dataset.peer = peer
  element.style.setProperty('--hue', String(hue))
  return element
}
