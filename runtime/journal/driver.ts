export type { Statement, Transaction } from './store.js';
