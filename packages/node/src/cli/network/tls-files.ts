import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto'
import { createSecureContext } from 'node:tls'
import { KeyFileError } from '../../api/errors.js'
import type { TlsCredentials } from '../../api/internal.js'
import { messageOf, UsageError } from '../../base/input-errors.js'
import { readSmallFile } from '../../input/small-file.js'
import { printWarning } from '../status-lines.js'
import type { NetworkFlags } from './network-options.js'

/** Far more than any chain of certificates takes. */
const PEM_LIMIT = { chars: 1024 * 1024, name: 'the size limit of 1 MiB for a PEM file' }

function certificateIn(pem: string, path: string): X509Certificate {
  try {
    return new X509Certificate(pem)
  } catch (cause) {
    const fault = pem.includes('PRIVATE KEY-----')
      ? 'it holds a private key, which belongs to --tls-key'
      : 'give a PEM file, which has a line "-----BEGIN CERTIFICATE-----"'
    throw new KeyFileError(`--tls-cert ${path} is not a certificate; ${fault}`, { cause })
  }
}

function privateKeyIn(pem: string, path: string): KeyObject {
  // OpenSSL would ask the terminal for the passphrase.
  if (/BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED/.test(pem)) {
    throw new KeyFileError(`--tls-key ${path} has a passphrase; remove it with: openssl pkey -in FILE -out NEW_FILE`)
  }
  try {
    return createPrivateKey(pem)
  } catch (cause) {
    const fault = pem.includes('BEGIN CERTIFICATE')
      ? 'it holds a certificate, which belongs to --tls-cert'
      : 'give a PEM file, which has a line such as "-----BEGIN PRIVATE KEY-----"'
    throw new KeyFileError(`--tls-key ${path} is not a private key; ${fault}`, { cause })
  }
}

/** Only a warning, since the peer still serves all that needs no TLS. */
function warnIfOutOfDate({ validFrom, validTo }: X509Certificate, path: string): void {
  const [from, to] = [new Date(validFrom), new Date(validTo)]
  if (to < new Date()) printWarning(`the certificate ${path} expired at ${to.toISOString()}; clients will refuse it`)
  if (from > new Date()) printWarning(`the certificate ${path} is not valid until ${from.toISOString()}`)
}

/** Reads and checks `--tls-cert` and `--tls-key`. The result suits `tls.createServer` and `https.createServer`. */
export async function loadTls({ tlsCert, tlsKey }: NetworkFlags): Promise<TlsCredentials | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined
  if (tlsKey === undefined) throw new UsageError('--tls-cert needs its private key; add --tls-key FILE')
  if (tlsCert === undefined) throw new UsageError('--tls-key needs its certificate; add --tls-cert FILE')
  const cert = await readSmallFile(tlsCert, PEM_LIMIT)
  // One file may hold both, and be a pipe.
  const key = tlsKey === tlsCert ? cert : await readSmallFile(tlsKey, PEM_LIMIT)
  const certificate = certificateIn(cert, tlsCert)
  if (!certificate.checkPrivateKey(privateKeyIn(key, tlsKey))) {
    const remedy = "give the key that it was made with, and put a chain's own certificate first"
    throw new KeyFileError(`--tls-key ${tlsKey} does not belong to the certificate ${tlsCert}; ${remedy}`)
  }
  try {
    createSecureContext({ cert, key })
  } catch (cause) {
    throw new KeyFileError(`the certificate ${tlsCert} cannot be used for TLS: ${messageOf(cause)}`, { cause })
  }
  warnIfOutOfDate(certificate, tlsCert)
  return { cert, key }
}
