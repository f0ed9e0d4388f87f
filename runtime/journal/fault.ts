export { codeOf, type FaultReason, JournalFault } from './store.js';
