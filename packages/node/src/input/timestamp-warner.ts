import { textAt, type Attribute, type JsonObject } from '@siftcast/schema'
import { quote } from '../base/input-errors.js'

const MINUTE_IN_DIGITS = /^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])([0-5]\d)$/
/** As milliseconds, a year or a date in digits lands in 1970, and a date with a time in 1976. */
const SUSPECT_MOMENT = /^197[06]-/

/** Warns of digits that are read as milliseconds and may mean a date, once for each name in an input. */
export class TimestampWarner {
  readonly #warned = new Set<string>()

  constructor(private readonly warn: (message: string) => void) {}

  /** For a timestamp that is about to be read from text. */
  checkText(name: string, text: string): void {
    if (this.#warned.has(name) || !MINUTE_IN_DIGITS.test(text)) return
    const [asRead, other] = [new Date(Number(text)).toISOString(), text.replace(MINUTE_IN_DIGITS, '$1-$2-$3T$4:$5')]
    this.#report(name, `${text} is read as milliseconds, which is ${asRead}; if it means ${other}, write it so`)
  }

  /** For a timestamp that the schema has read, from the event `written` into `data`. */
  checkAdmitted(attribute: Attribute, data: JsonObject, written: string): void {
    const { name, path } = attribute
    const moment = attribute.read(data)
    if (typeof moment !== 'string' || !SUSPECT_MOMENT.test(moment) || this.#warned.has(name)) return
    const value = JSON.parse(textAt(written, path)) as string | number
    if (typeof value === 'number' && value !== 0 && moment.startsWith('1970-'))
      this.#report(name, `${value} counts milliseconds and means ${moment}; write other dates as text`)
    else this.checkText(name, String(value))
  }

  #report(name: string, doubt: string): void {
    this.#warned.add(name)
    this.warn(`${quote(name)}: ${doubt}`)
  }
}
