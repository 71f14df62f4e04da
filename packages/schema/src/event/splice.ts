import type { Path } from './path.js'

/** Replaces one value in valid JSON text, and leaves every other character as it was written. The path must exist. */
export function spliceValue(json: string, path: Path, replacement: string): string {
  const start = startOf(json, path)
  return json.slice(0, start) + replacement + json.slice(start + textFrom(json, start).length)
}

/** One value as it is written in valid JSON text. The path must exist. */
export function textAt(json: string, path: Path): string {
  return textFrom(json, startOf(json, path))
}

function startOf(json: string, path: Path): number {
  return path.reduce<number>((start, step) => findMember(json, start, step), json.indexOf('{'))
}

function textFrom(json: string, start: number): string {
  return json.slice(start, endOfValue(json, start)).trimEnd()
}

/** Where a member's value starts. Of repeated names the last counts, as in `JSON.parse`. */
export function findMember(json: string, container: number, step: string | number): number {
  let found = container
  let at = skipSeparators(json, container + 1)
  for (let position = 0; at < json.length && json[at] !== '}' && json[at] !== ']'; position++) {
    if (typeof step === 'string') {
      const end = endOfString(json, at)
      const written = json.slice(at + 1, end - 1)
      const name: unknown = written.includes('\\') ? JSON.parse(`"${written}"`) : written
      at = skipSeparators(json, end)
      if (name === step) found = at
    } else if (position === step) return at
    at = skipSeparators(json, endOfValue(json, at))
  }
  return found
}

function skipSeparators(json: string, at: number): number {
  while (json[at] === ' ' || json[at] === ',' || json[at] === ':' || json[at] === '\t') at++
  return at
}

/** The offset after the string that opens at `start`, or the text's length if it never closes. */
export function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at !== -1; at = json.indexOf('"', at + 1)) {
    let backslashes = 0
    while (json[at - 1 - backslashes] === '\\') backslashes++
    if (backslashes % 2 === 0) return at + 1
  }
  return json.length
}

/** The offset of the comma or bracket that follows the value at `start`. */
export function endOfValue(json: string, start: number): number {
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
