import { hash } from 'node:crypto'

/** What keeps a healed world from being at rest, apart from undelivered events, or undefined if nothing does. */
export function unrestOf(world) {
  const peers = world.livePeers
  const { isSplit } = world.record
  for (const peer of peers) {
    const { name, process } = peer
    const mayBeAlone = isSplit || isStranded(peer)
    if (process.stopping) return `${name} has not stopped`
    if (!process.ready && !mayBeAlone) return `${name} is not ready`
    if (!process.online && !mayBeAlone) return `${name} is offline`
    if (process.calls.size > 0) return `${name} has ${process.calls.size} unanswered calls, and ${waitsOf(process)}`
    for (const subscription of process.subscriptions.values()) {
      if (!subscription.done) return `subscription ${subscription.name} is unanswered, and ${waitsOf(process)}`
      if (subscription.filters.at(-1).done === false) return `${subscription.name} waits for its filter`
      if (subscription.options.fetch) return `fetch ${subscription.name} has not ended, and ${waitsOf(process)}`
      if (isInDoubt(subscription)) return `subscription ${subscription.name} waits for a missing segment`
    }
  }
  const joined = peers.filter(({ process }) => process.ready && process.online)
  return isSplit ? undefined : (schemaDisagreement(joined) ?? wrongRoot(world, joined))
}

/** A firewall lies between it and every address that it was given. */
function isStranded(peer) {
  return peer.bootstrap.length > 0 && !peer.bootstrap.some((other) => peer.world.network.admits(peer, other))
}

/** Such a wait can end in a gap, long after all else is at rest. */
function isInDoubt({ process, number }) {
  const { readers = [], logs } = process.core.subscriptions.get(number)?.feed ?? {}
  if (logs?.generations.some((each) => each?.missingSinceMs !== undefined)) return true
  return readers.some(({ cursor }) => cursor?.marks.some((mark) => mark.doubtSinceMs !== undefined))
}

function waitsOf({ core }) {
  return `waits for ${Object.keys(core.waitingFor()).join(', ')}`
}

function schemaDisagreement(peers) {
  const followers = new Map()
  for (const { name, process } of peers) {
    for (const [domain, schema] of process.schemas) {
      const { text } = schema
      if (!followers.has(domain)) followers.set(domain, { name, text })
      const first = followers.get(domain)
      if (first.text !== text) return `${first.name} and ${name} follow different schemas`
    }
  }
  return undefined
}

/** Each key's one root must be the live full peer closest to it. */
function wrongRoot(world, peers) {
  const places = peers
    .filter((peer) => peer.process.core.isFull)
    .map((peer) => ({ peer, position: positionOf(world, peer) }))
  const { network } = world
  const roots = new Map()
  for (const peer of peers) {
    const { full, trees, logs } = peer.status()
    // Behind a firewall, it depends on which neighbour was asked to dial back.
    const mayBeEither = places.some((other) => !network.admits(other.peer, peer) || !network.admits(peer, other.peer))
    if (full !== peer.routes && !mayBeEither) return `${peer.name} is ${full ? 'full' : 'light'}`
    for (const { key, index, cell, root, joined } of [...trees, ...logs]) {
      if (!roots.has(key)) roots.set(key, closest(places, BigInt(`0x${key}`)))
      const rightful = roots.get(key)
      if (root !== (rightful === peer)) {
        return `${peer.name} is ${root ? '' : 'not '}the root of ${index}/${cell}, where ${rightful?.name} is closest`
      }
      if (joined === false) return `${peer.name} has not joined ${index}/${cell}`
    }
  }
  return undefined
}

function closest(places, key) {
  let best = places[0]
  for (const place of places) if ((place.position ^ key) < (best.position ^ key)) best = place
  return best?.peer
}

function positionOf(world, peer) {
  return BigInt(`0x${hash('sha256', `${world.seed}/${peer.name}`)}`)
}
