import type { Path } from './path.js'

/** Replaces one value in valid JSON text, and leaves every other character as it was written. The path must exist. */
export function spliceValue(json: string, path: Path, replacement: string): string {
  let start = 0
  for (const step of path) start = findMember(json, start, step)
  return json.slice(0, start) + replacement + json.slice(endOfValue(json, start))
}

/** Where a member's value starts. Of repeated names the last counts, as in `JSON.parse`. */
function findMember(json: string, container: number, step: string | number): number {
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

function endOfString(json: string, start: number): number {
  let at = start + 1
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1
  return at + 1
}

function endOfValue(json: string, start: number): number {
  let depth = 0
  let at = start
  while (at < json.length) {
    const character = json[at]
    if (character === '{' || character === '[') depth++
    else if (character === '}' || character === ']') {
      if (depth-- === 0) break
    } else if (depth === 0 && (character === ',' || character === ' ' || character === '\t')) break
    at = character === '"' ? endOfString(json, at) : at + 1
  }
  return at
}
