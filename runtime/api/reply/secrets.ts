export { scrub } from '../../masking/mask.js';
