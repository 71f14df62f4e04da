import { YEAR_LAST_DATE } from '@siftcast/schema'

export type DateOrder = 'dmy' | 'mdy'

/** The order that these dates show by a day above 12, or undefined if they show none or both. */
export function dateOrderOf(texts: readonly string[]): DateOrder | undefined {
  const dates = texts.map((text) => YEAR_LAST_DATE.exec(text)).filter((date) => date !== null)
  const isDayFirst = dates.some((date) => Number(date[1]) > 12)
  const isMonthFirst = dates.some((date) => Number(date[3]) > 12)
  return isDayFirst === isMonthFirst ? undefined : isDayFirst ? 'dmy' : 'mdy'
}

/** Whether day and month could change places, as in 01/02/2024. */
export function isDateInDoubt(text: string): boolean {
  const [, first, , second] = (YEAR_LAST_DATE.exec(text) ?? []).map(Number)
  return first !== undefined && second !== undefined && first <= 12 && second <= 12 && first !== second
}

const MONTH_NAME = String.raw`(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
const DATE_START = new RegExp(
  String.raw`^(\d{4}([./-])\d\d?\2\d\d?|\d\d?([./-])\d\d?\3\d{4}|\d\d?/\d\d?/\d\d|([a-z]{3,9},? )?(\d\d?[ -]${MONTH_NAME}[ -]\d{2,4}|${MONTH_NAME} \d\d?,? \d{4}|${MONTH_NAME} +\d\d? \d\d?:\S+ (\S+ )?\d{4}))($|[ T,Z])`,
  'i',
)

export function looksLikeDate(text: string): boolean {
  return DATE_START.test(text)
}

/** Dates in this spelling compare rightly even as text. */
export function isIsoDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)/.test(text)
}
