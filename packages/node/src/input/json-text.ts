/** Work on the text of valid JSON, for where parsing it would change a number's digits or the order of keys. */

const QUOTE = 0x22
const BACKSLASH = 0x5c

/** The offset after the string that opens at `start`, or -1 when it does not close. */
export function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at !== -1; at = json.indexOf('"', at + 1)) {
    let backslashes = 0
    while (json.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++
    if (backslashes % 2 === 0) return at + 1
  }
  return -1
}

/** The same JSON with no white space between its tokens. */
export function compactJson(json: string): string {
  let compact = ''
  let from = 0
  for (let at = 0; at < json.length; at++) {
    const char = json.charCodeAt(at)
    if (char === QUOTE) {
      const end = endOfString(json, at)
      if (end === -1) break
      at = end - 1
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

/** The offset of the comma or bracket that follows the value at `start`. */
function endOfValue(json: string, start: number): number {
  let depth = 0
  for (let at = start; at < json.length; at++) {
    const char = json[at]
    if (char === '"') at = endOfString(json, at) - 1
    else if (char === '{' || char === '[') depth++
    else if (depth === 0 && (char === ',' || char === '}' || char === ']')) return at
    else if (char === '}' || char === ']') depth--
  }
  return json.length
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
