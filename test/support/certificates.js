import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * Has openssl write a self-signed certificate for `names` and its key into `folder`. Gives their paths as `cert` and `key`,
 * the `flags` that serve them, the text that a client trusts as `ca`, and the `env` that makes a Node.js process trust it.
 */
export function makeCertificate(folder, { file = 'peer', names = ['IP:127.0.0.1', 'DNS:localhost'] } = {}) {
  const [cert, key] = ['crt', 'key'].map((extension) => join(folder, `${file}.${extension}`))
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 -subj /CN=siftcast-test'
  const files = ['-addext', `subjectAltName=${names.join(',')}`, '-out', cert, '-keyout', key]
  execFileSync('openssl', [...request.split(' '), ...files], { stdio: 'pipe' })
  const flags = ['--tls-cert', cert, '--tls-key', key]
  return { cert, key, flags, ca: readFileSync(cert, 'utf8'), env: { NODE_EXTRA_CA_CERTS: cert } }
}
