// Fills the marked parts of docs/performance.md from the saved results, and draws its plots.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { format } from 'prettier'
import { describe, draw } from './plots.js'

const DOCS = new URL('../../docs/', import.meta.url)
const PAGE = new URL('performance.md', DOCS)
const PART = /(<!-- bench: (\S+) -->)[^]*?(<!-- end -->)/g

export function markdownTable([head, ...rows]) {
  const table = [head, head.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  return format(table.join('\n'), { parser: 'markdown', printWidth: Infinity })
}

export function targetsTable(reports) {
  const rows = [...reports].flatMap(([name, { targets }]) =>
    targets.map(({ what, goal, measured, verdict }) => {
      return [`\`${name}\``, what, goal, measured, verdict === 'met' ? verdict : `**${verdict}**`]
    }),
  )
  return markdownTable([['benchmark', 'figure', 'target', 'measured', 'result'], ...rows])
}

function machinesTable(saved) {
  const names = new Map()
  for (const [name, { day, machine }] of Object.entries(saved)) {
    const key = `${day}\n${machine}`
    names.set(key, [...(names.get(key) ?? []), `\`${name}\``])
  }
  const rows = [...names].map(([key, list]) => [...key.split('\n'), list.join(', ')])
  return markdownTable([['day', 'machine', 'benchmarks'], ...rows])
}

async function sectionOf(name, report) {
  if (report === undefined) return `Not measured: run \`npm run bench -- ${name}\`.`
  const images = Object.entries(report.plots ?? {}).map(([file, plot]) => {
    writeFileSync(new URL(`plots/${file}.svg`, DOCS), draw(plot))
    return `![${describe(plot)}](plots/${file}.svg)`
  })
  return [...(await Promise.all(report.tables.map(markdownTable))), ...images].join('\n\n')
}

export async function writeDocument(benchmarks, saved) {
  mkdirSync(new URL('plots/', DOCS), { recursive: true })
  const names = Object.keys(benchmarks)
  const reports = new Map(
    names.filter((name) => name in saved).map((name) => [name, benchmarks[name].report(saved[name].result)]),
  )
  const parts = { targets: await targetsTable(reports), machines: await machinesTable(saved) }
  for (const name of names) parts[name] = await sectionOf(name, reports.get(name))
  const page = readFileSync(PAGE, 'utf8').replace(PART, (_, start, name, end) => [start, parts[name], end].join('\n\n'))
  writeFileSync(PAGE, await format(page, { parser: 'markdown', printWidth: 120 }))
}
