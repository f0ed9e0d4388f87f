import { unicodeEscape } from '../../runtime/core/json.js';

/** Text with no other characters than ASCII is decoded and parsed faster, and takes half the memory. For JSON and code. */
export const escapeBeyondAscii = (text: string): string => text.replace(/[\u0080-\uffff]/g, unicodeEscape);
