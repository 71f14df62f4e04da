import { UsageError } from '../api/errors.js'

/** Text such as `'false'` would otherwise count as on. */
export function resolveSwitch(name: string, given: unknown, byDefault: boolean): boolean {
  const value = given ?? byDefault
  if (typeof value === 'boolean') return value
  throw new UsageError(`${name} must be true or false`)
}
