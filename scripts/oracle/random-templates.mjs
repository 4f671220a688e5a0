// Seeded templates for compare.mjs: some built from the grammar, some damaged copies of others.
// They lean on the corners of the language, and are not meant to render.

const words = (/** @type {string} */ text) => text.split(' ');

const KEYWORDS = words(`if unless each each-in let yield has-block has-block-params component helper modifier in-element \
log debugger mut readonly unbound outlet mount action -get-dynamic-var -with-dynamic-vars -each-in`);
const LOCALS = words('x y i Item action each outlet helper if div input');
const NAMES = [...LOCALS, ...words('concat on fn my-thing a/b [a.b] [1] else-x é')];
const PATHS = words('this this.a this.a.b @a @b.c @c x.y this.attrs.a this.[0] this.#p this/a @a/b');
const LITERALS = words(`"s" 's' "" "a\\"b" "else" "inverse" "attrs" 1 -0 1.50 true false null undefined`);
const TAGS = words('div span p a i pre textarea svg title style script x-y Foo FooBar A::BC Item x x.y @a this.b');
const ATTRIBUTES = words('class id type type value style href xlink:href xmlns title as data-x');
const TEXTS = [
  ...['\n', '\n', '\n  ', '  ', ' \n\n ', '\t', '\u00a0', '\u2028', 'a', 'b c\n', 'é😀', '\\{{a}}', '\\\\', '}', '>'],
  ...words('&amp; &lt &#65; &#x1F600; &nbsp; &NotEqualTilde; &nope; &'),
];
const NOISE = [
  ...words(`{{ }} {{{ }}} {{# {{/ {{^ {{& {{! {{!-- --}} {{else}} {{else {{^}} {{{{ }}}} ~ ( ) [ ] | = @ . .. / # " ' \\`),
  ...words('< > </ /> <!-- --> - <! <!doctype <br> <pre> </p> <:a> </:a> : ...attributes this as & ; * 0'),
  ...[' ', ' ', '\n', ' as |x|', '{{x}}', '{{! c }}', '\0', '\f'],
];

