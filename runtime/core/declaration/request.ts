export type ParameterLocation = 'path' | 'query' | 'headers' | 'cookies';

export type Style =
  | 'simple'
  | 'label'
  | 'matrix'
  | 'form'
  | 'spaceDelimited'
  | 'pipeDelimited'
  | 'tabDelimited'
  | 'deepObject'
  | 'cookie'
  /** The value, written in its `mediaType`, is the whole query. */
  | 'querystring';

/** How one value is written. What is absent takes OpenAPI's default for the value's location. */
export interface Encoding {
  style?: Style;
  explode?: boolean;
  allowReserved?: boolean;
  /** This path value keeps its slashes. A path has at most one such. */
  multiSegment?: boolean;
  /** The value is written in this media type, and `style` does not apply. */
  mediaType?: string;
}

export interface PartEncoding extends Encoding {
  /** The caller gives base64, or `{ base64, filename?, contentType? }`, or an array of either. */
  file?: boolean;
  /** Where the files are inside this value, as lists of keys. Arrays on the way are crossed item by item. */
  filesAt?: string[][];
}

/** How one value is written as XML. What is absent follows from the value and the name of its field. */
export interface XmlNode {
  /** With its prefix. */
  name?: string;
  namespace?: string;
  /** By default, an element; an array is then its items, with none around them unless it is `wrapped`. */
  as?: 'attribute' | 'text' | 'cdata' | 'wrapped';
  /** In the order in which they are written. */
  fields?: [name: string, node: XmlNode][];
  items?: XmlNode;
  /** Its `fields` and `items` are those of this one of `types`. */
  type?: string;
}

export interface BodyMapping {
  mediaType: string;
  /** The caller gives a `binary` body as base64. */
  format: 'json' | 'form' | 'multipart' | 'text' | 'binary';
  /** The media type does not say which the API takes, so a file may be given in place of JSON. */
  orFile?: boolean;
  /** The fields of a form or multipart body that differ from the default. */
  fields?: Record<string, PartEncoding>;
  /** The JSON media type in which a multipart body goes when it holds no file. */
  withoutFiles?: string;
  /** A multipart body that is an array: its first parts, and then each of the others. */
  parts?: { first: PartEncoding[]; others: PartEncoding };
  /** The media type of a JSON body that is an array, as a JSON Patch is beside a merge patch. */
  arrayMediaType?: string;
  /** The contract types this JSON body as a string, so JSON text stands for its value. */
  jsonText?: boolean;
  /** The fields whose objects the contract says may hold other fields too. `''` is the body itself. */
  open?: string[];
  /** A `text` body may be given as fields, and is then written as XML. */
  xml?: { root: XmlNode; types?: Record<string, XmlNode> };
}

export interface RequestMapping {
  /** In capitals, unless the contract spells a method of its own otherwise. */
  method: string;
  /** The contract's template. Some contracts put a fixed query or a fragment in it. */
  path: string;
  /** The operation's own server, variables filled in, where it differs from the API's. */
  server?: string;
  /** Only the parameters that differ from their location's default. */
  encodings?: Partial<Record<ParameterLocation, Record<string, Encoding>>>;
  /** Required headers that have only one possible value. */
  headers?: Record<string, string>;
  body?: BodyMapping;
  /** The `Accept` header, where the operation does not answer in JSON. */
  accept?: string;
  /** Where it differs from the API's. */
  security?: Security;
}

/** Alternatives, each naming the schemes that it needs together. An empty alternative needs no credential. */
export type Security = string[][];
