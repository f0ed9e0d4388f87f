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
}

export interface BodyMapping {
  mediaType: string;
  /** The caller gives a `binary` body as base64. */
  format: 'json' | 'form' | 'multipart' | 'text' | 'binary';
  /** The media type does not say which the API takes, so a file may be given in place of JSON. */
  orFile?: boolean;
  /** The fields of a form or multipart body that differ from the default. */
  fields?: Record<string, PartEncoding>;
}

export interface RequestMapping {
  /** In capitals. */
  method: string;
  /** The contract's template. Some contracts put a fixed query or a fragment in it. */
  path: string;
  /** The operation's own server, variables filled in, where it differs from the API's. */
  server?: string;
  /** Only the parameters that differ from their location's default. */
  encodings?: Partial<Record<ParameterLocation, Record<string, Encoding>>>;
  body?: BodyMapping;
  /** The `Accept` header, where the operation does not answer in JSON. */
  accept?: string;
  /** Where it differs from the API's. */
  security?: Security;
}

/** Alternatives, each naming the schemes that it needs together. An empty alternative needs no credential. */
export type Security = string[][];
