import { describeValue } from '../base/display.js'
import { FilterError, messageOf } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { formatDuration, parseDuration } from '../base/quantity.js'
import { fitsBytes } from '../base/utf8.js'
import { referenceTo } from '../filter/names.js'
import type { FilterArguments } from '../filter/operands.js'
import { Parser } from '../filter/parser.js'
import { literal, type Expression } from '../filter/syntax.js'
import { afterSpace, syntaxError, type Token } from '../filter/tokens.js'
import { checkDomainName } from '../schema/domain-name.js'
import { resolve, type Draft, type DraftColumn } from './resolve.js'
import { AGGREGATES, type Aggregate, type Link, type Query, type Source, type Window } from './syntax.js'

const MAX_SOURCES = 16
const MAX_WINDOWS_PER_EVENT = 4096
const MAX_DURATION_MS = 3650 * 86_400_000

const BARE_DOMAIN = /([^\s"'(),;:][^\s"'(),;]*)/y
const ORDER_OF_CLAUSES = 'the clauses go in the order FROM, JOIN or FOLLOWED BY, WHERE, WINDOW, GROUP BY, HAVING'

/** What to say of a word that stands where the query should end. None of them is taken for an alias without AS. */
const CLAUSE_WORDS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    'JOIN FOLLOWED ON WITHIN WHERE WINDOW GROUP HAVING'.split(' ').map((word) => [word, ORDER_OF_CLAUSES]),
  ),
  ORDER: 'results come in the order of time, and there is no ORDER BY',
  LIMIT: 'there is no LIMIT; leave the loop, or give --count',
  INNER: 'write JOIN alone',
  LEFT: 'for events with no partner, write NOT FOLLOWED BY',
}

/** Reads a query, with `args` for its `:NAME` placeholders. Throws a `FilterError`. */
export function parseQuery(text: string, args: FilterArguments = {}): Query {
  if (typeof text !== 'string')
    throw new FilterError(`a query is text such as "SELECT * FROM quakes", not ${describeValue(text)}`)
  if (!fitsBytes(text, LIMITS.filterBytes))
    throw new FilterError('the query is over the size limit of 64 KiB (filterBytes): shorten it')
  if (!text.isWellFormed())
    throw syntaxError(text, text.search(/\p{Cs}/u), 'this is half of a Unicode character', 'query')
  return resolve(new QueryParser(text.trimEnd(), args).draft())
}

/** Reads the clauses, and leaves their expressions to the parser of filters. */
class QueryParser extends Parser {
  private readonly offsets = new Map<object, number>()
  private readonly aggregates = new Map<Expression, Aggregate>()

  constructor(text: string, args: FilterArguments) {
    super(text, args, 'query')
    this.operatorWords = [...this.operatorWords, 'SELECT', 'FROM', 'EVERY', ...Object.keys(CLAUSE_WORDS)]
  }

  draft(): Draft {
    const { text, offsets, aggregates } = this
    if (!this.accept('SELECT')) throw this.unexpected('SELECT', 'a query is like SELECT mag FROM quakes WHERE mag > 4')
    if (this.sees('DISTINCT') && this.after(this.token).kind === 'word' && !this.seesAfter('FROM', 'AS'))
      throw this.fault(this.token, 'there is no DISTINCT; use GROUP BY')
    const starOffset = this.token.start
    const columns = this.accept('*') ? undefined : this.separated(() => this.column())
    if (!this.sees('FROM'))
      throw this.unexpected(columns ? 'AS, a comma or FROM' : 'FROM after *', this.columnRemedy(columns))
    const sources = [this.source(undefined)]
    for (let kind; (kind = this.linkKind());) {
      if (sources.length === MAX_SOURCES) throw this.fault(this.token, `a query joins ${MAX_SOURCES} events at most`)
      sources.push(this.source(kind))
    }
    const where = this.accept('WHERE') ? this.condition() : literal(true)
    const window = this.accept('WINDOW') ? this.window() : undefined
    const keys = this.accept('GROUP') ? this.groupBy() : []
    const having = this.accept('HAVING') ? this.condition() : undefined
    if (this.token.kind !== 'end') throw this.unexpected('an operator, a clause or the end', this.clauseRemedy())
    return { text, offsets, aggregates, starOffset, columns, sources, where, window, keys, having }
  }

  protected override name(first = this.advance()): Expression {
    return this.placed({ ...super.name(first) }, first)
  }

  /** An aggregate stands in the tree as an attribute, which `resolve` points at a group's value. */
  protected override call(name: string, start: Token): Expression {
    const aggregate = AGGREGATES.find((each) => each === name)
    if (aggregate === undefined) return super.call(name, start)
    if (this.sees('DISTINCT') && this.after(this.token).kind === 'word')
      throw this.fault(this.token, 'there is no DISTINCT; use GROUP BY')
    const operand = aggregate === 'COUNT' && this.accept('*') ? undefined : this.expression()
    this.expect(')', 'a closing )')
    const node = this.placed({ ...referenceTo([aggregate]) }, start)
    this.aggregates.set(node, { name: aggregate, operand })
    return node
  }

