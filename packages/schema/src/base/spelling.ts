import editDistance from 'damerau-levenshtein'

const LONGEST_COMPARED = 64

/** The one of `names` that `typed` is most likely a slip for. */
export function closestName(typed: string, names: Iterable<string>, maxEdits = 2): string | undefined {
  if (typed.length > LONGEST_COMPARED) return undefined
  const wanted = simplify(typed)
  let closest: string | undefined
  let toBeat = 1 + Math.min(maxEdits, wanted.length <= 1 ? 0 : wanted.length <= 4 ? 1 : 2)
  for (const name of names) {
    const candidate = simplify(name)
    if (Math.abs(candidate.length - wanted.length) >= toBeat) continue
    const edits = editDistance(wanted, candidate).steps
    if (edits < toBeat) [closest, toBeat] = [name, edits]
  }
  return closest
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[\s_"-]/g, '')
}
