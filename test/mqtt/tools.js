// mosquitto_pub and mosquitto_sub. Their `-F` formats begin with "= ", which tells messages from the lines of `-d`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { until } from '../support/testnet.js'

function spawnTool(tool, url, args, { input = '', launcher = [] }) {
  const { hostname, port } = new URL(url)
  // Into a pipe, they would write only at their end.
  const [command, ...rest] = [...launcher, 'stdbuf', '-oL', tool, '-h', hostname, '-p', port, ...args]
  const child = spawn(command, rest)
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text))
  child.stdin.on('error', () => undefined).end(input)
  const exited = once(child, 'close')
  return {
    child,
    waitFor: (pattern) =>
      until(
        () => pattern.test(output),
        () => `${pattern} in: ${output}`,
      ),
    /** The messages that it has printed by its end. */
    async lines() {
      const [code] = await exited
      if (code !== 0) throw new Error(`${tool} exited with ${code}: ${output}`)
      return Array.from(output.matchAll(/^= (.*)$/gm), ([, line]) => line)
    },
  }
}

export const runTool = (tool, url, args, options = {}) => spawnTool(tool, url, args, options).lines()

/** Resolves once mosquitto_sub has its SUBACK. */
export async function startSubscriber(url, args, options = {}) {
  const started = spawnTool('mosquitto_sub', url, ['-d', ...args], options)
  await started.waitFor(/received SUBACK/)
  return started
}
