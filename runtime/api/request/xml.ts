// Writes a body's fields as XML, under the names and in the order that the contract gives.
import { create } from 'xmlbuilder2';
import type { BodyMapping, XmlNode } from '../../core/declaration/request.js';
import { isContainer, isObject } from '../../core/json.js';
import { type Path, reject } from '../arguments/problems.js';
import { textOf } from './styles.js';

type Element = ReturnType<typeof create>;

/** The library holds about 1 kB for each. */
const MAX_VALUES = 100_000;
const NAME = /^[\p{L}_][\p{L}\p{N}_.-]*(:[\p{L}_][\p{L}\p{N}_.-]*)?$/u;
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

function checked(value: unknown, path: Path): string {
  const text = textOf(value);
  return NOT_IN_XML.test(text) ? reject(path, (say) => say.xmlText) : text;
}

/** The library leaves what looks like an entity as it is, so `&amp;` in a value would be read back as `&`. */
const escaped = (value: unknown, path: Path): string =>
  checked(value, path).replaceAll('&', '&amp;').replaceAll('\r', '&#13;');

export function xmlOf(body: object, { root, types = {} }: NonNullable<BodyMapping['xml']>): string {
  const contentOf = (node: XmlNode): XmlNode => (node.type === undefined ? node : (types[node.type] ?? node));

  let values = 0;

  function fill(element: Element, node: XmlNode, value: unknown, path: Path): void {
    if (!isObject(value)) return void element.txt(escaped(value, path));
    const fields = new Map(contentOf(node).fields);
    for (const key of new Set([...fields.keys(), ...Object.keys(value)]))
      if (Object.hasOwn(value, key)) write(element, key, fields.get(key) ?? {}, value[key], [...path, key]);
  }

  function write(parent: Element, key: string, node: XmlNode, value: unknown, path: Path): void {
    if (value === null || value === undefined) return;
    if (++values > MAX_VALUES) reject(['body'], (say) => say.xmlSize(MAX_VALUES));
    const { name = key, namespace, as } = node;
    if (as === 'text') return void parent.txt(escaped(value, path));
    if (as === 'cdata') {
      for (const piece of checked(value, path).split(/(?<=\]\])(?=>)/)) parent.dat(piece);
      return;
    }
    if (!NAME.test(name)) reject(path, (say) => say.xmlName);
    if (as === 'attribute' && !isContainer(value)) {
      const text = escaped(value, path).replaceAll('\n', '&#10;').replaceAll('\t', '&#9;');
      return void (namespace ? parent.att(namespace, name, text) : parent.att(name, text));
    }
    const open = (): Element => (namespace ? parent.ele(namespace, name) : parent.ele(name));
    if (!Array.isArray(value)) return void fill(open(), node, value, path);
    const holder = as === 'wrapped' ? open() : parent;
    const items = contentOf(node).items ?? {};
    for (const [index, item] of value.entries()) write(holder, name, items, item, [...path, index]);
  }

  const document = create({ version: '1.0', encoding: 'UTF-8' });
  write(document, 'body', { ...root, as: 'wrapped' }, body, ['body']);
  return document.end();
}
