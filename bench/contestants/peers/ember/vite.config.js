import { fileURLToPath } from 'node:url';
import { buildMacros } from '@embroider/macros/babel';
import { ember } from '@embroider/vite';
import babel from '@rolldown/plugin-babel';
import manifest from './package.json' with { type: 'json' };

const macros = buildMacros();
const decorators = fileURLToPath(import.meta.resolve('decorator-transforms/runtime-esm'));

export default {
  plugins: [
    ember(),
    babel({
      include: /\.(?:gjs|m?js)(?:$|\?)/,
      // Ember's own packages hold macros too, so node_modules is not left out as it is by default.
      exclude: /\0rolldown\/runtime\.js/,
      sourceMap: false,
      runtimeVersion: manifest.dependencies['@babel/runtime'],
      plugins: [
        ['babel-plugin-ember-template-compilation', { transforms: macros.templateMacros }],
        ['module:decorator-transforms', { runtime: { import: decorators } }],
        ...macros.babelMacros,
      ],
    }),
  ],
};
