import type { Encoding, ParameterLocation, Style } from '../../runtime/core/declaration/request.js';
import { asText, defined, isTrue, type Node, type Reader } from '../contract/reader.js';

const DELIMITED: Style[] = ['spaceDelimited', 'pipeDelimited', 'tabDelimited'];

/** The default comes first. Swagger 2.0 allows the delimited styles anywhere. */
const STYLES: Record<ParameterLocation, Style[]> = {
  path: ['simple', 'label', 'matrix', ...DELIMITED],
  query: ['form', 'deepObject', ...DELIMITED],
  headers: ['simple', ...DELIMITED],
  cookies: ['form', 'cookie'],
};

function styleOf({ value, pointer }: Node, location: ParameterLocation, reader: Reader): Style | undefined {
  const given = asText(value.style);
  const style = STYLES[location].find((known) => known.toLowerCase() === given?.toLowerCase());
  if (given && !style) {
    const message = `The style "${given}" does not apply to ${location}, so "${STYLES[location][0]}" is used.`;
    reader.warn('bad-style', `${pointer}/style`, message, `Use one of ${STYLES[location].join(', ')}.`);
  }
  return style;
}

const explodeOf = ({ value }: Node): boolean | undefined =>
  value.explode === undefined || value.explode === null ? undefined : isTrue(value.explode);

/** As written: in a form, even a default style changes how an object is sent. */
export const statedEncoding = (node: Node, location: ParameterLocation, reader: Reader): Encoding =>
  defined({
    style: styleOf(node, location, reader),
    explode: explodeOf(node),
    allowReserved: isTrue(node.value.allowReserved) || undefined,
  });

/** Only what differs from the location's default. */
export function parameterEncoding(node: Node, location: ParameterLocation, reader: Reader): Encoding {
  const [usual] = STYLES[location];
  const { style = usual, explode, allowReserved } = statedEncoding(node, location, reader);
  const explodes = style === 'form' || style === 'cookie';
  return defined({
    style: style === usual ? undefined : style,
    explode: explode === explodes || style === 'deepObject' ? undefined : explode,
    allowReserved,
  });
}
