import { describeValue } from '../base/display.js'
import { FilterError } from '../base/errors.js'
import type { JsonObject } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { fitsBytes, utf8Length } from '../base/utf8.js'
import { compileCondition, type Condition } from './compile.js'
import { costOf } from './cost.js'
import { pathOfName, spellPath } from './names.js'
import type { FilterArguments } from './operands.js'
import { Parser } from './parser.js'
import { print, printValue } from './print.js'
import { childrenOf, literal, type Expression } from './syntax.js'
import { readToken, syntaxError } from './tokens.js'

/** A filter's evaluator, and nothing else of it. */
export interface CompiledFilter {
  /** Whether the filter is true of `data`, a JSON object. */
  readonly matches: (data: object) => boolean
}

export class Filter {
  /** The syntax tree. It is for this package only. */
  readonly root: Expression
  /** The canonical spelling, which identifies the filter and travels between peers. `''` matches everything. */
  readonly text: string
  /** About the most work that one event takes: the number of nodes, plus the length of each pattern. */
  readonly cost: number
  /** About the most work that each byte of an event adds, since some tests read a whole text or array. */
  readonly scanCost: number
  // Compiled on first use: an index answers for most filters without running them.
  #condition: Condition | undefined

  constructor(root: Expression, text = print(root)) {
    this.root = root
    this.text = text === 'TRUE' ? '' : text
    const { cost, scanCost } = costOf(root)
    this.cost = cost
    this.scanCost = scanCost
  }

  matches(data: JsonObject): boolean {
    return (this.#condition ??= compileCondition(this.root))(data) === true
  }
}

export const EVERYTHING = new Filter(literal(true))

/** Reads a filter, with `args` for its `:NAME` placeholders. Throws a `FilterError`. */
export function parseFilter(text: string, args: FilterArguments = {}): Filter {
  checkText(text)
  const root = new Parser(text, args).whole()
  const canonical = print(root)
  if (fitsBytes(canonical, LIMITS.filterBytes)) return new Filter(root, canonical)
  // Canonical spacing would carry it past the limit, so it keeps the spelling that it came in.
  const filled = fillPlaceholders(text, args)
  return filled === text ? new Filter(root, text) : parseFilter(filled)
}

/** Turns a filter into a test of JSON objects, with no network. Throws a `FilterError`. */
export function compileFilter(text: string): CompiledFilter {
  const parsed = parseFilter(text)
  return { matches: (data) => parsed.matches(data as JsonObject) }
}

/** Whether the filter's result depends on nothing but these attributes, named as in a schema. */
export function readsOnly(filter: Filter, attributeNames: Iterable<string>): boolean {
  const allowed = new Set(Array.from(attributeNames, (name) => spellPath(pathOfName(name))))
  const isWithin = (node: Expression): boolean =>
    node.kind === 'attribute' ? allowed.has(node.spelling) : childrenOf(node).every(isWithin)
  return isWithin(filter.root)
}

function checkText(text: unknown): void {
  if (typeof text !== 'string') throw new FilterError(`a filter is text such as "mag >= 4", not ${describeValue(text)}`)
  if (!fitsBytes(text, LIMITS.filterBytes)) {
    const size = `the filter is ${utf8Length(text)} bytes`
    throw new FilterError(`${size}, over the filter size limit of 64 KiB (filterBytes): split it among subscriptions`)
  }
  if (!text.isWellFormed()) throw syntaxError(text, text.search(/\p{Cs}/u), 'this is half of a Unicode character')
}

function fillPlaceholders(text: string, args: FilterArguments): string {
  let filled = ''
  let copied = 0
  for (let token = readToken(text, 0); token.kind !== 'end'; token = readToken(text, token.end)) {
    if (token.kind !== 'placeholder') continue
    filled += `${text.slice(copied, token.start)} ${printValue(args[token.text] ?? null)} `
    copied = token.end
  }
  return filled + text.slice(copied)
}
