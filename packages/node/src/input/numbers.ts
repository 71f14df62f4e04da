export type DecimalMark = 'point' | 'comma'

/** Why a text was not converted, such as `is not an integer`. `isDoubt` means that it has two readings. */
export interface Problem {
  readonly problem: string
  readonly isDoubt?: true
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/
const INTEGER = /^-?(0|[1-9]\d*)$/
const SHORT_DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/

const spelling = (mark: string, group: string): RegExp =>
  new RegExp(
    String.raw`^([+-]?)(\d*|[1-9]\d{0,2}([${group} '’])\d{3}(?:\3\d{3})*|[1-9]\d?(?:,\d\d)+${group}\d{3})(?:[${mark}](\d*))?([eE][+-]?\d+)?$`,
  )
const SPELLINGS = { point: spelling('.', ','), comma: spelling(',', '.') }

export function isJsonNumber(text: string): boolean {
  return JSON_NUMBER.test(text) && Number.isFinite(Number(text))
}

/** The JSON that a number means with each mark, keeping its digits: `1,234.50`, `1.234,5`, `1 234`, `−5`, `+.5`. */
export function readingsOf(text: string): Record<DecimalMark, string | undefined> {
  const plain = text.replace(/[\uff0b-\uff19\u00a0\u202f\u2009]/g, (char) => char.normalize('NFKC'))
  const signed = plain.trim().replace(/^[−–]/, '-')
  return { point: readAs('point', signed), comma: readAs('comma', signed) }
}

/** Whether the text is a number with either decimal mark. */
export function isNumber(text: string): boolean {
  const { point, comma } = readingsOf(text)
  return (point ?? comma) !== undefined
}

function readAs(mark: DecimalMark, text: string): string | undefined {
  const [, sign, whole = '', , fraction = '', exponent = ''] = SPELLINGS[mark].exec(text) ?? []
  if (whole === '' && fraction === '') return undefined
  const digits = whole.replace(/\D/g, '').replace(/^0+/, '') || '0'
  const json = `${sign === '-' ? '-' : ''}${digits}${fraction === '' ? '' : `.${fraction}`}${exponent}`
  return Number.isFinite(Number(json)) ? json : undefined
}

/** Digits that a number would spoil: leading zeros, `0E8`, telephone numbers, addresses, ids beyond 2^53. */
export function isCode(text: string): boolean {
  return (
    /^[+-]?0\d|^0[eE]\d|^\+\d{7,}$|^\d+( \d+){2,}$|^\d{1,3}(\.\d{3}){3}$|^\d+\.$/.test(text) ||
    (/^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)))
  )
}

/** What people and programs write where they have no number. */
export function isPlaceholder(text: string): boolean {
  return /^(n\/?a|n\.a\.|nan|null|none|nil|[+-]?inf(inity)?|[-–—.?]{1,3}|\\N|#[A-Z/0]+[!?]?)$/i.test(text)
}

/** A number with a currency, a percent sign or an accountant's minus. */
export function isDecoratedNumber(text: string): boolean {
  return /^(\([\d.,]+\)|[\d.,]+-|-?\p{Sc} ?-?[\d.,]+|-?[\d.,]+\s?[%\p{Sc}])$/u.test(text)
}

/** Reads the numbers of one file. Unless its decimal mark is given, the first unambiguous number decides it. */
export class NumberReader {
  /** `isPointUsual` says that `1.234` may be taken for a fraction. Where semicolons separate cells, it may not. */
  constructor(
    private mark: DecimalMark | undefined,
    private readonly isPointUsual: boolean,
  ) {}

  /** The number's JSON text, or why there is none. */
  read(text: string): string | Problem {
    if (text.length < 20 && (this.mark === 'point' ? SHORT_DECIMAL : INTEGER).test(text)) return text
    const { point, comma } = readingsOf(text)
    if (point === comma) return point ?? { problem: 'is not a number' }
    if (this.mark === undefined) {
      const isPointSafe = comma === undefined || (this.isPointUsual && !text.includes(','))
      if (point !== undefined && !isPointSafe) {
        return { problem: `could be ${point} or ${comma}; add --decimal point or --decimal comma`, isDoubt: true }
      }
      this.mark = point === undefined ? 'comma' : 'point'
    }
    const problem = `is not a number with a decimal ${this.mark} (see --decimal)`
    return (this.mark === 'point' ? point : comma) ?? { problem }
  }
}
