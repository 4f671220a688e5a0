import js from "@eslint/js";
import typescriptParser from "@typescript-eslint/parser";
import emberParser from "ember-eslint-parser";
import globals from "globals";

export default [
  { ignores: ["**/target/", "**/dist/", "**/planlab-report/"] },
  js.configs.recommended,
  {
    files: ["**/*.{js,mjs,jsx,gjs}"],
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["scripts/**", "**/*.config.js", "browser-runner/peers/build.js"],
    languageOptions: { globals: globals.node },
  },
  // The runner joins these into one function's body, so they are scripts and not modules.
  { files: ["browser-runner/src/probes/js/*.js"], languageOptions: { sourceType: "script" } },
  // ESLint's own parser knows neither decorators nor that a JSX tag uses its component.
  { files: ["**/*.jsx", "browser-runner/peers/ember/**/*.js"], languageOptions: { parser: typescriptParser } },
  { files: ["**/*.gjs"], languageOptions: { parser: emberParser } },
];
