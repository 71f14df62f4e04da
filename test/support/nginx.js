import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { until } from './testnet.js'

const NGINX = '/usr/sbin/nginx'
const EXAMPLE = new URL('../../examples/service/nginx.conf', import.meta.url)

/** Tests that need it are skipped without it, except in CI. */
export const hasNginx = existsSync(NGINX) || Boolean(process.env.CI)

async function accepts(address) {
  const socket = connect(address.split(':')[1], '127.0.0.1')
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy())
}

/** Runs the example's configuration on loopback until `net` stops, in front of the given addresses. Gives its own two. */
export async function startNginx(net, { tls, http: [first, backup], ws }) {
  const folder = await net.folder()
  const [https, wss] = [await net.closedAddress(), await net.closedAddress()]
  const replacements = {
    'listen 443': `listen ${https}`,
    'listen 4443': `listen ${wss}`,
    '127.0.0.1:8080': first,
    '127.0.0.1:8081': backup,
    '127.0.0.1:4711': ws,
    '/etc/siftcast/tls.crt': tls.cert,
    '/etc/siftcast/tls.key': tls.key,
  }
  const site = readFileSync(EXAMPLE, 'utf8').replace(
    new RegExp(Object.keys(replacements).join('|'), 'g'),
    (text) => replacements[text],
  )
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`)
  const whole = `daemon off; master_process off; pid pid; events {} http { access_log off; ${temporary.join(' ')}\n${site} }`
  writeFileSync(join(folder, 'nginx.conf'), whole)

  const nginx = spawn(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'])
  let log = ''
  nginx.stderr.on('data', (text) => (log += text))
  const exited = once(nginx, 'close')
  net.afterStop(() => nginx.kill('SIGKILL') && exited)
  await until(() => {
    if (nginx.exitCode !== null) throw new Error(`nginx did not start: ${log}`)
    return accepts(wss)
  })
  return { url: `https://${https}`, wss: `/ip4/127.0.0.1/tcp/${wss.split(':')[1]}/tls/ws` }
}
