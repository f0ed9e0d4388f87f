export { pathOf as pathOfWrite, SIGN_IN } from './address.js';
