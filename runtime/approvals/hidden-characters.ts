export { visible } from '../effects/text.js';
