export { type Exchange, type HttpResponse as Reply, headerOf } from '../http.js';
