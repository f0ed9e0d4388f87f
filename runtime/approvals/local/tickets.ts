export { signInLink } from '../seal.js';
