export { defaultStore, defaultStores, isPostgres, storeLabel } from './store.js';
