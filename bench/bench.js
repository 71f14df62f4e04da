import { Command } from 'commander'
import { killAll } from './processes.js'
import { archive } from './real/archive.js'
import { attachments } from './real/attachments.js'
import { cli, joining } from './real/commands.js'
import { domains } from './real/domains.js'
import { history } from './real/history.js'
import { latency } from './real/latency.js'
import { latest } from './real/latest.js'
import { memory } from './real/memory.js'
import { mqtt } from './real/mqtt.js'
import { narrow } from './real/narrow.js'
import { queries } from './real/queries.js'
import { relays } from './real/relays.js'
import { requests } from './real/requests.js'
import { subscriptions } from './real/subscriptions.js'
import { broadcast, indexed, selective, stream } from './real/throughput.js'
import { views } from './real/views.js'
import { groups, order } from './real/work.js'
import { markdownTable, targetsTable, writeDocument } from './report/document.js'
import { loadResults, saveResult } from './report/results.js'
import { audit } from './simulated/audit.js'
import { capacity } from './simulated/capacity.js'
import { churn } from './simulated/churn.js'
import { continents } from './simulated/continents.js'
import { hotCells } from './simulated/hot-cells.js'
import { reuse } from './simulated/laboratory.js'
import { curves, largest, tenThousand, thousand, wideBroadcast } from './simulated/scale.js'
import { matcher, recovery } from './stand-alone.js'

/** A benchmark has `run`, which gives plain figures, and `report`, which makes targets, tables and plots of them. */
const GROUPS = {
  real: {
    stream,
    broadcast,
    selective,
    indexed,
    subscriptions,
    domains,
    latency,
    narrow,
    cli,
    history,
    archive,
    latest,
    views,
    groups,
    requests,
    order,
    attachments,
    matcher,
    queries,
    mqtt,
    memory,
    joining,
    recovery,
    relays,
  },
  simulated: {
    'peers-25000': largest,
    'peers-10000': tenThousand,
    'peers-1000': thousand,
    'broadcast-1000': wideBroadcast,
    curves,
    'hot-cells': hotCells,
    capacity,
    continents,
    churn,
    audit,
  },
}
const BENCHMARKS = { ...GROUPS.real, ...GROUPS.simulated }
const QUICK_SHARE = 1 / 20

const program = new Command('npm run bench --')
  .argument('[names...]', `real, simulated, or any of: ${Object.keys(BENCHMARKS).join(', ')} (default: all)`)
  .option('--quick', 'a smoke run at a twentieth of the size, which judges and saves nothing')
  .option('--no-save', 'print the results, and leave the saved ones and docs/performance.md alone')
  .option('--redraw', 'only write docs/performance.md from the saved results')
  .parse()
const { quick, save, redraw } = program.opts()
const scale = (size) => (quick ? Math.ceil(size * QUICK_SHARE) : size)
const reports = new Map()

function namesIn(given) {
  if (Object.hasOwn(GROUPS, given)) return Object.keys(GROUPS[given])
  if (!Object.hasOwn(BENCHMARKS, given)) program.error(`no benchmark is named ${given}; see --help`, { exitCode: 2 })
  return [given]
}

async function runOne(name) {
  const startMs = performance.now()
  console.error(`${name}…`)
  try {
    const result = await BENCHMARKS[name].run({ quick, scale })
    reports.set(name, BENCHMARKS[name].report(result))
    const tables = await Promise.all(reports.get(name).tables.map(markdownTable))
    console.log(`\n${name}, in ${Math.round((performance.now() - startMs) / 1000)} s\n\n${tables.join('\n')}`)
    if (save && !quick) await saveResult(name, result)
  } catch (error) {
    console.error(`${name} failed: ${error.message}`)
    reports.set(name, { targets: [{ what: 'the run', goal: '', measured: '', verdict: 'failed' }] })
    process.exitCode = 1
  }
}

if (!redraw) {
  const names = [...new Set((program.args.length > 0 ? program.args : Object.keys(GROUPS)).flatMap(namesIn))]
  for (const name of names.filter((name) => name in GROUPS.real)) {
    await runOne(name)
    killAll()
  }
  // The curves pass through the two largest runs, which take most of the time.
  for (const name of ['peers-1000', 'peers-10000']) {
    if (!names.includes(name)) reuse([loadResults()[name]?.result ?? []].flat())
  }
  await Promise.all(names.filter((name) => name in GROUPS.simulated).map(runOne))
  if (!quick) console.log(await targetsTable(reports))
}
if (save && !quick) await writeDocument(BENCHMARKS, loadResults())
