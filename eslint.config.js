import babelParser from "@babel/eslint-parser";
import js from "@eslint/js";
import emberParser from "ember-eslint-parser";
import globals from "globals";

const withDecorators = {
  requireConfigFile: false,
  babelOptions: { configFile: false, babelrc: false, parserOpts: { plugins: ["decorators"] } },
};

export default [
  { ignores: ["**/target/", "**/dist/", "**/planlab-report/"] },
  js.configs.recommended,
  {
    files: ["**/*.{js,mjs,jsx,gjs}"],
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["scripts/**", "**/*.config.js", "bench/contestants/peers/build.js"],
    languageOptions: { globals: globals.node },
  },
  // The runner joins these into one function's body, so they are scripts and not modules.
  { files: ["browser-runner/src/probes/js/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  // ESLint's own parser does not know decorators.
  { files: ["**/peers/ember/**/*.js"], languageOptions: { parser: babelParser, parserOptions: withDecorators } },
  { files: ["**/*.gjs"], languageOptions: { parser: emberParser, parserOptions: withDecorators } },
];
