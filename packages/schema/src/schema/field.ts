import { describeValue, excerpt } from '../base/display.js'
import { SchemaError, SiftcastError } from '../base/errors.js'
import { isObject } from '../base/json.js'
import { closestName } from '../base/spelling.js'

/** The line on which a key or an item of an object or list was written, if it came from a file. */
export type LineFinder = (container: object, key: string | number) => number | undefined

/** One value in a schema's definition, which knows its place, so that a refusal can name it. */
export class Field {
  constructor(
    readonly value: unknown,
    private readonly lineOf?: LineFinder,
    private readonly place = '',
    private readonly line?: number,
  ) {}

  get isAbsent(): boolean {
    return this.value === undefined || this.value === null
  }

  refusal(problem: string): SchemaError {
    const where = [this.line === undefined ? '' : `line ${this.line}`, this.place].filter(Boolean).join(', ')
    return new SchemaError(`bad schema${where ? ` at ${where}` : ''}: ${problem}`)
  }

  expected(what: string): SchemaError {
    return this.refusal(`expected ${what}, but found ${describeValue(this.value ?? undefined)}`)
  }

  get(key: string): Field {
    const { value } = this
    return this.child(key, isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined)
  }

  optional<T>(read: (field: Field) => T): T | undefined {
    return this.isAbsent ? undefined : read(this)
  }

  entries(what: string): [string, Field][] {
    if (!isObject(this.value)) throw this.expected(what)
    return Object.entries(this.value).map(([key, value]) => [key, this.child(key, value)])
  }

  /** `aliases` maps words that people bring from other schema languages to ours. */
  allowKeys(keys: readonly string[], aliases: Aliases = {}): void {
    for (const [key, field] of this.entries(`an object with the keys ${keys.join(', ')}`)) {
      if (!keys.includes(key)) throw field.refusal(`unknown key; ${suggest(key, keys, aliases)}`)
    }
  }

  items(what: string): Field[] {
    if (!Array.isArray(this.value)) throw this.expected(what)
    return Array.from(this.value, (item: unknown, position) => this.child(position, item))
  }

  /** A lone value stands for a list of one. */
  oneOrMore(): Field[] {
    return Array.isArray(this.value) ? this.items('a list') : this.isAbsent ? [] : [this]
  }

  text(what = 'text'): string {
    if (typeof this.value === 'string' && this.value.isWellFormed()) return this.value
    const isUnquoted = typeof this.value === 'number' || typeof this.value === 'boolean'
    throw this.expected(isUnquoted ? `${what} (put it in quotes)` : what)
  }

  number(): number {
    if (typeof this.value === 'number' && Number.isFinite(this.value)) return this.value + 0
    throw this.expected('a number')
  }

  integer(least: number, most: number): number {
    const { value } = this
    if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value
    throw this.expected(`a whole number from ${least} to ${most}`)
  }

  boolean(): boolean {
    if (typeof this.value === 'boolean') return this.value
    throw this.expected('true or false')
  }

  /** Runs a parser of values, and gives its refusal this field's place. */
  parsed<T>(parse: () => T): T {
    try {
      return parse()
    } catch (error) {
      throw error instanceof SiftcastError ? this.refusal(error.message) : error
    }
  }

  private child(key: string | number, value: unknown): Field {
    const step = typeof key === 'number' ? `[${key}]` : (this.place ? '.' : '') + excerpt(key)
    const line = typeof this.value === 'object' && this.value !== null ? this.lineOf?.(this.value, key) : undefined
    return new Field(value, this.lineOf, this.place + step, line ?? this.line)
  }
}

export type Aliases = Readonly<Record<string, string>>

export function suggest(typed: string, choices: readonly string[], aliases: Aliases = {}): string {
  const word = typed.toLowerCase()
  const meant = Object.hasOwn(aliases, word) ? aliases[word] : closestName(typed, choices)
  return meant ? `did you mean ${meant}?` : `the choices are ${choices.slice(0, 12).map(excerpt).join(', ')}`
}
