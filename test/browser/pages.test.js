// In one file, so that each browser starts once.
import { describeInBrowsers } from './browsers.js'
import { events } from './pages/events.js'
import { example } from './pages/example.js'
import { faults } from './pages/faults.js'
import { figures } from './pages/figures.js'

describeInBrowsers('pages', (open) => {
  describe("the dashboard's figures", () => figures(open))
  describe("the dashboard's events", () => events(open))
  describe('the dashboard under faults', () => faults(open))
  describe('the example page', () => example(open))
})
