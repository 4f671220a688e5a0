// What wasm-bindgen makes of a variant's binary. The site serves it as `engine.js`.

export interface Host {
  apply(wordsAddress: number, wordCount: number, textAddress: number, textBytes: number): void;
}

export type Exports = {
  memory: WebAssembly.Memory;
  __wbindgen_start: () => void;
  view_rerender: (view: number) => number;
  view_write: (view: number, value: number) => number;
};

export function __wbg_set_wasm(exports: Exports): void;

export function liveBytes(): number;

export function open(program: Uint8Array, host: Host): View;

export interface View {
  readonly __wbg_ptr: number;
  dispatch(callback: number): boolean;
  throwError(): void;
  showTable(): void;
  showOneItem(): void;
  showList(items: number): void;
  showFanOut(consumers: number): void;
  showRenderEffect(effect: { run(): void }): void;
  showDbmon(chatsKept: number): void;
  updateDatabase(
    name: string,
    countClass: string,
    elapsed: Float64Array,
    waiting: Uint8Array,
    texts: string,
  ): void;
  addChat(author: string, message: string): void;
}

// The `player` binary has these in place of `open`.

export function openShape(
  program: Uint8Array,
  host: Host,
  variant: string,
  shape: string,
  size: number,
): View;

export class Playlist {
  constructor(bytes: Uint8Array);
  readonly length: number;
  open(index: number, variant: string, host: Host): Playback;
}

export interface Playback {
  render(): void;
  beginStep(): boolean;
  writeUntilClick(elements: { count(): number }): number | undefined;
  dispatch(callback: number): void;
  rerender(): void;
  takeLog(): string[];
  free(): void;
}
