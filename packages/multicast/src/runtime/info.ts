/** What the roots of a domain's cells say of it. Times are epoch milliseconds. */
export interface DomainInfo {
  schemaVersion: number | undefined
  events: number
  bytes: number
  oldest: number | undefined
  newest: number | undefined
  hiddenUntil: number | undefined
  replicas: number
  lacking: { cell: string; holders: number }[]
  unknown: { cell: string; reason: string }[]
  change: SchemaChange | undefined
}

/** What announcing a schema does, in lines for people. */
export interface SchemaChange {
  differences: string[]
  losses: string[]
  breaks: string[]
}
