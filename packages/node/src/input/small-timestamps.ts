import type { JsonObject, Schema } from '@siftcast/schema'
import { quote } from '../base/input-errors.js'

/** Looks at an admitted event, and at the text that it was made from. */
export type TimestampWatch = (data: JsonObject, written: string) => void

/** A year, a date such as 20180203 or a count of days is read as milliseconds. This says so, once per attribute. */
export function watchSmallTimestamps(schema: Schema | undefined, warn: (message: string) => void): TimestampWatch {
  const watched = new Set(schema?.attributes.filter(({ type }) => type === 'timestamp'))
  return (data, written) => {
    for (const attribute of watched) {
      const moment = attribute.read(data)
      if (typeof moment !== 'string' || !moment.startsWith('1970-')) continue
      const value = attribute.read(JSON.parse(written) as JsonObject)
      if (typeof value !== 'number' || value === 0) continue
      watched.delete(attribute)
      warn(`${quote(attribute.name)}: ${value} counts milliseconds and means ${moment}; write other dates as text`)
    }
  }
}
