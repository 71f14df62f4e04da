import { closestName } from '@siftcast/schema'
import { quote, UsageError } from '../../base/input-errors.js'

/** A misspelt `filter` must not quietly match everything, so only known names pass. */
export function checkParameters(query: URLSearchParams, known: string[]): void {
  for (const name of query.keys()) {
    if (!known.includes(name)) {
      const closest = closestName(name, known)
      const remedy =
        closest === undefined ? `this route takes ${known.join(', ') || 'none'}` : `did you mean ${closest}?`
      throw new UsageError(`unknown parameter ${quote(name)}; ${remedy}`)
    }
    if (query.getAll(name).length > 1) throw new UsageError(`the parameter ${name} is repeated; give it once`)
  }
}

export function countIn(query: URLSearchParams, name: string): number | undefined {
  const value = query.get(name)
  if (value === null) return undefined
  if (/^0*[1-9]\d{0,14}$/.test(value)) return Number(value)
  throw new UsageError(`the parameter ${name} is ${quote(value)}; give a whole number above 0`)
}

export function flagIn(query: URLSearchParams, name: string): boolean {
  const value = query.get(name) ?? 'false'
  if (value === 'true' || value === '') return true
  if (value === 'false') return false
  throw new UsageError(`the parameter ${name} is ${quote(value)}; give true or false`)
}
