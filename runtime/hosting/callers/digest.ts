export { digest } from '../../core/caller.js';
