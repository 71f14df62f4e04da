// Splits and merges on command, so that a few events can show what a load would.

/** The roots of the home logs that hold anything, each with its `log` and its `peer`. */
export function homeRootsOf(world) {
  return world.livePeers.flatMap((peer) =>
    peer.process.core.logs
      .all()
      .filter(({ log, root }) => root && log.cell.index === 'home' && log.cell.number < 8 && log.segments.length > 0)
      .map(({ log, root }) => ({ peer, log, root })),
  )
}

/** With the root's next input, it does what it would if the load called for so many shards. With 0 it merges. */
export function reshard({ peer, root }, shards) {
  peer.process.core.context.after('heartbeat', 0, () => {
    if (!root.hasResigned && root.splitting.isAtRest) root.splitting.begin({ shards, mergeBelow: 0 })
  })
}
