import { EventError } from '../base/errors.js'
import { describeValue } from '../base/display.js'

interface TimestampOptions {
  /** How to read a date such as `03/04/2018`. Without it, only dates that have one reading are accepted. */
  readonly dateOrder?: 'dmy' | 'mdy' | undefined
}

// Years 0000 to 9999: only there does the ISO form sort as text in the order of time.
const EARLIEST_MS = -62_167_219_200_000
const LATEST_MS = 253_402_300_799_999
const LONGEST_TEXT = 100
const FOUR_CENTURIES_MS = 146_097 * 86_400_000

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)(.*)$/
/** As in `03/04/2018`. Groups 1 and 3 are the day and the month, in either order. */
export const YEAR_LAST_DATE = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)(.*)/
const YEAR_OR_MONTH = /^(\d{4})(?:-(\d\d))?$/
const COMPACT = /^(\d{4})(\d\d)(\d\d)(t.*|\d{6}z?)?$/
const MONTH_NAME_FIRST = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4})(?!\d)(.*)$/
const MONTH_NAME_SECOND = /^(\d{1,4})(?:st|nd|rd|th|\.)?[-/ ]([a-z]{3,9})\.?,?[-/ ](\d{1,4})(?!\d)(.*)$/
/** As C, `date` and git write it: `may 1 10:30:00 2024`, with any zone before or after the year. */
const YEAR_AFTER_CLOCK = /^([a-z]{3,9} \d\d?|\d\d? [a-z]{3,9}) (\d\d?:\d\d.*?) (\d{4})( [+-]\d{4})?$/
const CLOCK = /^(?:t|,? (?:at )?|[:_])?(\d\d?)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.?m\.?)?(.*)$/
const ZONE = /^(?:z|utc?|gmt)?(?:([+-])(\d\d?)(?::?(\d\d))?(?: \([a-z ]+\))?)?$/
const NORMAL_FORM = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/
/** What programs write. It has a short way, since a query reads one for each event. */
const ISO_FORM = /^\d{4}-(?:0[1-9]|1[0-2])-[0-3]\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z$/

/** Reads a moment as epoch milliseconds. It is UTC where it names no zone, on every machine. */
export function parseTimestamp(value: string | number, options: TimestampOptions = {}): number {
  const ms = typeof value === 'number' ? Math.floor(value) : readText(value, options)
  if (ms >= EARLIEST_MS && ms <= LATEST_MS) return ms
  const remedy = Number.isNaN(ms)
    ? 'write it like 2018-02-03T14:30:00Z, or as epoch milliseconds'
    : 'it lies outside the years 0000 to 9999; a number counts milliseconds'
  throw new EventError(`${describeValue(value)} is not a timestamp: ${remedy}`)
}

/** The form in which timestamps are signed and compared: `2018-02-03T14:30:00.000Z`. */
export function normaliseTimestamp(value: string | number, options?: TimestampOptions): string {
  if (typeof value === 'string' && NORMAL_FORM.test(value)) return value
  return new Date(parseTimestamp(value, options)).toISOString()
}

