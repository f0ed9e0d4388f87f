// The second thread of a large compilation. It works out the data files while the first writes the code.
import { parentPort, workerData } from 'node:worker_threads';
import { printData } from './catalog.js';

parentPort?.postMessage(printData(JSON.parse(workerData)));
