import { parseArgs } from 'node:util'
import { BREACHES } from './oracle/record.js'
import { sabotage, SABOTAGES } from './sabotage.js'
import { replayCommand, runSeed } from './seeds/run.js'

const USAGE = `Usage: npm run simulate -- [options]

  --seeds N   how many seeds to run (default 100, or 1 with --seed)
  --seed N    the first seed (default 1)
  --beyond    let faults outlast the recovery window and take every holder of a cell
  --peers N   networks of this size, from 3 to 200 (default: drawn from the seed)
  --without M break the product first, to see it caught: ${SABOTAGES.join(', ')}
  --no-views  leave out views and changes of filter
  --no-work   leave out groups, requests, the total order and attachments
  --no-capacities  give all peers the default capacity
  --no-splits leave out splits and merges on command
  --audit     have all peers audit, or with --no-audit none (default: in a fifth of the seeds)
  --trace     print each fault, message and effect`

function readOptions() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean', default: false }]
  const { values } = parseArgs({
    allowNegative: true,
    options: {
      views: { ...flag, default: true },
      work: { ...flag, default: true },
      capacities: { ...flag, default: true },
      splits: { ...flag, default: true },
      audit: { type: 'boolean' },
      seeds: text,
      seed: text,
      peers: text,
      without: text,
      beyond: flag,
      trace: flag,
      help: flag,
    },
  })
  const number = (name, least, most) => {
    if (values[name] === undefined) return undefined
    const value = Number(values[name])
    if (Number.isInteger(value) && value >= least && value <= most) return value
    throw new Error(`--${name} takes a whole number from ${least} to ${most}.`)
  }
  if (values.without !== undefined && !SABOTAGES.includes(values.without)) {
    throw new Error(`--without takes one of ${SABOTAGES.join(', ')}.`)
  }
  const first = number('seed', 0, 1e12)
  const count = number('seeds', 1, 1e9) ?? (first === undefined ? 100 : 1)
  return { ...values, first: first ?? 1, count, peers: number('peers', 3, 200) }
}

function simulate({ first, count, beyond, views, work, capacities, splits, audit, peers, without, trace }) {
  if (without !== undefined) sabotage(without)
  const startedAtMs = performance.now()
  const breachCounts = Object.fromEntries(BREACHES.map((kind) => [kind, 0]))
  const sums = {}
  let [smallest, largest, failedSeeds] = [Infinity, 0, 0]
  for (let seed = first; seed < first + count; seed++) {
    const { plan, breaches, totals } = runSeed(seed, {
      beyond,
      views,
      work,
      capacities,
      splits,
      audit,
      peers,
      trace: trace ? console.log : undefined,
    })
    smallest = Math.min(smallest, plan.size)
    largest = Math.max(largest, plan.size)
    for (const [name, total] of Object.entries(totals)) sums[name] = (sums[name] ?? 0) + total
    for (const { kind } of breaches) breachCounts[kind]++
    if (breaches.length === 0) continue
    failedSeeds++
    console.log(
      `seed ${seed} (${[`${plan.size} peers`, plan.layout?.shape, plan.faults.join(' ')].filter(Boolean).join('; ')}) has ${breaches.length} breaches:`,
    )
    for (const { kind, text } of breaches.slice(0, 3)) console.log(`  ${kind}: ${text}`)
    console.log(`  replay: ${replayCommand(seed, { beyond, views, work, capacities, splits, audit, peers, without })}`)
  }
  const seconds = Math.round((performance.now() - startedAtMs) / 1000)
  const conditions = `${beyond ? 'beyond' : 'within'} the conditions for repair`
  console.log(
    `${count} seeds of ${smallest} to ${largest} peers, ${conditions}, in ${seconds} s: ${failedSeeds} failed`,
  )
  console.log(`work:     ${listed(sums)}`)
  console.log(`breaches: ${listed(breachCounts)}`)
  return failedSeeds === 0
}

function listed(counts) {
  const words = (name) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  return Object.entries(counts)
    .map(([name, count]) => `${count} ${words(name)}`)
    .join(', ')
}

let options
try {
  options = readOptions()
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`)
  process.exit(2)
}
if (options.help) console.log(USAGE)
else if (!simulate(options)) process.exitCode = 1