function readText(written: string, { dateOrder }: TimestampOptions): number {
  if (written.length > LONGEST_TEXT) return NaN
  if (ISO_FORM.test(written)) return readIso(written)
  const text = written
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(YEAR_AFTER_CLOCK, '$1 $3 $2$4')
  // Fewer digits could as well be epoch seconds, or a spreadsheet's count of days.
  if (/^-?\d{11,13}$/.test(text)) return Number(text)
  let parts: RegExpExecArray | null
  if ((parts = YEAR_FIRST.exec(text))) return momentOf(parts[1], parts[3], parts[4], parts[5])
  if ((parts = COMPACT.exec(text))) return momentOf(parts[1], parts[2], parts[3], parts[4])
  if ((parts = YEAR_OR_MONTH.exec(text))) return momentOf(parts[1], parts[2] ?? '1', '1')
  if ((parts = MONTH_NAME_FIRST.exec(text))) return momentOf(parts[3], monthNumber(parts[1]), parts[2], parts[4])
  if ((parts = MONTH_NAME_SECOND.exec(text))) {
    const [year, day] = parts[1]?.length === 4 ? [parts[1], parts[3]] : [parts[3], parts[1]]
    return year?.length === 4 ? momentOf(year, monthNumber(parts[2]), day, parts[4]) : NaN
  }
  if ((parts = YEAR_LAST_DATE.exec(text))) {
    const [first, second] = [Number(parts[1]), Number(parts[3])]
    if (!dateOrder && first !== second && first <= 12 && second <= 12 && first * second > 0) {
      throw new EventError(
        `${describeValue(text)} could be day/month or month/day: write the year first, as 2018-02-03`,
      )
    }
    const isDayFirst = dateOrder ? dateOrder === 'dmy' : first > 12
    return isDayFirst ? momentOf(parts[4], second, first, parts[5]) : momentOf(parts[4], first, second, parts[5])
  }
  return NaN
}

/** Events mostly come day by day. */
let lastDay = { digits: 0, ms: NaN }

function readIso(text: string): number {
  const digits = 1e4 * digitsAt(text, 0, 4) + 100 * digitsAt(text, 5, 2) + digitsAt(text, 8, 2)
  if (digits !== lastDay.digits)
    lastDay = { digits, ms: momentOf(text.slice(0, 4), text.slice(5, 7), text.slice(8, 10)) }
  const seconds = 3600 * digitsAt(text, 11, 2) + 60 * digitsAt(text, 14, 2) + digitsAt(text, 17, 2)
  return lastDay.ms + 1000 * seconds + (text[19] === '.' ? digitsAt(text, 20, 3) : 0)
}

function digitsAt(text: string, start: number, count: number): number {
  let number = 0
  for (let at = start; at < start + count; at++) number = 10 * number + text.charCodeAt(at) - 0x30
  return number
}

function monthNumber(name = '?'): number {
  return MONTHS.findIndex((month) => month.startsWith(name)) + 1
}

/** `rest` is what follows the date. */
function momentOf(yearText?: string, monthText?: string | number, dayText?: string | number, rest = ''): number {
  const [year, month, day] = [Number(yearText), Number(monthText), Number(dayText)]
  // Date.UTC takes years under 100 for 19xx, and the calendar repeats every four centuries.
  const ms = Date.UTC(year + 400, month - 1, day)
  const exists = month >= 1 && month <= 12 && day >= 1 && ms < Date.UTC(year + 400, month, 1)
  return exists ? ms - FOUR_CENTURIES_MS + readTimeOfDay(rest) : NaN
}

function readTimeOfDay(text: string): number {
  const clock = CLOCK.exec(text)
  if (!clock) return -readZoneOffset(text)
  const [, hourText, minuteText, secondText, fraction = '', half, zone = ''] = clock
  const [hour, minute, second] = [Number(hourText), Number(minuteText ?? 0), Number(secondText ?? 0)]
  if (minuteText === undefined && !half && !text.startsWith('t')) return NaN
  if (minute > 59 || second > 60 || (half && (hour < 1 || hour > 12))) return NaN
  const hourOfDay = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour
  const ms = ((hourOfDay * 60 + minute) * 60 + second) * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'))
  return hourOfDay < 24 || ms === 86_400_000 ? ms - readZoneOffset(zone) : NaN
}

/** Names such as CST and IST stand for several zones each, so only UTC and offsets are read. */
function readZoneOffset(text: string): number {
  const zone = ZONE.exec(text.trim())
  const [hours, minutes] = [Number(zone?.[2] ?? 0), Number(zone?.[3] ?? 0)]
  if (!zone || hours > 23 || minutes > 59) return NaN
  return (zone[1] === '-' ? -1 : 1) * (hours * 60 + minutes) * 60_000
}
