import type { Path } from '@siftcast/schema'
import { InputError, quote } from '../base/input-errors.js'

type Values = readonly (string | undefined)[]
type Branch = Map<string | number, Branch | number>

/** Gives what builds an event's JSON from the JSON of its values, which come in the order of the paths. */
export function objectLayout(paths: readonly Path[]): (values: Values) => string {
  const root: Branch = new Map()
  for (const [index, path] of paths.entries()) {
    let branch = root
    for (const [depth, step] of path.entries()) {
      const isLast = depth === path.length - 1
      const next = branch.get(step) ?? (isLast ? index : new Map<string | number, Branch | number>())
      if (typeof next === 'number' ? next !== index : isLast) {
        throw new InputError(`${quote(path.slice(0, depth + 1).join('.'))} is given more than one value; rename one`)
      }
      branch.set(step, next)
      if (typeof next !== 'number') branch = next
    }
  }
  const write = writerOf(root)
  return (values) => write(values) ?? '{}'
}

/** A branch with no value in it is absent, like a blank cell. */
function writerOf(node: Branch | number): (values: Values) => string | undefined {
  if (typeof node === 'number') return (values) => values[node]
  const children = [...node].map(([step, child]) => ({
    step,
    key: `${JSON.stringify(String(step))}:`,
    write: writerOf(child),
  }))
  if (children.length > 0 && children.every(({ step }) => typeof step === 'number')) {
    return (values) => {
      const elements: string[] = []
      for (const { step, write } of children) {
        const json = write(values)
        if (json !== undefined) elements[Number(step)] = json
      }
      return elements.length === 0 ? undefined : `[${Array.from(elements, (json?: string) => json ?? 'null').join()}]`
    }
  }
  return (values) => {
    let members = ''
    for (const { key, write } of children) {
      const json = write(values)
      if (json !== undefined) members += (members === '' ? '{' : ',') + key + json
    }
    return members === '' ? undefined : `${members}}`
  }
}
