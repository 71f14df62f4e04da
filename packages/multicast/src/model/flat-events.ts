import { hasLineBreak, type JsonObject } from '@siftcast/schema'

const [OPEN_BRACE, OPEN_BRACKET, CLOSE_BRACKET, COMMA, TAB] = [0x7b, 0x5b, 0x5d, 0x2c, 0x09]
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** The texts of a group share one string, so this is also the most that an event keeps alive of its neighbours. */
export const MAX_GROUP_BYTES = 4096
const scratch = new Uint8Array(MAX_GROUP_BYTES + 1)

/**
 * Decodes a group of events as one JSON list, which takes a third less time than one by one. Their texts begin at
 * `starts`, each after a prefix of `prefixBytes`, and they fill `group`. The result is undefined unless all are flat.
 *
 * No text can reach into the next: a tab between them ends no string legally, and only a list lets `{` follow a comma.
 */
export function decodeFlatEvents(
  group: Uint8Array,
  starts: readonly number[],
  prefixBytes: number,
): { texts: string[]; values: JsonObject[] } | undefined {
  scratch.set(group)
  for (const start of starts) {
    if (group[start] !== OPEN_BRACE) return undefined
    for (let at = start - prefixBytes; at < start - 1; at++) scratch[at] = TAB
    scratch[start - 1] = start === prefixBytes ? OPEN_BRACKET : COMMA
  }
  scratch[group.length] = CLOSE_BRACKET
  try {
    const list = decoder.decode(scratch.subarray(0, group.length + 1))
    if (list.includes('[', prefixBytes) || hasLineBreak(list)) return undefined
    const texts: string[] = []
    for (let start = prefixBytes; start !== -1;) {
      const next = list.indexOf('{', start + 1)
      texts.push(list.slice(start, next === -1 ? -1 : next - prefixBytes))
      start = next
    }
    const values = texts.length === starts.length ? (JSON.parse(list) as JsonObject[]) : []
    return values.length === starts.length ? { texts, values } : undefined
  } catch {
    return undefined
  }
}
