import type { NetworkFlags } from './network-options.js'

const PLAIN_WORD = /^[\w./:-]+$/

function shellWord(text: string): string {
  if (PLAIN_WORD.test(text)) return text
  return process.platform === 'win32' ? `"${text}"` : `'${text.replaceAll("'", String.raw`'\''`)}'`
}

/** The command that sends the same outbox to the same network as a `pub` with these flags. */
export function flushLine({
  bootstrap = [],
  discover,
  audit,
  dataDir,
  identity,
  networkKey,
  payloadKey,
}: NetworkFlags): string {
  const paths = { 'data-dir': dataDir, identity, 'network-key': networkKey, 'payload-key': payloadKey }
  const words = [
    ...bootstrap.flatMap((address) => ['--bootstrap', address]),
    ...(audit ? ['--audit'] : []),
    ...(discover ? ['--discover'] : []),
    ...Object.entries(paths).flatMap(([flag, path]) => (path === undefined ? [] : [`--${flag}`, path])),
  ]
  return ['siftcast', 'flush', ...words].map(shellWord).join(' ')
}
