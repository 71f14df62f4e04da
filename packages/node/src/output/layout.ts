/** Turns the JSON of events into the text of one output format. It is called again and again, and may keep state. */
export type Layout = (events: readonly string[]) => string

export interface LayoutOptions {
  /** Columns that events may have, even if the first ones do not. */
  readonly columns: () => readonly string[]
  readonly isTerminal: boolean
  readonly warn: (message: string) => void
}
