import { hashText } from '../base/hash.js'
import { utf8 } from '../base/utf8.js'

/** Every domain has the home index, which divides events by their publisher. */
export const HOME_CELLS = 8
export const HOME_DEFINITION = 'home'

const KEY_LABEL = 'siftcast/key/1'

export function homeCellOf(publisher: string): number {
  return hashText(publisher) % HOME_CELLS
}

/** The bytes whose SHA-256 is a cell's key: three texts, each after its length, and then the cell. Wire format. */
export function keyMaterial(domain: string, definition: string, cell: number): Uint8Array {
  const texts = [KEY_LABEL, domain, definition].map(utf8)
  const material = new Uint8Array(texts.reduce((length, text) => length + 4 + text.length, 4))
  const view = new DataView(material.buffer)
  let at = 0
  for (const text of texts) {
    view.setUint32(at, text.length)
    material.set(text, at + 4)
    at += 4 + text.length
  }
  view.setUint32(at, cell)
  return material
}
