export { type History, isSuccess, retryAfterSeconds } from '../retry.js';
