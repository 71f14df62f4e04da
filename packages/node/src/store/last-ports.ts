import { once } from 'node:events'
import { readFile, rename, writeFile } from 'node:fs/promises'
import { createServer } from 'node:net'
import { multiaddr, type Multiaddr } from '@multiformats/multiaddr'
import { readableAddresses } from '../base/addresses.js'

const portOf = (address: Multiaddr): string | undefined => address.getComponents()[1]?.value
const kindOf = (address: Multiaddr): string => String(address.getComponents().map(({ name }) => name))

async function isFree(host: string | undefined, port: number): Promise<boolean> {
  const server = createServer()
  try {
    await once(server.listen({ host, port }), 'listening')
  } catch {
    return false
  }
  await once(server.close(), 'close')
  return true
}

/** Other peers remember this one by its address, so port 0 stands for the port that it had last, if that is free. */
export class LastPorts {
  constructor(private readonly file: string) {}

  async prefer(listen: readonly Multiaddr[]): Promise<Multiaddr[]> {
    const last = readableAddresses((await readFile(this.file, 'utf8').catch(() => '')).split('\n'))
    const taken = new Set(listen.map(portOf))
    const preferred: Multiaddr[] = []
    for (const address of listen) {
      const [host, transport, ...rest] = address.getComponents()
      const port = portOf(last.find((old) => kindOf(old) === kindOf(address) && !taken.has(portOf(old))) ?? address)
      if (host !== undefined && transport?.value === '0' && (await isFree(host.value, Number(port)))) {
        taken.add(port)
        preferred.push(multiaddr([host, { code: transport.code, name: transport.name, value: port }, ...rest]))
      } else {
        preferred.push(address)
      }
    }
    return preferred
  }

  /** It never fails: a peer that cannot note its ports merely gets new ones next time. */
  async remember(listening: readonly Multiaddr[]): Promise<void> {
    const draft = `${this.file}.new`
    await writeFile(draft, listening.map((address) => `${address.toString()}\n`).join(''), { flush: true })
      .then(() => rename(draft, this.file))
      .catch(() => undefined)
  }
}
