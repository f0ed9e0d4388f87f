// Reads a body's `xml` objects, which the schema table leaves out, into the names and order that the host writes.
import type { BodyMapping, XmlNode } from '../../runtime/core/declaration/request.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { pointerTo } from '../contract/pointer.js';
import { asText, defined, isTrue, type Node, type Reader, unlessEmpty } from '../contract/reader.js';

const COMPONENT = /^\/components\/schemas\/([^/]+)$/;

/** A schema and all that it is made of, bases first. */
function partsOf(node: Node | undefined, reader: Reader, seen = new Set<string>()): Node[] {
  if (!node || seen.has(node.pointer)) return [];
  seen.add(node.pointer);
  const within = (keyword: string): Node[] => reader.list(node, keyword).flatMap((part) => partsOf(part, reader, seen));
  return [...within('allOf'), node, ...within('oneOf'), ...within('anyOf')];
}

function placementOf(xml: JsonObject, isArray: boolean): XmlNode['as'] {
  if (isArray) return isTrue(xml.wrapped) || xml.nodeType === 'element' ? 'wrapped' : undefined;
  if (isTrue(xml.attribute) || xml.nodeType === 'attribute') return 'attribute';
  if (xml.nodeType === 'cdata') return 'cdata';
  return isTrue(xml['x-text']) || xml.nodeType === 'text' ? 'text' : undefined;
}

/** Gives `undefined` where nothing names the root element. */
export function readXml(media: Node, strict: Reader): BodyMapping['xml'] {
  const reader = strict.silent();
  const types = new Map<string, XmlNode>();

  function contentOf(parts: Node[]): XmlNode {
    const fields = new Map<string, XmlNode>();
    for (const properties of parts.flatMap((part) => reader.child(part, 'properties') ?? []))
      for (const name of Object.keys(properties.value)) fields.set(name, nodeOf(properties, name));
    const list = parts.findLast(({ value }) => value.items);
    return defined({ fields: unlessEmpty([...fields]), items: list && unlessEmpty(nodeOf(list, 'items')) });
  }

  /** The root falls back on the name of its schema, and any other element on the name of its field. */
  function nodeOf(holder: Node, key: string, isRoot = false): XmlNode {
    const parts = partsOf(reader.child(holder, key), reader);
    const xml: JsonObject = Object.assign({}, ...parts.map(({ value }) => value.xml).filter(isObject));
    const isArray = parts.some(({ value }) => value.items);
    const as = placementOf(xml, isArray);
    const component = parts.map(({ pointer }) => COMPONENT.exec(pointer)?.[1]);
    const own = COMPONENT.exec(reader.child(holder, key)?.pointer ?? '')?.[1] ?? component.findLast(Boolean);
    const given = isRoot ? (asText(xml.name) ?? own) : isArray && !as ? undefined : asText(xml.name);
    const prefix = asText(xml.prefix);
    const name = prefix && (given || key !== 'items') ? `${prefix}:${given ?? key}` : given;
    const node = defined({ name: name === key ? undefined : name, namespace: asText(xml.namespace), as });

    const filled = parts.filter(({ value }) => value.properties ?? value.items);
    const isInline = filled.every(({ pointer }) => `${pointer}/`.startsWith(`${pointerTo(holder.pointer, key)}/`));
    if (isInline || isRoot) return { ...node, ...contentOf(filled) };
    const type = filled.map(({ pointer }) => COMPONENT.exec(pointer)?.[1] ?? pointer).join(' + ');
    // The name is taken before its fields are read, since they may lead back to it.
    if (!types.has(type)) types.set(type, {}).set(type, contentOf(filled));
    return { ...node, type };
  }

  const root = nodeOf(media, 'schema', true);
  return root.name ? defined({ root, types: unlessEmpty(Object.fromEntries(types)) }) : undefined;
}
