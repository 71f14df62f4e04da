import { foldCase, widthAt } from '../text/characters.js'

/** What lies between two `%`: literal text, and a `null` for each `_`. */
export type Stretch = readonly (string | null)[]

export function likeFault(pattern: string, escape: string | undefined): string | undefined {
  if (escape === undefined) return undefined
  if (Array.from(escape).length !== 1) return 'ESCAPE takes exactly one character'
  let isEscaped = false
  for (const character of pattern) isEscaped = !isEscaped && character === escape
  return isEscaped ? 'the pattern ends with its escape character; double it to match it' : undefined
}

/** Splits a pattern at each run of `%`. */
export function stretchesOf(pattern: string, escape: string | undefined): Stretch[] {
  let stretch: (string | null)[] = []
  const stretches = [stretch]
  let isEscaped = false
  for (const character of pattern) {
    const isSpecial: boolean = !isEscaped
    isEscaped = isSpecial && character === escape
    if (isEscaped) continue
    if (isSpecial && character === '%') {
      if (stretch.length > 0 || stretches.length === 1) stretches.push((stretch = []))
    } else if (isSpecial && character === '_') stretch.push(null)
    else stretch.push(typeof stretch.at(-1) === 'string' ? `${stretch.pop() ?? ''}${character}` : character)
  }
  return stretches
}

export function compileLike(
  pattern: string,
  escape: string | undefined,
  ignoresCase = false,
): (text: string) => boolean {
  const stretches = stretchesOf(pattern, escape)
  if (!ignoresCase) return compileStretches(stretches)
  const fits = compileStretches(stretches.map((stretch) => stretch.map((piece) => piece && foldCase(piece))))
  return (text) => fits(foldCase(text))
}

/** The earliest place for a stretch is always the best one, so no choice is ever taken back. */
function compileStretches([head = [], ...middle]: readonly Stretch[]): (text: string) => boolean {
  const tail = middle.pop()?.toReversed()
  if (!tail) return (text) => endOfStretch(head, text, 0) === text.length
  return (text) => {
    let at = endOfStretch(head, text, 0)
    for (const stretch of middle) {
      if (at < 0) break
      at = endOfFirst(stretch, text, at)
    }
    return at >= 0 && at <= startOfTail(tail, text)
  }
}

/** Where the stretch ends if it stands at `at`, or else -1. */
function endOfStretch(stretch: Stretch, text: string, at: number): number {
  for (const piece of stretch) {
    if (piece === null ? at >= text.length : !text.startsWith(piece, at)) return -1
    at += piece?.length ?? widthAt(text, at)
  }
  return at
}

function endOfFirst(stretch: Stretch, text: string, from: number): number {
  const lead = stretch[0]
  for (let at = from; at < text.length; at += widthAt(text, at)) {
    if (lead) at = text.indexOf(lead, at)
    if (at < 0) break
    const end = endOfStretch(stretch, text, at)
    if (end >= 0) return end
  }
  return -1
}

function startOfTail(reversed: Stretch, text: string): number {
  let at = text.length
  for (const piece of reversed) {
    if (piece === null ? at <= 0 : !text.endsWith(piece, at)) return -1
    at -= piece?.length ?? widthAt(text, at - 2)
  }
  return at
}
