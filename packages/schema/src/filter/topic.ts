export function topicFault(pattern: string): string | undefined {
  if (pattern === '') return "the pattern is empty; '#' matches every topic"
  const levels = pattern.split('/')
  if (levels.some((level) => level.length > 1 && /[+#]/.test(level))) {
    return "+ and # must each fill a whole level, as in 'plant/+/temp/#'"
  }
  return levels.slice(0, -1).includes('#') ? '# must be the last level' : undefined
}

/** MQTT's rules: `+` is one level, `#` is the parent and all below it, and neither can stand for a leading `$`. */
export function compileTopic(pattern: string): (topic: string) => boolean {
  const levels = pattern.split('/')
  const startsWild = levels[0] === '+' || levels[0] === '#'
  return (topic) => {
    if (startsWild && topic.startsWith('$')) return false
    let at = 0
    for (const level of levels) {
      if (level === '#') return true
      if (at > topic.length) return false
      const slash = topic.indexOf('/', at)
      const end = slash < 0 ? topic.length : slash
      if (level !== '+' && (end - at !== level.length || !topic.startsWith(level, at))) return false
      at = end + 1
    }
    return at > topic.length
  }
}
