export { declaredKeys } from './problems.js';
