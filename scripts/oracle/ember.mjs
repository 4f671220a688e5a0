// Ember's own compiler, called as every script here calls it.
import { _buildCompileOptions, precompile } from 'ember-source/ember-template-compiler/index.js';

/**
 * The JSON text of a template's block in loose mode. Throws if Ember refuses the template.
 * @param {string} source
 * @returns {string}
 */
export const emberBlock = (source) => JSON.parse(precompile(source, { isProduction: true })).block;

/**
 * @param {string} source
 * @returns {string | null} null if Ember refuses the template
 */
export function emberBlockOrNull(source) {
  try {
    return emberBlock(source);
  } catch {
    return null;
  }
}

/**
 * "UserCard" gives "user-card".
 * @type {(tag: string) => string}
 */
export const lookupName = _buildCompileOptions({}).customizeComponentName;
