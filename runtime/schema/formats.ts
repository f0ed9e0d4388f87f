// The formats that are checked. Each is wider than its RFC wherever real APIs are.

const DATE = /\d{4}-(?!02-3|(0[469]|11)-31)(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])/.source;
const TIME = /([01]\d|2[0-4]):[0-5]\d(:([0-5]\d|60)([.,]\d+)?)?/.source;
const OFFSET = / ?(Z|UTC|[+-]\d\d(:?\d\d)?)/.source;

export const FORMATS = {
  date: new RegExp(`^${DATE}$`),
  'date-time': new RegExp(`^${DATE}([T ]${TIME}(${OFFSET})?)?$`, 'i'),
  // Django and Rails clear an address with the empty string.
  email: /^$|^.[^@]*@./s,
  uuid: /^(urn:uuid:)?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i,
};

export type Format = keyof typeof FORMATS;

export const isCheckedFormat = (format: unknown): format is Format =>
  typeof format === 'string' && Object.hasOwn(FORMATS, format);
