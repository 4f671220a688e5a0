// What a contender supplies: one module for each app, whose default export renders it into `root`.
// The harness makes every write, so all contenders get the same ones.

export interface Writer {
  write(value: number): void;
  /** Wraps each synchronous run of writes, for a contender that would otherwise render each. */
  batch?(writes: () => void): void;
}

type Mounted<App> = App | Promise<App>;

/** An `output` that shows `[value]`, 0 at first. */
export type OneItem = (root: HTMLElement) => Mounted<Writer>;

/** A text node `[value]` for each item, `[undefined]` at first. Writing k sets item k to k. */
export type List = (root: HTMLElement, items: number) => Mounted<Writer>;

/** An `output` with a `span` for each consumer, which shows `[value]`, 0 at first. */
export type FanOut = (root: HTMLElement, consumers: number) => Mounted<Writer>;

/** An `output` that shows the value, -1 at first. Calls `effect` after each render of it. */
export type RenderEffect = (root: HTMLElement, effect: () => void) => Mounted<Writer>;

export interface Query {
  elapsed: number | null;
  waiting: boolean;
  text: string;
}

export interface Database {
  name: string;
  countClass: string;
  queries: Query[];
  topFive: Query[];
}

export interface Chat {
  author: string;
  message: string;
}

export interface Monitor {
  /** Replaces the rows of these names, and appends those that are new. */
  updateDatabases(databases: Database[]): void;
  /** Appends these, and keeps the newest `chatsKept`. */
  addChats(chats: Chat[]): void;
}

export type Dbmon = (root: HTMLElement, chatsKept: number) => Mounted<Monitor>;

/** Makes rows with new ids and labels, each through the contender's own constructor. */
export type BuildRows = <Row>(count: number, create: (id: number, label: string) => Row) => Row[];

export type Table = (root: HTMLElement, buildRows: BuildRows) => Mounted<void>;
