// JSON is read as text here, since parsing it would round large integers and reorder keys. A browser loads this folder's
// files as they are, so they can import nothing from outside it.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g
/** Deeper levels are indented no further, or the spaces would grow with the square of the depth. */
const MAX_INDENTS = 16

const tokensOf = (json: string): string[] => json.match(TOKEN) ?? []
const opens = (token: string | undefined): boolean => token === '{' || token === '['
const closes = (token: string | undefined): boolean => token === '}' || token === ']'

export const isNumber = (json: string): boolean => /^-?\d/.test(json)

/** The JSON text of each member of an object. */
export function membersOf(json: string): Map<string, string> {
  const members = new Map<string, string>()
  let member: string[] = []
  let depth = 0
  for (const token of tokensOf(json).slice(1)) {
    if (depth === 0 && (token === ',' || token === '}')) {
      const [name, , ...value] = member
      if (name !== undefined) members.set(JSON.parse(name) as string, value.join(''))
      member = []
      continue
    }
    depth += Number(opens(token)) - Number(closes(token))
    member.push(token)
  }
  return members
}

/** Only white space differs from what was given. */
export function indented(json: string): string {
  let depth = 0
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, MAX_INDENTS))}`
  const spaced = tokensOf(json).map((token, at, tokens) => {
    depth += Number(opens(token)) - Number(closes(token))
    if (opens(token)) return closes(tokens[at + 1]) ? token : token + newLine()
    if (closes(token)) return opens(tokens[at - 1]) ? token : newLine() + token
    return token === ',' ? token + newLine() : token === ':' ? ': ' : token
  })
  return spaced.join('')
}
