import { describeValue } from '../base/display.js'
import type { FilterError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { closestName } from '../base/spelling.js'
import { readToken, syntaxError, type Token } from './tokens.js'

const QUANTITY_REMEDY = `put text in 'single quotes', and a name that starts with a digit in "double quotes"`

/** A place in a text's tokens, and the errors that point at one. */
export class TokenCursor {
  protected token: Token
  /** What a misspelt word may have meant, where no name can stand. */
  protected operatorWords = ['AND', 'OR', 'BETWEEN', 'LIKE', 'ILIKE', 'MATCHES', 'CONTAINS', 'ESCAPE', 'SATISFIES']
  private depth = 0

  /** `noun` is what errors call the text. */
  constructor(
    protected readonly text: string,
    private readonly noun: string,
  ) {
    this.token = readToken(text, 0, noun)
  }

  protected after(token: Token): Token {
    return readToken(this.text, token.end, this.noun)
  }

  protected advance(): Token {
    const token = this.token
    this.token = this.after(token)
    return token
  }

  /** Whether the token is this symbol or bare word, given in capitals. The word need not be reserved. */
  protected sees(text: string, token = this.token): boolean {
    if (token.kind === 'word') return token.text.length === text.length && capitalsOf(token) === text
    return token.text === text && (token.kind === 'keyword' || token.kind === 'symbol')
  }

  protected accept(text: string): boolean {
    const isThere = this.sees(text)
    if (isThere) this.advance()
    return isThere
  }

  protected expect(text: string, expected: string): void {
    if (!this.accept(text)) throw this.unexpected(expected)
  }

  /** The token as it was typed. A duration is a `number` or a `quantity` spelt like `7d`. */
  protected spelling({ start, end } = this.token): string {
    return this.text.slice(start, end)
  }

  protected nested<Node>(parse: () => Node): Node {
    if (++this.depth > LIMITS.filterDepth) {
      const problem = `it passes the depth limit of ${LIMITS.filterDepth} levels (filterDepth); flatten it`
      throw this.fault(this.token, problem)
    }
    const node = parse()
    this.depth--
    return node
  }

  protected unexpected(expected: string, remedy?: string): FilterError {
    const { kind, text } = this.token
    const found = kind === 'end' ? 'the end' : describeValue(this.spelling())
    if (kind === 'quantity') return this.fault(this.token, `${found} is not a number; ${QUANTITY_REMEDY}`)
    if (this.sees('%') || this.text.slice(0, this.token.start).endsWith('%')) {
      remedy = "a pattern goes in quotes, as in name LIKE 'a%'"
    } else if (kind === 'word') {
      const meant = closestName(text, this.operatorWords)
      remedy ??= meant
        ? `did you mean ${meant}?`
        : `text goes in 'single quotes', and a name with spaces in "double quotes"`
    }
    return this.fault(this.token, `expected ${expected}, but found ${found}${remedy ? `; ${remedy}` : ''}`)
  }

  protected fault(token: Token, problem: string): FilterError {
    return syntaxError(this.text, token.start, problem, this.noun)
  }
}

/** Only ASCII changes, or `ılıke` would be ILIKE. */
export function capitalsOf({ text }: Token): string {
  return /^\w+$/.test(text) ? text.toUpperCase() : text
}
