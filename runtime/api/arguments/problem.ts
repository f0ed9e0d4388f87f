export { InvalidArguments } from './problems.js';
