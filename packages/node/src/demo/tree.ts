import type { PeerStatus } from '../api/internal.js'

export interface Branch {
  readonly peer: string
  readonly subscribes: boolean
  readonly children: readonly Branch[]
}

const sizeOf = ({ children }: Branch): number => children.reduce((size, child) => size + sizeOf(child), 1)

/** The tree with the most peers among those of a schema's indices, pieced together from what each peer reports. */
export function largestTree(statuses: readonly PeerStatus[]): { cell: string; root: Branch } | undefined {
  const parts = statuses.flatMap(({ peer, trees }) =>
    trees.filter(({ index }) => index !== 'home' && index !== 'schema').map((tree) => ({ ...tree, peer })),
  )
  const branchOf = ({ peer, key, subscriptions }: (typeof parts)[number]): Branch => ({
    peer,
    subscribes: subscriptions > 0,
    children: parts.filter((part) => part.key === key && part.parent === peer).map(branchOf),
  })
  const trees = parts.filter(({ root }) => root).map((part) => ({ cell: part.description, root: branchOf(part) }))
  return trees.sort((a, b) => sizeOf(b.root) - sizeOf(a.root))[0]
}

/** Each peer of a tree from the root down, with the lines that lead to it. */
export function* outline(branch: Branch, lead = '', indent = ''): Generator<{ lead: string; branch: Branch }> {
  yield { lead, branch }
  for (const child of branch.children) {
    const isLast = child === branch.children.at(-1)
    yield* outline(child, indent + (isLast ? '└─ ' : '├─ '), indent + (isLast ? '   ' : '│  '))
  }
}
