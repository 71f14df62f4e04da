import { randomUUID } from 'node:crypto'
import Valkey from 'iovalkey'

const JOBS_PER_READ = 1024
const GROUP = 'workers'

export async function connect({ others: [address] }) {
  const [host, port] = address.split(':')
  const client = new Valkey({ host, port: Number(port), enableAutoPipelining: true })
  let stream

  /** One XACK for all that a read gave, which is the quickest way. */
  async function work(take, name) {
    for (;;) {
      const [[, jobs]] = await client.xreadgroup(
        'GROUP',
        GROUP,
        name,
        'COUNT',
        JOBS_PER_READ,
        'BLOCK',
        0,
        'STREAMS',
        stream,
        '>',
      )
      for (const [, [, json]] of jobs) take(JSON.parse(json))
      await client.xack(stream, GROUP, ...jobs.map(([id]) => id))
    }
  }
  return {
    async open(name) {
      stream = name
      if ((await client.exists(name)) === 0) await client.xgroup('CREATE', name, GROUP, '$', 'MKSTREAM')
    },
    publish: (data) => client.xadd(stream, '*', 'json', JSON.stringify(data)),
    work: (take) => void work(take, randomUUID()),
    unfinished: async () => (await client.xpending(stream, GROUP))[0],
  }
}
