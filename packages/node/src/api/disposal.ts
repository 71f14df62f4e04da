/**
 * What `await using` calls. It names the symbol only where the program's `lib` declares it, so that other programs
 * still compile.
 */
export type Disposal = Record<
  SymbolConstructor extends { readonly asyncDispose: infer Key extends symbol } ? Key : never,
  () => Promise<void>
>
