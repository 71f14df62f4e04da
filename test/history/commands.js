import { startCli } from '../support/cli.js'
import { ANY_PORT } from '../support/testnet.js'

/** Runs `siftcast node` on a free port, and resolves with the process and its address once it is ready. */
export async function startNode(dataDir, bootstrap) {
  const cli = startCli([
    'node',
    '--listen',
    ANY_PORT,
    '--data-dir',
    dataDir,
    ...(bootstrap ? ['--bootstrap', bootstrap] : []),
  ])
  await cli.waitForLine('stderr', /^ready/)
  return { cli, address: await cli.waitForLine('stdout', /^\/ip4/) }
}

/** The `n` of each complete line of output. */
export function numbersIn(stdout) {
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line).n)
}

export async function fetchAll(domain, filter, options) {
  const events = []
  for await (const event of domain.fetch(filter, options)) events.push(event)
  return events
}
