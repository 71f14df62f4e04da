import { type Declaration, looseName } from '../declarations.js'
import { InputError, quote, UsageError } from '../../base/input-errors.js'
import type { ColumnInfo, NamedInput } from '../options.js'
import type { CsvRecord } from './records.js'

export type NamedColumn = Omit<ColumnInfo, 'type'>

/** A name for each column: the declared one that its heading means, or else the heading. */
export function nameColumns(header: CsvRecord, declarations: Declaration[], { name, warn }: NamedInput): NamedColumn[] {
  const named = header.cells.slice(0, header.cells.findLastIndex((cell) => cell !== '') + 1)
  const headings = named.map((cell, index) => cell.trim().replace(/\s*\n\s*/g, ' ') || `column${index + 1}`)
  const declared = new Map<number, Declaration>()
  const absent: string[] = []

  for (const declaration of declarations) {
    const [index, second] = columnsMeant(declaration, headings, declarations)
    if (index !== undefined && second !== undefined) {
      throw new InputError(
        `${name}: columns ${index + 1} and ${second + 1} are both ${quote(declaration.name)}; rename one`,
      )
    }
    if (index !== undefined) declared.set(index, declaration)
    else if (!declaration.isFromFlag) absent.push(declaration.name)
    else
      throw new UsageError(
        `--type names ${quote(declaration.name)}, but ${name} has the columns ${headings.join(', ')}`,
      )
  }
  if (absent.length > 0) warn(`${name} has no column for the schema's ${absent.join(', ')}; check the header`)

  const taken = new Set<string>()
  const reserved = new Set(headings)
  return headings.map((heading, index) => {
    const declaration = declared.get(index)
    let unique = declaration?.path === undefined ? heading : declaration.name
    for (let copy = 2; taken.has(unique) || (copy > 2 && reserved.has(unique)); copy++) unique = `${heading}_${copy}`
    if (declaration === undefined && unique !== heading) {
      warn(`${name} has two columns named ${quote(heading)}; column ${index + 1} is read as ${quote(unique)}`)
    }
    taken.add(unique)
    return { name: unique, path: declaration?.path ?? [unique], declaration }
  })
}

/** The columns with exactly this name, or else the loose matches that no other declaration names exactly. */
function columnsMeant(wanted: Declaration, headings: readonly string[], all: readonly Declaration[]): number[] {
  const indices = [...headings.keys()]
  const exact = indices.filter((index) => headings[index] === wanted.name)
  if (exact.length > 0) return exact
  const loose = looseName(wanted.name)
  return indices.filter((index) => {
    const heading = headings[index] ?? ''
    return looseName(heading) === loose && !all.some(({ name }) => name === heading)
  })
}
