// What these scripts use of their packages, so that the type check needs no install here.

declare module 'ember-source/ember-template-compiler/index.js' {
  export function precompile(source: string, options: { isProduction: boolean }): string;
  export function _buildCompileOptions(options: object): { customizeComponentName(tag: string): string };
}

declare module 'esbuild' {
  export function build(options: object): Promise<{ outputFiles: { text: string }[] }>;
}

declare module 'playwright-core' {
  interface Page {
    addScriptTag(script: { content: string }): Promise<unknown>;
    evaluate<Argument, Result>(run: (argument: Argument) => Result, argument: Argument): Promise<Result>;
    close(): Promise<void>;
  }
  interface Browser {
    newPage(options: { offline: boolean }): Promise<Page>;
    close(): Promise<void>;
  }
  export const chromium: {
    launch(options: { executablePath: string; args: string[]; chromiumSandbox: boolean }): Promise<Browser>;
  };
}

// esbuild finds these inside ember-source.
declare module '@ember/*';

/** Set by page.js and called by oracle.mjs. Takes a scenario's text and returns its frames as JSON. */
declare var play: (
  scenario: string,
  wire: { template: unknown; components: Record<string, unknown> },
  lookupNames: Record<string, string>,
) => string;
