import { fileURLToPath } from 'node:url';
import { buildMacros } from '@embroider/macros/babel';

const macros = buildMacros();
const pathOf = (module) => fileURLToPath(import.meta.resolve(module));

export default {
  plugins: [
    ['babel-plugin-ember-template-compilation', { transforms: macros.templateMacros }],
    [
      'module:decorator-transforms',
      { runtime: { import: pathOf('decorator-transforms/runtime-esm') } },
    ],
    [
      '@babel/plugin-transform-runtime',
      { absoluteRuntime: import.meta.dirname, useESModules: true, regenerator: false },
    ],
    ...macros.babelMacros,
  ],
  generatorOpts: { compact: false },
};
