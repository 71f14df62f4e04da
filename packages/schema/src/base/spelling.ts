const LONGEST_COMPARED = 64

/** The one of `names` that `typed` is most likely a slip for. */
export function closestName(typed: string, names: Iterable<string>): string | undefined {
  if (typed.length > LONGEST_COMPARED) return undefined
  const wanted = simplify(typed)
  let closest: string | undefined
  let toBeat = wanted.length <= 1 ? 1 : wanted.length <= 4 ? 2 : 3
  for (const name of names) {
    const candidate = simplify(name)
    if (Math.abs(candidate.length - wanted.length) >= toBeat) continue
    const edits = countEdits(wanted, candidate)
    if (edits < toBeat) [closest, toBeat] = [name, edits]
  }
  return closest
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[\s_"-]/g, '')
}

/** Insertions, deletions, replacements and swaps of neighbours. */
function countEdits(a: string, b: string): number {
  const at = (row: number[], column: number): number => row[column] ?? Infinity
  let older: number[] = []
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column)
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1]
    for (let j = 0; j < b.length; j++) {
      const replaced = at(previous, j) + (a[i] === b[j] ? 0 : 1)
      const swapped = a[i] === b[j - 1] && a[i - 1] === b[j] ? at(older, j - 1) + 1 : Infinity
      row.push(Math.min(replaced, swapped, at(previous, j + 1) + 1, at(row, j) + 1))
    }
    older = previous
    previous = row
  }
  return at(previous, b.length)
}
