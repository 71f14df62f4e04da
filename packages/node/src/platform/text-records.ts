import dns from 'node:dns/promises'

export async function textRecords(name: string, signal: AbortSignal | undefined): Promise<string[]> {
  signal?.throwIfAborted()
  // Only a resolver of its own can be cancelled.
  const resolver = new dns.Resolver()
  resolver.setServers(dns.getServers())
  const cancel = (): void => resolver.cancel()
  signal?.addEventListener('abort', cancel)
  try {
    return (await resolver.resolveTxt(name)).map((pieces) => pieces.join(''))
  } finally {
    signal?.removeEventListener('abort', cancel)
  }
}
