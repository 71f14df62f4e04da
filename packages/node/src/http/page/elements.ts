// Everything on the page is built here from nodes and text, never from markup, so no event or name can become HTML.
import { patch } from './patch.js'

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

export function show(id: string, ...children: Child[]): void {
  patch(find(id, HTMLElement), [...html('div', {}, ...children).childNodes])
}

/** Hears the clicks in any element with this `data-action`, and gives its `data-value`. Drawn elements have no listeners. */
export function onAction(action: string, act: (value: string) => void): void {
  document.addEventListener('click', ({ target }) => {
    const element = target instanceof Element ? target.closest<HTMLElement>('[data-action]') : null
    if (element?.dataset.action === action && element.ariaDisabled !== 'true') act(element.dataset.value ?? '')
  })
}

/** Text from users, whose direction is not to affect what is around it. */
export const userText = (text: string): HTMLElement => html('bdi', {}, text)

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
