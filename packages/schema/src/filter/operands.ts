import { describeValue } from '../base/display.js'
import { isScalar, type Scalar } from '../base/json.js'
import type { Path } from '../event/path.js'
import { TokenCursor } from './cursor.js'
import { likeFault } from './like.js'
import { literal, type Literal } from './syntax.js'
import type { Token } from './tokens.js'
import { topicFault } from './topic.js'

/** The values of a filter's `:NAME` placeholders. */
export type FilterArguments = Readonly<Record<string, Scalar | null>>

/** Reads the parts of an expression that have no expression inside: constants, patterns and paths. */
export class OperandReader extends TokenCursor {
  constructor(
    text: string,
    protected readonly args: FilterArguments,
    noun = 'filter',
  ) {
    super(text, noun)
  }

  protected constant(): Literal {
    if (this.accept('TRUE')) return literal(true)
    if (this.accept('FALSE')) return literal(false)
    if (this.accept('NULL')) return literal(null)
    switch (this.token.kind) {
      case 'string':
        return literal(this.advance().text)
      case 'number':
        return this.number(this.advance())
      case 'placeholder':
        return this.argument(this.advance())
      case 'keyword':
        throw this.unexpected('a name or a value', 'a name that is a keyword goes in "double quotes"')
      default:
        throw this.unexpected('a name or a value')
    }
  }

  /** `first` is the name that it starts with, already read. */
  protected path(first: Token): Path {
    const path: [string, ...(string | number)[]] = [first.text]
    while (this.sees('.') || this.sees('[')) {
      const isKey = this.advance().text === '.'
      const { kind } = this.token
      // After a dot, a keyword is just a name.
      const text = kind === 'keyword' ? this.spelling() : this.token.text
      if (isKey && kind !== 'word' && kind !== 'quoted' && kind !== 'keyword')
        throw this.unexpected('a name after the dot')
      if (!isKey && (kind !== 'number' || !/^\d{1,9}$/.test(text))) throw this.unexpected('a position such as [0]')
      this.advance()
      path.push(isKey ? text : Number(text))
      if (!isKey) this.expect(']', 'a closing ]')
    }
    return path
  }

  protected likePattern(): { pattern: string; escape: string | undefined } {
    const start = this.token
    const pattern = this.string("a pattern in single quotes, such as 'a%'")
    const escape = this.accept('ESCAPE') ? this.string("a character in single quotes, such as '!'") : undefined
    const fault = likeFault(pattern, escape)
    if (fault) throw this.fault(start, fault)
    return { pattern, escape }
  }

  protected topicPattern(): string {
    const start = this.token
    const pattern = this.string("a pattern in single quotes, such as 'plant/+/temp/#'")
    const fault = topicFault(pattern)
    if (fault) throw this.fault(start, fault)
    return pattern
  }

  protected string(expected: string): string {
    const start = this.token
    if (start.kind !== 'string' && start.kind !== 'placeholder') throw this.unexpected(expected)
    const { value } = this.constant()
    if (typeof value === 'string') return value
    throw this.fault(start, `:${start.text} must be text here`)
  }

  private number(token: Token): Literal {
    const digits = token.text.replace(/^0x/i.test(token.text) ? /l$/i : /[lfd]$/i, '')
    const value = Number(digits)
    if (!Number.isFinite(value)) throw this.fault(token, 'this number is too large')
    const isLossy = /^\d+$/.test(digits) && String(value) !== digits
    return isLossy ? { kind: 'literal', value, spelling: digits } : literal(value)
  }

  protected argument(token: Token): Literal {
    const name = token.text
    const value: unknown = Object.hasOwn(this.args, name) ? this.args[name] : undefined
    if (value === undefined) throw this.fault(token, `:${name} has no value; give it one, as with --arg ${name}=VALUE`)
    const isSound =
      typeof value === 'string' ? value.isWellFormed() : typeof value !== 'number' || Number.isFinite(value)
    if (value === null || (isScalar(value) && isSound)) return literal(value)
    throw this.fault(token, `:${name} must be text, a finite number, a boolean or null, not ${describeValue(value)}`)
  }
}
