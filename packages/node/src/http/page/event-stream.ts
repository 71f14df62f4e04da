export interface StreamMessage {
  type: string
  data: string
}

/** Reads the gateway's stream, where each message has one line of data. `EventSource` would hide why one was refused. */
export async function* messagesOf(body: NonNullable<Response['body']>): AsyncGenerator<StreamMessage[]> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader()
  let unfinished = ''
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const blocks = (unfinished + next.value).split('\n\n')
    unfinished = blocks.pop() ?? ''
    yield blocks.flatMap((block) => {
      const lines = block.split('\n')
      const field = (start: string): string | undefined =>
        lines.find((line) => line.startsWith(start))?.slice(start.length)
      const data = field('data: ')
      return data === undefined ? [] : [{ type: field('event: ') ?? 'message', data }]
    })
  }
}
