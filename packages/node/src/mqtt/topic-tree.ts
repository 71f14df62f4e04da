interface Level<Value> {
  below?: Map<string, Level<Value>> | undefined
  values?: Set<Value> | undefined
}

/** Finds the patterns that match a topic, level by level. The filter matcher would try each that has a wildcard. */
export class TopicTree<Value> {
  private readonly root: Level<Value> = {}

  add(pattern: string, value: Value): void {
    let level = this.root
    for (const name of pattern.split('/')) {
      const next = level.below?.get(name) ?? {}
      ;(level.below ??= new Map()).set(name, next)
      level = next
    }
    ;(level.values ??= new Set()).add(value)
  }

  remove(pattern: string, value: Value): void {
    const path: { parent: Level<Value>; name: string; level: Level<Value> }[] = []
    let parent = this.root
    for (const name of pattern.split('/')) {
      const level = parent.below?.get(name)
      if (level === undefined) return
      path.push({ parent, name, level })
      parent = level
    }
    parent.values?.delete(value)
    for (const { parent, name, level } of path.reverse()) {
      if (level.values?.size || level.below?.size) return
      parent.below?.delete(name)
    }
  }

  /** Each value once for each of its patterns that matches. */
  match(topic: string): Value[] {
    const found: Value[] = []
    const take = (level: Level<Value> | undefined): void => {
      if (level?.values !== undefined) for (const value of level.values) found.push(value)
    }
    let levels = [this.root]
    // No wildcard stands for a leading $.
    let takesWildcards = !topic.startsWith('$')
    for (const name of topic.split('/')) {
      const next: Level<Value>[] = []
      for (const { below } of levels) {
        const named = below?.get(name)
        if (named !== undefined) next.push(named)
        if (!takesWildcards) continue
        const any = below?.get('+')
        if (any !== undefined) next.push(any)
        take(below?.get('#'))
      }
      if (next.length === 0) return found
      levels = next
      takesWildcards = true
    }
    for (const level of levels) {
      take(level)
      take(level.below?.get('#'))
    }
    return found
  }
}
