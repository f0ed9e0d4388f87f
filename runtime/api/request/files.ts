export { formatFor, OCTET_STREAM, readFile } from './body.js';
