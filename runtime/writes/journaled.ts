// All that needs the journal. It is loaded on first use, so that reads and previews never pay for it.
export { deskOf } from './desk.js';
export { operation } from './operation.js';
export { openRoad } from './road.js';
export { submit } from './submit.js';