  private column(): DraftColumn {
    const start = this.token
    const value = this.expression()
    const written = this.text.slice(start.start, this.token.start).trim()
    return this.placed({ value, written, given: this.accept('AS') ? this.label() : undefined }, start)
  }

  private label(): string {
    if (this.token.kind === 'word' || this.token.kind === 'quoted') return this.advance().text
    throw this.unexpected('a name after AS', 'an unusual name goes in "double quotes"')
  }

  /** Stops at the last word, which the domain follows. */
  private linkKind(): Link['kind'] | undefined {
    if (this.sees('JOIN')) return 'JOIN'
    const isAbsence = this.accept('NOT')
    if (!isAbsence && !this.sees('FOLLOWED')) return undefined
    this.expect('FOLLOWED', 'FOLLOWED BY after NOT')
    if (!this.sees('BY')) throw this.unexpected('BY after FOLLOWED')
    return isAbsence ? 'NOT FOLLOWED BY' : 'FOLLOWED BY'
  }

  private source(kind: Link['kind'] | undefined): Source {
    const domain = this.domain()
    const start = this.token
    const hasAlias = start.kind === 'quoted' || (start.kind === 'word' && this.clauseRemedy() === undefined)
    const alias = this.accept('AS') || hasAlias ? this.label() : domain
    if (kind === undefined) return { domain, alias, link: undefined }
    this.expect('ON', 'ON and a condition')
    const on = this.condition()
    if (!this.accept('WITHIN')) throw this.unexpected('WITHIN and a duration, such as WITHIN 5m')
    return this.placed({ domain, alias, link: { kind, on, withinMs: this.duration(0) } }, start)
  }

  /** A name such as `plant/line-2` is no token, so it is read from the text after the present one. */
  private domain(): string {
    BARE_DOMAIN.lastIndex = afterSpace(this.text, this.token.end, 'query')
    const [, bare] = BARE_DOMAIN.exec(this.text) ?? []
    const end = BARE_DOMAIN.lastIndex
    this.token = bare ? { kind: 'quoted', text: bare, start: end - bare.length, end } : this.after(this.token)
    const start = this.token
    if (start.kind !== 'quoted' && start.kind !== 'placeholder')
      throw this.unexpected('the name of a domain', 'an unusual one goes in "double quotes"')
    const name = start.kind === 'quoted' ? this.advance().text : this.textOfArgument()
    this.checked(start, () => checkDomainName(name))
    return name
  }

  private window(): Window {
    const sizeMs = this.duration(1)
    if (!this.accept('EVERY')) return { sizeMs, stepMs: sizeMs }
    const start = this.token
    const stepMs = this.duration(1)
    if (sizeMs <= MAX_WINDOWS_PER_EVENT * stepMs) return { sizeMs, stepMs }
    throw this.fault(start, `each event would lie in more than ${MAX_WINDOWS_PER_EVENT} windows; take a longer step`)
  }

  private duration(leastMs: number): number {
    const start = this.token
    if (start.kind === 'end') throw this.unexpected('a duration such as 5m')
    const text = start.kind === 'placeholder' ? this.textOfArgument() : this.spelling(this.advance())
    const ms = this.checked(start, () => parseDuration(text))
    if (ms >= leastMs && ms <= MAX_DURATION_MS) return ms
    throw this.fault(start, `this duration must lie between ${leastMs}ms and ${formatDuration(MAX_DURATION_MS)}`)
  }

  private groupBy(): Expression[] {
    this.expect('BY', 'BY after GROUP')
    return this.separated(() => {
      const start = this.token
      const key = this.expression()
      if (key.kind === 'literal')
        throw this.fault(start, "GROUP BY takes an expression or a column's name, not a value")
      return key
    })
  }

  private textOfArgument(): string {
    const { value } = this.argument(this.advance())
    return String(value)
  }

  private separated<Item>(read: () => Item): Item[] {
    const items = [read()]
    while (this.accept(',')) items.push(read())
    return items
  }

  private seesAfter(...words: string[]): boolean {
    return words.some((word) => this.sees(word, this.after(this.token)))
  }

  private columnRemedy(columns: readonly DraftColumn[] | undefined): string | undefined {
    if (/^from$/i.test(columns?.at(-1)?.written ?? '')) return 'a column is missing before FROM'
    const isName = this.token.kind === 'word' && columns !== undefined && this.seesAfter(',', 'FROM')
    return isName ? `to name the column, write AS ${this.spelling()}` : undefined
  }

  private clauseRemedy(): string | undefined {
    return Object.entries(CLAUSE_WORDS).find(([word]) => this.sees(word))?.[1]
  }

  private checked<Result>(place: Token, check: () => Result): Result {
    try {
      return check()
    } catch (error) {
      throw this.fault(place, messageOf(error))
    }
  }

  private placed<Node extends object>(node: Node, { start }: Token): Node {
    this.offsets.set(node, start)
    return node
  }
}
