import { describeValue } from '../base/display.js'
import { ascending } from '../base/json.js'
import type { Field } from './field.js'

/** These two bound what one word of a filter can grow to. */
const MAX_GROUP = 32
const LONGEST_SYNONYM = 128

/** Reads groups such as `[[car, automobile]]` into their canonical order. `undefined` if there are none. */
export function readSynonyms(field: Field): string[][] | undefined {
  const taken = new Set<string>()
  const groups = field.items('a list of groups, as in [[car, automobile], [bike, bicycle]]').map((group) => {
    const items = group.items('a group in brackets of its own, as in [[car, automobile]]')
    const texts = new Set(items.map(readSynonym))
    if (texts.size < 2 || texts.size > MAX_GROUP) throw group.refusal(`a group takes 2 to ${MAX_GROUP} different texts`)
    for (const text of texts) {
      if (taken.has(text))
        throw group.refusal(`${describeValue(text)} is in two groups; join them, or remove it from one`)
      taken.add(text)
    }
    return [...texts].sort(ascending)
  })
  return groups.length === 0 ? undefined : groups.sort(([a = ''], [b = '']) => ascending(a, b))
}

function readSynonym(field: Field): string {
  const text = field.text()
  if (text !== '' && text.length <= LONGEST_SYNONYM) return text
  throw field.refusal(`a synonym takes 1 to ${LONGEST_SYNONYM} characters`)
}
