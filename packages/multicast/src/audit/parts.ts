import type { Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Trees } from '../tree/trees.js'
import type { Detours } from './detours.js'
import type { Panel } from './panel.js'
import type { Suspicions } from './suspicions.js'

/** What the publisher's and the subscriber's halves of an audit share. */
export interface AuditParts {
  readonly context: Context
  readonly schemas: KnownSchemas
  readonly overlay: Overlay
  readonly requests: Requests
  readonly trees: Trees
  readonly detours: Detours
  readonly suspicions: Suspicions
  readonly panelOf: (cell: Cell) => Panel
}
