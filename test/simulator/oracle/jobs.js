/** What groups have handed out. Each matching event must be acknowledged or dead-lettered, and with no fault come once. */
export class JobRecord {
  handedOut = 0
  #shop
  /** By name: `{ filter, maxAttempts, firstOwed, hasGap, jobs }`. A job is `{ holder, attempts, isDone }`, by its `n`. */
  #groups = new Map()

  constructor(shop) {
    const { trial } = (this.#shop = shop)
    trial.on('attending', (worker) => this.#onAttending(worker))
    trial.on('job', (worker, job) => this.#onJob(worker, job))
    trial.on('deadLetter', (worker, job) => this.#onDeadLetter(worker, job))
    trial.on('settled', (worker, { data, outcome }) => {
      const job = this.#jobOf(worker, data)
      job.isDone ||= outcome === 'done'
      if (job.holder === worker) job.holder = undefined
    })
    trial.on('jobGap', (worker, reason) => {
      this.#groups.get(worker.group).hasGap = true
      if (!shop.mayLose && !shop.expects?.({ kind: 'gap' })) this.#breach('gaps', worker, `a gap: ${reason}`)
    })
    trial.on('left', ({ process, failure }) => failure && shop.onFailure(process, failure, 'a member'))
  }

  /** The next member finds the group anew. */
  forget(name) {
    this.#groups.delete(name)
  }

  debts() {
    return [...this.#groups].flatMap(([name, { filter, firstOwed, hasGap, jobs }]) =>
      [...this.#shop.published.values()]
        .filter(({ data, acknowledged }) => acknowledged && !hasGap && data.n >= firstOwed && filter.matches(data))
        .filter(({ data }) => jobs.get(data.n)?.isDone !== true)
        .map(({ data }) => `the group ${name} never finished ${JSON.stringify(data)}`),
    )
  }

  check() {
    if (!this.#shop.mayLose) for (const debt of this.debts()) this.#shop.trial.record.breach('missing', debt)
  }

  #onAttending({ group, filter, founding: { maxAttempts, ackTimeoutMs, sinceMs } }) {
    const firstOwed = sinceMs === 0 ? 0 : 1 + Math.max(0, ...this.#shop.published.keys())
    if (!this.#groups.has(group))
      this.#groups.set(group, { filter, maxAttempts, ackTimeoutMs, firstOwed, jobs: new Map() })
  }

  #jobOf({ group }, { n }) {
    const { jobs } = this.#groups.get(group)
    if (!jobs.has(n)) jobs.set(n, { holder: undefined, attempts: 0, isDone: false })
    return jobs.get(n)
  }

  #onJob(worker, { event, data, attempt }) {
    const { filter, maxAttempts, ackTimeoutMs } = this.#groups.get(worker.group)
    const { nowMs } = this.#shop.trial
    const job = this.#jobOf(worker, data)
    const isPublished = event.json === JSON.stringify(this.#shop.published.get(data.n)?.data)
    const isHeld = job.holder?.live === true && !job.holder.isLeaving && nowMs < job.takenMs + ackTimeoutMs
    this.handedOut++
    if (!isPublished || !filter.matches(data) || attempt > maxAttempts)
      this.#breach('unexpected', worker, `${event.json} as attempt ${attempt}`)
    else if (this.#shop.isCalm && (job.isDone || isHeld)) this.#breach('repeated', worker, `${event.json} again`)
    else if (this.#shop.isCalm && attempt !== job.attempts + 1)
      this.#breach('unexpected', worker, `${event.json} as attempt ${attempt}, after ${job.attempts}`)
    Object.assign(job, { holder: worker, takenMs: nowMs, attempts: job.attempts + 1 })
  }

  #onDeadLetter(worker, { event, data }) {
    const { attempts, isDone } = this.#jobOf(worker, data)
    if (this.#shop.isCalm && (isDone || attempts < this.#groups.get(worker.group).maxAttempts))
      this.#breach('unexpected', worker, `${event.json} as a dead letter, after ${attempts} attempts`)
  }

  #breach(kind, worker, what) {
    this.#shop.trial.record.breach(kind, `the member ${worker.name} got ${what}`)
  }
}
