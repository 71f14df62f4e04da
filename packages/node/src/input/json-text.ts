// These read valid JSON as text, because parsing it could change a number's digits or the order of keys.
import { endOfString, endOfValue } from '@siftcast/schema'

const QUOTE = 0x22

/** The same JSON with no white space between its tokens. */
export function compactJson(json: string): string {
  let compact = ''
  let from = 0
  for (let at = 0; at < json.length; at++) {
    const char = json.charCodeAt(at)
    if (char === QUOTE) {
      at = endOfString(json, at) - 1
    } else if (char <= 0x20) {
      compact += json.slice(from, at)
      from = at + 1
    }
  }
  return compact + json.slice(from)
}

/** The names and the values, as written, of a JSON object. */
export function membersOf(json: string): [name: string, value: string][] {
  const members: [string, string][] = []
  for (let at = json.indexOf('"'); at !== -1; at = json.indexOf('"', at)) {
    const nameEnd = endOfString(json, at)
    const name = JSON.parse(json.slice(at, nameEnd)) as string
    const valueStart = json.indexOf(':', nameEnd) + 1
    at = endOfValue(json, valueStart)
    members.push([name, json.slice(valueStart, at).trim()])
  }
  return members
}

/** The values, as written, of a JSON array. */
export function elementsOf(json: string): string[] {
  const elements: string[] = []
  for (let at = 0; at < json.length && json[at] !== ']';) {
    const start = at + 1
    at = endOfValue(json, start)
    elements.push(json.slice(start, at).trim())
  }
  return elements.filter((element) => element !== '')
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
