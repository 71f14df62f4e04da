import { excerpt } from '../base/display.js'
import type { Scalar } from '../base/json.js'
import { print, printValue } from '../filter/print.js'
import type { Expression } from '../filter/syntax.js'

/** A suggestion is there to be copied, so it is cut later than other text. */
const LONGEST_SUGGESTION = 160

export function show(node: Expression): string {
  return excerpt(print(node))
}

export function showValue(value: Scalar): string {
  return excerpt(printValue(value))
}

export function didYouMean(node: Expression): string {
  const text = print(node)
  return `did you mean ${text.length > LONGEST_SUGGESTION ? excerpt(text) : text}?`
}
