export { flatten } from '../../runtime/schema/flatten.js';
