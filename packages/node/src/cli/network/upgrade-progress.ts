import { printStatus, printTransient } from '../status-lines.js'

const PERCENT_PER_LINE = 10

/** Shows how far the upgrade of a data directory has come: in place on a terminal, and in a few lines for a log. */
export function upgradeProgress(dataDir: string | undefined): (share: number) => void {
  let shownPercent = -Infinity
  return (share) => {
    const percent = Math.floor(100 * share)
    const line = `upgrading ${dataDir ?? 'the data directory'} to the new format: ${percent}%`
    if (share > 0 && share < 1 && process.stderr.isTTY) return printTransient(line)
    if (share < 1 && percent < shownPercent + PERCENT_PER_LINE) return
    shownPercent = percent
    printStatus(line)
  }
}
