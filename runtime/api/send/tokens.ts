export { TokenFailure } from '../tokens.js';
