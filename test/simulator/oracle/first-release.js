import { obtain } from '@siftcast/schema'

/** Outside quotes: a later operator, a call, IN before a name, a plus sign on a name, or a letter beyond ASCII. */
const UNREADABLE = /%|\b(ILIKE|CONTAINS|SATISFIES)\b|\w\(|\bIN [^(]|(^|[(=<>*/+-] ?|(AND|OR|NOT|BETWEEN) )\+|[^\0-\x7f]/

/**
 * From now on these peers pass for the first release. It is a breach to send one a filter that it cannot read. And as
 * that release keeps no count of wants, they do not hear of one that they already have.
 */
export function playFirstRelease(trial, peers) {
  const names = peers.map(({ name }) => name)
  for (const { process } of trial.livePeers) {
    for (const link of process.core.overlay.links.all()) if (names.includes(link.peer)) link.revision = 0
  }
  const standing = new Map()
  trial.intercept = (message, end) => {
    if (message.type === 'hello' && peers.includes(end.process.peer))
      return { ...message, revision: 0, capacity: undefined }
    const { peer } = end.other.process
    if (!peers.includes(peer)) return message
    const { added = [], removed = [], question } = message
    for (const { text } of [...added, ...removed, question?.filter ?? { text: '' }]) {
      if (UNREADABLE.test(text.replace(/'[^']*'|"[^"]*"/g, 'x')))
        trial.record.breach('failed', `${peer.name} cannot read ${text}`)
    }
    if (message.type !== 'join') return message
    const wants = obtain(standing, `${end.link} ${message.cell.id}`, () => new Set())
    if (message.fresh) wants.clear()
    for (const { text } of removed) wants.delete(text)
    return { ...message, added: added.filter(({ text }) => !wants.has(text) && wants.add(text)) }
  }
}
