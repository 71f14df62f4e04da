import type { Command } from 'commander'
import { withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { interruptible } from './interruption.js'

/** `examples` is the folder that holds the example data. */
export function addDemoCommand(program: Command, examples: URL): void {
  const command = program
    .command('demo')
    .description('watch real peers on this machine filter a week of earthquakes')
    .action(() => interruptible((signal) => demo(examples, signal)))
  withExamples(command, 'siftcast demo')
}

async function demo(examples: URL, signal: AbortSignal): Promise<void> {
  const { heading, report } = await import('../../demo/report.js')
  await printText(heading())
  const { runDemo } = await import('../../demo/run.js')
  const run = await runDemo(examples, signal)
  await printText(report(run))
  if (run.deliveries.every(({ isExact }) => isExact)) return
  throw new Error('a subscriber did not get exactly its rows of the file; this is a bug, so please report it')
}
