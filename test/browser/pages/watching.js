import { range } from '../../support/testnet.js'

/** The cells of the events' first attribute, and the rows of gaps. */
export const FIRST_COLUMN = '#events td:nth-child(2), #events .gap'

/** As the table has them, newest first. */
export const countdown = (from, to) => range(from - to + 1).map((at) => String(from - at))

export const publishNumbers = (domain, count, from) => Promise.all(range(count, from).map((n) => domain.publish({ n })))

export async function watch(tab, { domain, filter = '', mode = 'recent', since = '' }) {
  await tab.fill({ '#domain': domain, '#filter': filter, '#mode': mode, '#since': since })
  await tab.click('#start')
}
