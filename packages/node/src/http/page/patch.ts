// Drawing changes only what differs, which keeps the user's focus, selection and scrolling.

const keyOf = (node: Node): string | null => (node instanceof Element ? node.getAttribute('data-key') : null)

function patchElement(old: Element, next: Element): void {
  // Whether a `details` is open is the user's choice.
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name) && name !== 'open') old.removeAttribute(name)
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) === value) continue
    // The content security policy refuses a style that is set as an attribute.
    if (name === 'style' && (old instanceof HTMLElement || old instanceof SVGElement)) old.style.cssText = value
    else old.setAttribute(name, value)
  }
  patch(old, [...next.childNodes])
}

/** Makes the children of `parent` like `wanted`. They are paired by their `data-key`, or else in order. */
export function patch(parent: Element, wanted: ChildNode[]): void {
  const unused = new Set(parent.childNodes)
  const keyed = new Map([...unused].map((node) => [keyOf(node), node]))
  const unkeyed = [...unused].filter((node) => keyOf(node) === null)
  const children = wanted.map((next) => {
    const old = keyOf(next) === null ? unkeyed.shift() : keyed.get(keyOf(next))
    if (old?.nodeName !== next.nodeName || !unused.delete(old)) return next
    if (old.isEqualNode(next)) return old
    if (old instanceof Element && next instanceof Element) patchElement(old, next)
    else old.nodeValue = next.nodeValue
    return old
  })
  for (const node of unused) node.remove()
  let place = parent.firstChild
  for (const child of children) {
    if (child === place) place = child.nextSibling
    else parent.insertBefore(child, place)
  }
}