export class RandomTemplates {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed >>> 0;
  }

  /**
   * A whole number under `limit`, from the high bits of a linear congruential generator.
   * @param {number} limit
   */
  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  /**
   * @template T
   * @param {T[]} items
   */
  pick(items) {
    return /** @type {T} */ (items[this.below(items.length)]);
  }

  /**
   * @param {number} odds one in this many
   * @param {() => string} make
   */
  maybe(odds, make) {
    return this.below(odds) === 0 ? make() : '';
  }

  /**
   * @param {number} most
   * @param {() => string} make
   */
  some(most, make) {
    return Array.from({ length: this.below(most + 1) }, make).join('');
  }

  /**
   * @param {number} depth
   * @returns {string}
   */
  expression(depth) {
    if (depth > 0 && this.below(4) === 0) return `(${this.call(depth - 1)})`;
    return this.pick(this.pick([PATHS, PATHS, PATHS, LITERALS, LITERALS, NAMES, ['has-block', 'has-block-params']]));
  }

  /** @param {number} depth */
  arguments(depth) {
    const key = () => this.pick(words('a b key to insertBefore'));
    const positional = this.some(2, () => ` ${this.expression(depth)}`);
    return positional + this.maybe(3, () => this.some(2, () => ` ${key()}=${this.expression(depth)}`));
  }

  /** @param {number} depth */
  call(depth) {
    const value = () => this.expression(depth);
    return this.pick([
      value,
      () => this.pick(PATHS) + this.arguments(depth),
      () => this.pick(NAMES) + this.arguments(depth),
      () => this.maybe(2, () => this.pick(KEYWORDS)).concat(' ', value(), this.maybe(2, () => this.arguments(depth))),
      () => `${this.pick(['if', 'unless'])} ${value()} ${value()}${this.maybe(2, () => ` ${value()}`)}`,
      () => `${this.pick(['has-block', 'has-block-params'])} "${this.pick(words('a b c else inverse'))}"`,
    ])();
  }

  /** @param {string} inside */
  curlies(inside) {
    return `{{${this.maybe(6, () => '~')}${inside}${this.maybe(6, () => '~')}}}`;
  }

  mustache() {
    return this.curlies(this.below(8) === 0 ? `{${this.call(2)}}` : this.call(2));
  }

  parameters() {
    return this.maybe(2, () => ` as |${this.pick(LOCALS)}${this.some(2, () => ` ${this.pick(LOCALS)}`)}|`);
  }

  blockOpening() {
    const name = this.pick(words('if if unless each each-in let in-element component my-thing x -with-dynamic-vars'));
    return { name, text: `${name} ${this.expression(1)}${this.maybe(8, () => this.arguments(1))}${this.parameters()}` };
  }

  /** @param {number} depth */
  block(depth) {
    const { name, text } = this.blockOpening();
    const chain = this.maybe(3, () => this.some(3, () => this.curlies(`else ${this.blockOpening().text}`) + this.content(depth)));
    const inverse = this.maybe(3, () => this.curlies('else') + this.content(depth));
    return this.curlies(`#${text}`) + this.content(depth) + chain + inverse + this.curlies(`/${name}`);
  }

  /** @param {boolean} isComponent */
  attribute(isComponent) {
    const name = isComponent && this.below(2) === 0 ? this.pick(words('@a @b @type')) : this.pick(ATTRIBUTES);
    const part = () => (this.below(2) === 0 ? this.pick(TEXTS) : this.mustache());
    return this.pick([
      () => `${name}="${this.some(3, part)}"`,
      () => `${name}=${this.mustache()}`,
      () => this.pick([name, `${name}=v&amp;`, `${name} = 'v'`, '...attributes', '{{! c }}', '{{on "a" @b}}']),
      () => this.maybe(2, () => this.mustache()),
    ])();
  }

  /** @param {number} depth */
  element(depth) {
    const tag = this.pick(TAGS);
    const isComponent = /^[A-Z@]|\./.test(tag);
    const opening = `<${tag}${this.some(4, () => this.pick([' ', '\n']) + this.attribute(isComponent))}`;
    if (this.below(5) === 0) return `${opening} />`;
    if (!isComponent) return `${opening}>${this.content(depth)}</${tag}>`;
    if (this.below(3) > 0) return `${opening}${this.parameters()}>${this.content(depth)}</${tag}>`;
    const namedBlock = () => {
      const name = this.pick(words('a b c default else inverse'));
      return `\n<:${name}${this.parameters()}>${this.content(depth)}</:${name}>`;
    };
    return `${opening}>${this.some(3, namedBlock)}</${tag}>`;
  }

  /**
   * @param {number} depth
   * @returns {string}
   */
  content(depth) {
    const leaves = [
      () => this.pick(TEXTS),
      () => this.pick(['\n', '\n  ']),
      () => this.mustache(),
      () => this.curlies(this.pick(['! c ', '!-- }} --', 'yield', 'yield x to="a"', 'debugger', 'outlet', 'my-thing'])),
      () => this.maybe(3, () => this.pick(['<br>', '<input>', `<!-- ${this.mustache()} -->`])),
    ];
    const branches = depth > 0 ? [() => this.block(depth - 1), () => this.element(depth - 1)] : [];
    const edge = () => this.maybe(2, () => this.pick(['\n', '\n  ', ' ']));
    return edge() + this.some(3, () => this.pick([...leaves, ...branches, ...branches])()) + edge();
  }

  /**
   * One to three insertions, deletions or replacements.
   * @param {string} source
   */
  damage(source) {
    const characters = [...source];
    for (let edits = 1 + this.below(3); edits > 0; edits--) {
      const inserted = this.below(3) > 0 ? this.pick(NOISE) : '';
      characters.splice(this.below(characters.length + 1), this.below(2) * this.below(5), inserted);
    }
    return characters.join('');
  }

  /** @param {string[]} originals real templates to damage */
  next(originals) {
    return this.pick([
      () => this.content(3),
      () => this.content(2),
      () => this.damage(this.content(1)),
      () => this.damage(originals.length > 0 ? this.pick(originals) : this.content(2)),
      () => this.some(10, () => this.pick(this.pick([NOISE, NOISE, NAMES]))),
    ])();
  }
}
